// The animations of cards. A card is first put where it ends, and then flown in from where it was.
/** @import {GameEvent} from "../../common/api/types.js" */
/** @import {Board} from "./board.js" */
import { skipsAnimation, sleep } from "../../common/browser/timing.js";
import { lineClearedBy, positionsIn } from "../state/scene.js";

const FLIGHT_MS = 460;
const FLIP_MS = 360;
const EASING = "cubic-bezier(.3, .1, .2, 1)";

/**
 * Shows one event, and resolves when the next may start.
 * @param {Board} board
 * @param {GameEvent} event
 * @param {() => void} render Shows the board as the event leaves it.
 * @param {number} [pace] Below 1 is faster.
 */
export async function animateEvent(board, event, render, pace = 1) {
  if (skipsAnimation()) return render();
  const { cards } = board.piles;
  const seat = board.seatViewOf(event.playerId);
  const [flight, flip] = [FLIGHT_MS * pace, FLIP_MS * pace];
  const wasHandHidden = cards.hand.dataset.face === "back";
  const isPutDown = cards.hand.dataset.face === "none";
  const cleared = lineClearedBy(event);

  if (cleared) {
    const line = positionsIn(cleared).map((position) => seat.cards[position]);
    await animateClear(line, cards.discard, pace);
    render();
  } else if (event.cardSwapped) {
    const { position, fromDiscard } = event.cardSwapped;
    const placed = seat.cards[position];
    const wasHidden = placed.dataset.face === "back";
    render();
    fly(placed, fromDiscard ? board.piles.discard : board.piles.hand, flight);
    fly(cards.discard, seat.slots[position], flight);
    if (wasHandHidden) turnUp(placed, flip);
    if (wasHidden) turnUp(cards.discard, flip);
    await sleep(flight);
  } else {
    render();
    if (event.cardRevealed) {
      turnUp(seat.cards[event.cardRevealed.position], flip);
      await sleep(flip / 2);
    } else if (event.cardDrawn) {
      fly(cards.hand, cards.draw, flip);
      if (event.cardDrawn.value !== undefined) turnUp(cards.hand, flip);
      await sleep(flip);
    } else if (event.cardDiscarded && !isPutDown) {
      fly(cards.discard, board.piles.hand, flip);
      if (wasHandHidden) turnUp(cards.discard, flip);
      await sleep(flip);
    } else if (event.pileReshuffled) {
      fly(cards.draw, cards.discard, flight);
      await sleep(flight);
    } else if (event.roundDealt) animateDeal(board);
  }
}

/**
 * Flies every seat's cards in from the draw pile.
 * @param {Board} board
 */
export function animateDeal({ seats, piles }) {
  if (skipsAnimation()) return;
  const from = piles.draw.getBoundingClientRect();
  const dealt = seats[0].cards.flatMap((_, position) => seats.map((seat) => seat.cards[position]));
  // All cards are measured before any is animated, to avoid a layout for each.
  const starts = dealt.map((card) => offset(card, from));
  dealt.forEach((card, index) => {
    const delay = (index / dealt.length) * 600;
    card.animate([{ ...starts[index], opacity: 0 }, { opacity: 1, offset: 0.2 }, {}], {
      duration: FLIGHT_MS,
      delay,
      easing: EASING,
      fill: "backwards",
    });
  });
}

/**
 * Flies a card to where it lies, from the place of another element.
 * @param {HTMLElement} card
 * @param {HTMLElement} from
 * @param {number} [duration]
 */
export function fly(card, from, duration = FLIP_MS) {
  if (skipsAnimation()) return;
  for (const earlier of card.getAnimations()) earlier.finish();
  card.animate([{ ...offset(card, from.getBoundingClientRect()), zIndex: 5 }, { zIndex: 5 }], {
    duration,
    easing: EASING,
  });
}

/**
 * The transform that puts a card over another place.
 * @param {HTMLElement} card
 * @param {DOMRect} there
 */
function offset(card, there) {
  const here = (card.parentElement ?? card).getBoundingClientRect();
  const x = there.x + there.width / 2 - (here.x + here.width / 2);
  const y = there.y + there.height / 2 - (here.y + here.height / 2);
  return { translate: `${x}px ${y}px`, scale: there.width / (here.width || 1) };
}

/**
 * Turns a card over. Its back covers its face until the card is seen edge on.
 * @param {HTMLElement} card
 * @param {number} duration
 */
function turnUp(card, duration) {
  card.animate({ transform: ["none", "scale(0, 1.15)", "none"] }, { duration, easing: "ease-in-out" });
  card.animate({ opacity: [1, 1] }, { duration: duration / 2, pseudoElement: "::after" });
}

/**
 * A line lights up, then leaves for the discard pile.
 * @param {HTMLElement[]} line
 * @param {HTMLElement} discard
 * @param {number} pace
 */
async function animateClear(line, discard, pace) {
  const there = discard.getBoundingClientRect();
  const lit = { translate: "0 0", scale: 1.12, boxShadow: "0 0 1.5rem .3rem #ffd479", zIndex: 5 };
  const flights = line.map((card, index) =>
    card.animate(
      [
        { zIndex: 5 },
        { ...lit, offset: 0.2 },
        { ...lit, offset: 0.5, easing: EASING },
        { ...offset(card, there), zIndex: 5 },
      ],
      { duration: 1000 * pace, delay: index * 90 * pace, fill: "forwards" },
    ),
  );
  await sleep(1200 * pace);
  for (const flight of flights) flight.cancel();
}

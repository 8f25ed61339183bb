// The draw pile, the card in hand and the discard pile.
/** @import {Choices, Target} from "../state/choices.js" */
/** @import {Scene} from "../state/scene.js" */
import { button, h, set } from "../../common/browser/dom.js";
import { words } from "../../common/languages/words.js";
import { card, showFace } from "../../common/widgets/card.js";
import { describeFace } from "../state/narration.js";

/**
 * Makes the piles. Their `render` shows a scene's cards, and which pile can be clicked.
 * @param {(target: Target) => void} onClick
 */
export function pilesView(onClick) {
  const cards = { draw: card("back"), hand: card("none"), under: card("none"), discard: card("none") };
  const draw = button({ class: "slot stack", "aria-label": words.drawPileLabel }, () => onClick("draw"), cards.draw);
  const discard = button({ class: "slot heap" }, () => onClick("discard"), cards.under, cards.discard);
  const hand = h("span", { class: "slot hand", role: "img" }, cards.hand);
  /** @type {(slot: HTMLElement, label: string) => HTMLElement} */
  const labelled = (slot, label) => h("div", { class: "pile" }, slot, h("span", { "aria-hidden": true }, label));
  const element = h(
    "div",
    { class: "piles" },
    labelled(draw, words.drawPile),
    labelled(hand, words.hand),
    labelled(discard, words.discardPile),
  );

  /**
   * @param {Scene} scene
   * @param {Choices} choices
   */
  function render(scene, { draw: drawMove, canUseDiscard, viaDiscard }) {
    // The drawn card goes onto the pile at the first click, though the move is sent with the second.
    const isPutDown = viaDiscard && scene.hand !== "none";
    const faces = isPutDown ? [...scene.discards, scene.hand] : scene.discards;
    const [top, held] = [faces[faces.length - 1], isPutDown ? "none" : scene.hand];
    showFace(cards.hand, held);
    showFace(cards.discard, top);
    showFace(cards.under, faces.at(-2) ?? "none");
    set(hand, { "aria-label": words.handLabel(describeFace(held)) });
    set(draw, { "aria-disabled": String(!drawMove), "data-muted": viaDiscard });
    set(discard, {
      "aria-label": words.discardLabel(describeFace(top)),
      "aria-disabled": String(!canUseDiscard),
      "aria-pressed": String(viaDiscard),
      "data-lifted": viaDiscard && !isPutDown,
    });
  }
  return { element, draw, hand, discard, cards, render };
}

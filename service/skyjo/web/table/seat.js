// One player's place at the table.
/** @import {Player} from "./types.js" */
/** @import {Scene} from "./scene.js" */
import { card, faceOf, showFace } from "./card.js";
import { button, fill, h, set, write } from "./dom.js";
import { icon } from "./icons.js";
import { describeFace, describeGrid, describePlace } from "./narration.js";
import { COLUMNS } from "./scene.js";
import { formatNumber, words } from "./words.js";

/** @type {Record<string, number>} */
const ARROWS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -COLUMNS, ArrowDown: COLUMNS };

/**
 * @param {{displayName: string, bot?: string}} player
 * @param {number} seat
 */
export function avatar({ displayName, bot }, seat) {
  const initial = displayName.match(/[\p{L}\p{N}]/u)?.[0].toUpperCase() ?? String(seat + 1);
  return h("span", { class: "avatar", "data-seat": seat, "aria-hidden": true }, bot ? icon("bot") : initial);
}

/**
 * @param {Player} player
 * @param {number} seat
 * @param {(position: number) => void} [onSlot] Given for the viewer's own seat, whose cards are buttons.
 */
export function seatView(player, seat, onSlot) {
  const cards = player.grid.map(() => card("back"));
  const slots = cards.map((element, position) =>
    onSlot
      ? button({ class: "slot", tabindex: position ? -1 : 0 }, () => onSlot(position), element)
      : h("span", { class: "slot" }, element),
  );
  const grid = h("div", { class: "grid", role: onSlot ? "group" : "img", "aria-label": words.yourCards }, ...slots);
  if (onSlot) moveByArrows(grid, slots);
  const [picture, role, total, showing] = [h("span"), h("span", { class: "role" }), h("span"), h("span")];
  const flag = h("span", { class: "flag", role: "img", title: words.closer }, icon("flag"));
  const element = h(
    "div",
    { class: "seat", role: "group", "aria-label": player.displayName, "data-seat": seat },
    h(
      "div",
      { class: "plate" },
      picture,
      h("bdi", { class: "name", title: player.displayName }, player.displayName),
      h("span", { class: "facts" }, role, h("span", { class: "total" }, h("span", {}, `${words.total} `), total)),
      h(
        "span",
        { class: "showing", title: words.showing },
        h("span", { class: "unseen" }, `${words.showing} `),
        showing,
      ),
    ),
    grid,
    flag,
  );
  /** @type {Player | undefined} */
  let shown;

  /** @param {Scene} scene */
  function render({ players, currentPlayerId, closerId, lastPlayed, outcome }) {
    const now = players[seat];
    const { playerId } = now;
    set(element, {
      "aria-current": currentPlayerId === playerId,
      "data-winner": outcome?.winnerIds.includes(playerId) ?? false,
    });
    flag.hidden = closerId !== playerId;
    slots.forEach((slot, position) =>
      set(slot, { "data-last": lastPlayed?.playerId === playerId && lastPlayed.position === position }),
    );
    if (now === shown) return;
    shown = now;
    fill(picture, avatar(now, seat));
    write(role, roleOf(now, Boolean(onSlot)));
    write(total, formatNumber(now.totalScore));
    write(showing, formatNumber(now.grid.reduce((sum, slot) => sum + (slot.value ?? 0), 0)));
    now.grid.map(faceOf).forEach((face, position) => {
      showFace(cards[position], face);
      if (onSlot) set(slots[position], { "aria-label": `${describeFace(face)}, ${describePlace(position)}` });
    });
    if (!onSlot) set(grid, { "aria-label": describeGrid(now.grid) });
  }
  return { element, slots, cards, render };
}

/**
 * @param {Player} player
 * @param {boolean} isViewer
 */
function roleOf({ forfeited, away, bot }, isViewer) {
  if (forfeited) return words.left;
  if (away) return words.away;
  return isViewer ? words.you : bot ? (words.kinds[bot] ?? "") : "";
}

/**
 * The grid is one stop for Tab.
 * @param {HTMLElement} grid
 * @param {HTMLElement[]} slots
 */
function moveByArrows(grid, slots) {
  grid.addEventListener("focusin", ({ target }) => slots.forEach((slot) => (slot.tabIndex = slot === target ? 0 : -1)));
  grid.addEventListener("keydown", (event) => {
    if (!(event.key in ARROWS) || event.altKey || event.metaKey) return;
    event.preventDefault();
    slots[slots.findIndex((slot) => slot === event.target) + ARROWS[event.key]]?.focus();
  });
}

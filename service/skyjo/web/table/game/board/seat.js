// One player's place on the board: their name plate and their grid of cards.
/** @import {HouseRules, Player} from "../../common/api/types.js" */
/** @import {Attributes} from "../../common/browser/dom.js" */
/** @import {IconName} from "../../common/widgets/icons.js" */
/** @import {Scene} from "../state/scene.js" */
import { button, fill, h, set, write } from "../../common/browser/dom.js";
import { formatNumber, words } from "../../common/languages/words.js";
import { avatar } from "../../common/widgets/avatar.js";
import { card, faceOf, showFace } from "../../common/widgets/card.js";
import { icon } from "../../common/widgets/icons.js";
import { describeFace, describeGrid, describePlace } from "../state/narration.js";
import { COLUMNS, isInGrid } from "../state/scene.js";

/** @type {Record<string, number>} */
const ARROWS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -COLUMNS, ArrowDown: COLUMNS };
/** A crowded table has no room for words, so these say the same. @type {Record<string, IconName>} */
const BADGES = { left: "leave", away: "bot", disconnected: "offline" };

/**
 * Whether a player has left, is away, or is connected. It is undefined for a bot, and for a person who is playing in a
 * game without presence.
 * @param {Player} player
 * @param {string[]} [connectedIds]
 */
export function statusOf({ playerId, forfeited, away, bot }, connectedIds) {
  if (forfeited) return "left";
  if (away) return "away";
  if (bot || !connectedIds) return undefined;
  return connectedIds.includes(playerId) ? "connected" : "disconnected";
}

/** The flag that marks the player who closed the round. */
export function closerFlag() {
  return h("span", { class: "flag", role: "img", title: words.closer }, icon("flag"));
}

/**
 * Lays slots out as a grid, and hides those that the game's rules deal no card to.
 * @param {HouseRules} rules
 * @param {HTMLElement[]} slots All twelve, by position.
 * @param {Attributes} attributes
 */
export function gridView(rules, slots, attributes) {
  slots.forEach((slot, position) => (slot.hidden = !isInGrid(rules, position)));
  const grid = h("div", { class: "grid", ...attributes }, ...slots);
  grid.style.setProperty("--columns", String(rules.columns));
  return grid;
}

/**
 * Makes a player's seat. Its `render` shows that player's part of a scene.
 * @param {Player} player
 * @param {number} seat
 * @param {HouseRules} rules
 * @param {(position: number) => void} [onSlot] Given for the viewer's own seat, whose cards are buttons.
 */
export function seatView(player, seat, rules, onSlot) {
  const cards = player.grid.map(() => card("back"));
  const slots = cards.map((element, position) =>
    onSlot
      ? button({ class: "slot", tabindex: position ? -1 : 0 }, () => onSlot(position), element)
      : h("span", { class: "slot" }, element),
  );
  const grid = gridView(rules, slots, { role: onSlot ? "group" : "img", "aria-label": words.yourCards });
  if (onSlot) moveByArrows(grid, slots);
  const [picture, role, total, showing] = [
    h("span"),
    h("span", { class: "role" }),
    h("span", { class: "total" }),
    h("span"),
  ];
  const badge = h("span", { class: "badge", role: "img" });
  const flag = closerFlag();
  const element = h(
    "div",
    { class: "seat", role: "group", "aria-label": player.displayName, "data-seat": seat },
    h(
      "div",
      { class: "plate" },
      picture,
      h("bdi", { class: "name", title: player.displayName }, player.displayName),
      h("span", { class: "facts" }, role, h("span", { class: "word" }, `${words.total} `), total),
      h(
        "span",
        { class: "showing", title: words.showing },
        h("span", { class: "word" }, `${words.showing} `),
        icon("eye"),
        showing,
      ),
    ),
    grid,
    badge,
    flag,
  );
  /** @type {Player | undefined} */
  let shown;

  /**
   * @param {Scene} scene
   * @param {string[]} [connectedIds]
   */
  function render({ players, currentPlayerId, closerId, awaitedIds, lastPlayed, outcome }, connectedIds) {
    const now = players[seat];
    const { playerId } = now;
    set(element, {
      "aria-current": currentPlayerId === playerId,
      "data-awaited": awaitedIds.includes(playerId),
      "data-winner": outcome?.winnerIds.includes(playerId) ?? false,
    });
    showStatus(now, statusOf(now, outcome ? undefined : connectedIds));
    flag.hidden = closerId !== playerId;
    slots.forEach((slot, position) =>
      set(slot, { "data-last": lastPlayed?.playerId === playerId && lastPlayed.position === position }),
    );
    if (now === shown) return;
    shown = now;
    fill(picture, avatar(now, seat));
    write(total, formatNumber(now.totalScore));
    write(showing, formatNumber(now.grid.reduce((sum, slot) => sum + (slot.value ?? 0), 0)));
    now.grid.map(faceOf).forEach((face, position) => {
      showFace(cards[position], face);
      if (onSlot) set(slots[position], { "aria-label": `${describeFace(face)}, ${describePlace(position)}` });
    });
    if (!onSlot) set(grid, { "aria-label": describeGrid(now.grid, rules) });
  }

  /**
   * @param {Player} now
   * @param {ReturnType<typeof statusOf>} status
   */
  function showStatus({ bot }, status) {
    const label = status && words.statuses[status];
    const usual = onSlot ? words.you : bot ? (words.kinds[bot] ?? "") : "";
    write(role, label && status !== "connected" ? label : usual);
    if (badge.dataset.status !== status) fill(badge, status && BADGES[status] && icon(BADGES[status]));
    set(badge, { "data-status": status, title: label, hidden: !status });
  }
  return { element, slots, cards, render };
}

/**
 * Lets the arrow keys move the focus between slots, so that Tab stops only once in the grid.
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

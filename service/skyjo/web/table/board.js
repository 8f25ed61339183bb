// The whole table: it shows a scene and reports clicks.
/** @import {GameView, Move} from "./types.js" */
/** @import {Choices} from "./choices.js" */
/** @import {Prompt} from "./narration.js" */
/** @import {Scene} from "./scene.js" */
import { positionOf, usesDiscard } from "./choices.js";
import { h, set, write } from "./dom.js";
import { journalView } from "./journal.js";
import { pilesView } from "./piles.js";
import { seatView } from "./seat.js";
import { words } from "./words.js";

/** @typedef {{draw: () => void, toggleDiscard: () => void, slot: (position: number) => void}} Actions */
/** @typedef {ReturnType<typeof boardView>} Board */

/**
 * @param {GameView} view
 * @param {Actions} actions
 * @param {HTMLElement[]} controls They stand beside the prompt.
 */
export function boardView({ players, viewerId }, actions, controls) {
  const viewer = players.findIndex((player) => player.playerId === viewerId);
  const seats = players.map((player, seat) => seatView(player, seat, seat === viewer ? actions.slot : undefined));
  // The others follow in the order of play. A spectator sees the table from the first seat.
  const nearest = Math.max(viewer, 0);
  const [near, ...others] = [...seats.slice(nearest), ...seats.slice(0, nearest)];
  near.element.classList.add("near");
  const ownSlots = viewer < 0 ? [] : near.slots;
  const piles = pilesView(actions);
  const journal = journalView(players);
  const [title, detail] = [h("strong"), h("span")];
  const prompt = h("div", { class: "prompt" }, h("p", { role: "status" }, title, " ", detail), ...controls);
  const element = h(
    "div",
    { class: "board", "data-others": others.length },
    h("h1", { class: "unseen" }, words.table),
    h("div", { class: "others" }, ...others.map((seat) => seat.element)),
    prompt,
    piles.element,
    near.element,
    journal.element,
  );

  /**
   * @param {Scene} scene
   * @param {Choices} choices
   * @param {Prompt} promptText
   * @param {Move} [hint]
   */
  function render(scene, choices, promptText, hint) {
    for (const seat of seats) seat.render(scene);
    piles.render(scene, choices);
    ownSlots.forEach((slot, position) =>
      set(slot, {
        "aria-disabled": String(!choices.slots.has(position)),
        "data-hint": hint !== undefined && positionOf(hint) === position,
      }),
    );
    set(piles.draw, { "data-hint": Boolean(hint?.draw) });
    set(piles.discard, { "data-hint": hint !== undefined && !hint.draw && usesDiscard(hint) !== choices.viaDiscard });
    set(prompt, { "data-mood": promptText.mood });
    write(title, promptText.title);
    write(detail, promptText.detail);
  }

  /** Moves the keyboard focus to a slot that can be played, unless the focus is elsewhere on the page. */
  function focusNextAction() {
    const active = document.activeElement;
    if (!active?.matches(".slot:focus-visible")) return;
    const open = [...ownSlots, piles.draw].filter((slot) => slot.ariaDisabled === "false");
    if (!open.some((slot) => slot === active)) (open.find((slot) => slot.tabIndex === 0) ?? open[0])?.focus();
  }

  /** @param {string} playerId */
  function seatOf(playerId) {
    return seats[players.findIndex((player) => player.playerId === playerId)];
  }

  return { element, seats, seatOf, piles, journal, render, focusNextAction };
}

// The board: the seats, the piles, the prompt and the journal. It shows a scene and reports clicks.
/** @import {GameView} from "../../common/api/types.js" */
/** @import {Choices, Target} from "../state/choices.js" */
/** @import {Scene} from "../state/scene.js" */
import { h, set, writeSentence } from "../../common/browser/dom.js";
import { words } from "../../common/languages/words.js";
import { seatOf } from "../state/scene.js";
import { fitting } from "./fit.js";
import { journalView } from "./journal.js";
import { pilesView } from "./piles.js";
import { seatView } from "./seat.js";

/** @typedef {ReturnType<typeof boardView>} Board */
/**
 * The text in the middle of the board, which says what to do or what is happening.
 * @typedef {{title: string, detail: string, advice?: string, mood?: "act" | "urgent"}} Prompt
 */

/**
 * Makes the board for a game's players. Its `render` shows a scene.
 * @param {GameView} view
 * @param {(target: Target) => void} onClick
 * @param {HTMLElement[]} controls They stand beside the prompt.
 */
export function boardView({ players, viewerId, rules }, onClick, controls) {
  const viewer = seatOf(players, viewerId);
  const seats = players.map((player, seat) => seatView(player, seat, rules, seat === viewer ? onClick : undefined));
  // The others follow in the order of play. A spectator sees the table from the first seat.
  const nearest = Math.max(viewer, 0);
  const [near, ...others] = [...seats.slice(nearest), ...seats.slice(0, nearest)];
  near.element.classList.add("near");
  const ownSlots = viewer < 0 ? [] : near.slots;
  const piles = pilesView(onClick);
  const journal = journalView(players);
  const [title, detail, advice] = [h("strong"), h("span"), h("span", { class: "advice" })];
  const status = h("p", { role: "status" }, title, " ", detail, " ", advice);
  const prompt = h("div", { class: "prompt" }, status, ...controls);
  const fitPrompt = fitting(prompt, () => status);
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
  /** @type {Target[]} */
  const targets = ["draw", "discard", ...ownSlots.keys()];

  /** @param {Target} target */
  function elementOf(target) {
    return typeof target === "number" ? ownSlots[target] : piles[target];
  }

  /**
   * @param {Scene} scene
   * @param {Choices} choices
   * @param {Prompt} promptText
   * @param {{hinted?: Target, pending?: Target[], connectedIds?: string[]}} marks
   */
  function render(scene, choices, promptText, { hinted, pending = [], connectedIds }) {
    for (const seat of seats) seat.render(scene, connectedIds);
    piles.render(scene, choices);
    ownSlots.forEach((slot, position) => set(slot, { "aria-disabled": String(!choices.slots.has(position)) }));
    for (const target of targets) {
      set(elementOf(target), { "data-hint": target === hinted, "data-pending": pending.includes(target) });
    }
    set(prompt, { "data-mood": promptText.mood });
    writeSentence(title, promptText.title);
    writeSentence(detail, promptText.detail);
    writeSentence(advice, promptText.advice ?? "");
    fitPrompt();
  }

  /** Moves the keyboard focus to a slot that can be played, unless the focus is elsewhere on the page. */
  function focusNextAction() {
    const active = document.activeElement;
    if (!active?.matches(".slot:focus-visible")) return;
    const open = [...ownSlots, piles.draw].filter((slot) => slot.getAttribute("aria-disabled") === "false");
    if (!open.some((slot) => slot === active)) (open.find((slot) => slot.tabIndex === 0) ?? open[0])?.focus();
  }

  /** @param {string} playerId */
  function seatViewOf(playerId) {
    return seats[seatOf(players, playerId)];
  }

  return { element, seats, seatViewOf, elementOf, piles, journal, render, focusNextAction };
}

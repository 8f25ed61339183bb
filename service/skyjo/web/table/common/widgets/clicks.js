// Guards against clicks that were not meant: a double click, a held key, or a tap on something that has just changed.
// A button that is meant to be pressed many times has `data-repeats`.
import { skipsAnimation } from "../browser/timing.js";

const DOUBLE_CLICK_MS = 500;
const MARKED_MS = 700;
const SHAKE_MS = 360;

/** @type {number | undefined} */
let pause;
/** @type {{source: Element | "keyboard", at: number} | undefined} */
let lastClick;
let lastKey = "";

/**
 * Ignores taps for a moment. Call it when the page changes under the finger, because the next tap was aimed at what lay
 * there before.
 */
export function pauseTaps() {
  const { classList } = document.documentElement;
  classList.add("taps-paused");
  clearTimeout(pause);
  pause = setTimeout(() => classList.remove("taps-paused"), DOUBLE_CLICK_MS);
}

/** Forgets the last click. Call it when a click was refused, so that trying again is not taken for a double click. */
export function forgetClick() {
  lastClick = undefined;
}

/**
 * Shows that a click on an element did not count. The element is marked as well as shaken, since animation may be off.
 * @param {HTMLElement} element
 */
export function refuseClick(element) {
  element.setAttribute("data-refused", "");
  setTimeout(() => element.removeAttribute("data-refused"), MARKED_MS);
  if (!skipsAnimation()) element.animate({ rotate: ["0deg", "-5deg", "4deg", "-2deg", "0deg"] }, SHAKE_MS);
}

/** @param {Event} event */
function buttonOf({ target }) {
  return target instanceof Element ? target.closest("button:not([data-repeats])") : null;
}

/** @param {Event} event */
function ignore(event) {
  event.preventDefault();
  event.stopPropagation();
}

/**
 * Drops the second half of a double click. It goes by time, since not every browser counts the taps of a double tap.
 * @param {MouseEvent} event
 */
function ignoreSecondClick(event) {
  const button = buttonOf(event);
  const isByPointer = event.detail > 0;
  // Enter in a form's field and voice control click a button that has no focus.
  if (!button || (!isByPointer && button !== document.activeElement)) return;
  // The focus moves on after a key, so its second press reaches another button.
  const source = isByPointer ? button : "keyboard";
  if (lastClick?.source === source && event.timeStamp - lastClick.at < DOUBLE_CLICK_MS) ignore(event);
  else lastClick = { source, at: event.timeStamp };
}

/**
 * Shows that a tap on a card or a pile was ignored. Someone who believed that they had chosen a pile would otherwise
 * make a different move with their next click.
 * @param {MouseEvent} event
 */
function refusePausedTap({ clientX, clientY }) {
  const { classList } = document.documentElement;
  if (!classList.contains("taps-paused")) return;
  // Nothing is found under a point while taps are paused.
  classList.remove("taps-paused");
  const slot = document.elementFromPoint(clientX, clientY)?.closest("button.slot");
  classList.add("taps-paused");
  if (slot instanceof HTMLElement) refuseClick(slot);
}

/** @param {KeyboardEvent} event */
function ignoreHeldKey(event) {
  if (event.key !== lastKey) forgetClick();
  lastKey = event.key;
  const mayRepeat = event.target instanceof Element && event.target.matches("[data-repeats]");
  if (event.repeat && event.key === "Enter" && !mayRepeat) ignore(event);
}

addEventListener("click", ignoreSecondClick, { capture: true });
addEventListener("pointerdown", refusePausedTap);
addEventListener("keydown", ignoreHeldKey, { capture: true });

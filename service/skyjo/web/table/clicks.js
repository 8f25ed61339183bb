// One intention makes one action, however the finger or the key repeats it.
// A button that is meant to be pressed many times has `data-repeats`.

const DOUBLE_CLICK_MS = 500;

/** @type {number | undefined} */
let pause;
/** @type {{button: Element, at: number} | undefined} */
let lastClick;

/** Call it when something else comes to lie under the finger: the next tap was aimed at what lay there before. */
export function pauseTaps() {
  const { classList } = document.documentElement;
  classList.add("taps-paused");
  clearTimeout(pause);
  pause = setTimeout(() => classList.remove("taps-paused"), DOUBLE_CLICK_MS);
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

/** By time, since not every browser counts the taps of a double tap. @param {MouseEvent} event */
function ignoreSecondClick(event) {
  const button = buttonOf(event);
  const isByKeyboard = event.detail === 0;
  if (!button || isByKeyboard) return;
  if (lastClick?.button === button && event.timeStamp - lastClick.at < DOUBLE_CLICK_MS) ignore(event);
  else lastClick = { button, at: event.timeStamp };
}

/** @param {KeyboardEvent} event */
function ignoreHeldKey(event) {
  const mayRepeat = event.target instanceof Element && event.target.matches("[data-repeats]");
  if (event.repeat && event.key === "Enter" && !mayRepeat) ignore(event);
}

addEventListener("click", ignoreSecondClick, { capture: true });
addEventListener("keydown", ignoreHeldKey, { capture: true });

// Text that shrinks to fit its box. A box that grew instead would move the cards under a finger.

const SCALES = [1, 0.92, 0.84, 0.76];

/**
 * Keeps the text of a box of fixed size small enough to fit it.
 * @param {HTMLElement} box Its text's size follows `--fit`.
 * @param {() => Element | null} content
 * @returns {() => void} Call it when the text has changed.
 */
export function fitting(box, content) {
  function fit() {
    for (const scale of SCALES) {
      box.style.setProperty("--fit", String(scale));
      if ((content()?.clientHeight ?? 0) <= box.clientHeight) return;
    }
  }
  new ResizeObserver(fit).observe(box);
  return fit;
}

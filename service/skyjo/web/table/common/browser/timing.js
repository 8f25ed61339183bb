// How long things take on the page: pauses, and whether to spend time on animation.

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * Resolves after a pause.
 * @param {number} milliseconds
 */
export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Whether changes should show at once, because the viewer prefers no motion or cannot see the tab. */
export function skipsAnimation() {
  return reducedMotion.matches || document.hidden;
}

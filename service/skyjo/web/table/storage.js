// A browser may refuse storage altogether. The page then only forgets more.

/** @typedef {"localStorage" | "sessionStorage"} Place */

/**
 * @param {Place} place
 * @param {string} key
 * @returns {unknown}
 */
export function recall(place, key) {
  try {
    return JSON.parse(window[place].getItem(`skyjo.${key}`) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {Place} place
 * @param {string} key
 * @param {unknown} value
 */
export function remember(place, key, value) {
  try {
    window[place].setItem(`skyjo.${key}`, JSON.stringify(value));
  } catch {
    // See above.
  }
}

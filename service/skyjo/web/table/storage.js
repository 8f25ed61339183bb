// A browser may refuse storage altogether. The page then works without it.

/** @typedef {"localStorage" | "sessionStorage"} Place */

/**
 * @param {Place} place
 * @param {string} key
 * @returns {unknown}
 */
export function load(place, key) {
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
export function store(place, key, value) {
  try {
    window[place].setItem(`skyjo.${key}`, JSON.stringify(value));
  } catch {
    // Storage is unavailable, so the value is not kept.
  }
}

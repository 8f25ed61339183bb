// What this browser remembers. If it refuses storage, the page remembers until it is closed.

const PREFIX = "skyjo.";

/** @type {Map<string, unknown>} */
const unstored = new Map();

/**
 * @param {string} key
 * @returns {unknown}
 */
export function load(key) {
  try {
    return unstored.get(key) ?? JSON.parse(localStorage.getItem(PREFIX + key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {unknown} value
 */
export function store(key, value) {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
    unstored.delete(key);
  } catch {
    unstored.set(key, value);
  }
}

/** @param {string} key */
export function remove(key) {
  unstored.delete(key);
  if (load(key) !== null) localStorage.removeItem(PREFIX + key);
}

/** @param {string} start */
export function keysStartingWith(start) {
  const keys = new Set(unstored.keys());
  try {
    for (const key of Object.keys(localStorage)) if (key.startsWith(PREFIX)) keys.add(key.slice(PREFIX.length));
  } catch {
    // Storage is refused, so there are no other keys.
  }
  return [...keys].filter((key) => key.startsWith(start));
}

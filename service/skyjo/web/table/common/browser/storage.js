// What this browser remembers, as JSON by key. If it refuses storage, the page remembers until it is closed.

const PREFIX = "skyjo.";

/** @type {Map<string, unknown>} */
const unstored = new Map();

/**
 * The value that is stored under a key, or null.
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
 * Remembers a value under a key.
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

/**
 * Forgets the value under a key.
 * @param {string} key
 */
export function remove(key) {
  unstored.delete(key);
  if (load(key) !== null) localStorage.removeItem(PREFIX + key);
}

/**
 * The keys in use that begin with a text.
 * @param {string} start
 */
export function keysStartingWith(start) {
  const keys = new Set(unstored.keys());
  try {
    for (const key of Object.keys(localStorage)) if (key.startsWith(PREFIX)) keys.add(key.slice(PREFIX.length));
  } catch {
    // Storage is refused, so there are no other keys.
  }
  return [...keys].filter((key) => key.startsWith(start));
}

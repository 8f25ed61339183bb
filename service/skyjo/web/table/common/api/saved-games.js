// The running games that this browser has opened.
// Each is stored under its own key, so that two tabs never overwrite each other.
/** @import {Access} from "./links.js" */
import { keysStartingWith, load, remove, store } from "../browser/storage.js";
import { SERVER } from "./requests.js";

/** The invitation for spectators has an empty `playerId`. @typedef {{playerId: string, token: string}} Invitation */
/**
 * Only the host's seat has `invitations`, so a guest's link shows none even in the host's browser.
 * @typedef {Access & {savedAt: number, names?: string[], invitations?: Invitation[], isNew?: boolean}} SavedGame
 */

// Servers under different path prefixes share one storage, so each key starts with the server's prefix.
const START = `game.${new URL(SERVER).pathname}`;

/** @param {string} key */
function loadGame(key) {
  const saved = /** @type {SavedGame | null} */ (load(key));
  return saved?.gameId && saved.token ? saved : undefined;
}

/**
 * What this browser has saved for a link, if anything.
 * @param {Access} access
 */
export function savedGame({ token }) {
  return loadGame(START + token);
}

/** All games that this browser has saved for this server, the latest first. */
export function savedGames() {
  return keysStartingWith(START)
    .flatMap((key) => (key.includes("/", START.length) ? [] : (loadGame(key) ?? [])))
    .sort((a, b) => b.savedAt - a.savedAt);
}

/**
 * Saves a game, or changes what is saved about it.
 * @param {Access} access Its token must be known to be no API key.
 * @param {Partial<SavedGame>} changes
 */
export function saveGame(access, changes) {
  const { gameId, token } = access;
  store(START + token, { ...savedGame(access), gameId, token, savedAt: Date.now(), ...changes });
}

/**
 * Removes what this browser has saved for a link.
 * @param {Access} access
 */
export function forgetGame({ token }) {
  remove(START + token);
}

// A link to a game holds its token in the fragment, which browsers send to no server.
import { isSendable } from "./api.js";
import { recall, remember } from "./storage.js";

/** @typedef {{gameId: string, token: string}} Access */
/** No `playerId` is for spectators. @typedef {{playerId?: string, token: string}} Invitation */

/** @param {Access} access */
export function linkTo({ gameId, token }) {
  return `${location.origin}/#${new URLSearchParams({ game: gameId, token })}`;
}

/** @returns {Access | "none" | "broken"} */
export function currentLink() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const [gameId, token] = [fragment.get("game"), fragment.get("token")];
  if (gameId === null && token === null) return "none";
  return gameId && token && isSendable(token) ? { gameId, token } : "broken";
}

/**
 * Kept for the tab that made the game, and shown only from the seat that it took.
 * @param {Access} access
 * @param {Invitation[]} invitations
 */
export function keepInvitations(access, invitations) {
  remember("sessionStorage", `invitations.${access.token}`, invitations);
}

/**
 * @param {Access} access
 * @returns {Invitation[]}
 */
export function invitationsOf(access) {
  const kept = recall("sessionStorage", `invitations.${access.token}`);
  return Array.isArray(kept) ? kept : [];
}

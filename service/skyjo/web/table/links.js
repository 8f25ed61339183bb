// A link to a game holds its token in the fragment, which browsers send to no server.
import { isSendable } from "./api.js";
import { SERVER } from "./requests.js";
import { load, store } from "./storage.js";

/** @typedef {{gameId: string, token: string}} Access */
/** The invitation for spectators has no `playerId`. @typedef {{playerId?: string, token: string}} Invitation */

/** @param {Access} access */
export function linkTo({ gameId, token }) {
  return `${SERVER}#${new URLSearchParams({ game: gameId, token })}`;
}

/** @returns {Access | "none" | "broken"} */
export function currentLink() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const [gameId, token] = [fragment.get("game"), fragment.get("token")];
  if (gameId === null && token === null) return "none";
  return gameId && token && isSendable(token) ? { gameId, token } : "broken";
}

/**
 * Stored under the creator's token, so that only that seat, in this tab, can show them.
 * @param {Access} access
 * @param {Invitation[]} invitations
 */
export function keepInvitations(access, invitations) {
  store("sessionStorage", `invitations.${access.token}`, invitations);
}

/**
 * @param {Access} access
 * @returns {Invitation[]}
 */
export function invitationsOf(access) {
  const kept = load("sessionStorage", `invitations.${access.token}`);
  return Array.isArray(kept) ? kept : [];
}

// The links that open a game. A link holds its token in the fragment, which browsers send to no server.
import { isSendable } from "./calls.js";
import { SERVER } from "./requests.js";

/** @typedef {{gameId: string, token: string}} Access */

/**
 * The link that opens a game with a token.
 * @param {Access} access
 */
export function linkTo({ gameId, token }) {
  return `${SERVER}#${new URLSearchParams({ game: gameId, token })}`;
}

/**
 * What the page's address opens: a game, "none" if it names no game, or "broken" if its link is incomplete.
 * @returns {Access | "none" | "broken"}
 */
export function currentLink() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const [gameId, token] = [fragment.get("game"), fragment.get("token")];
  if (gameId === null && token === null) return "none";
  return gameId && token && isSendable(token) ? { gameId, token } : "broken";
}

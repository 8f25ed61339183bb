// A game's past, read from its events.
/** @import {GameEvent, Move} from "../../common/api/types.js" */
/** @import {Game} from "./game.js" */

/**
 * Fetches every event after a version, up to the version that the page shows.
 * @param {Game} game
 * @param {number} version
 * @param {{isShown?: boolean}} [options]
 */
export async function eventsAfter(game, version, options) {
  const through = game.view.version;
  /** @type {GameEvent[]} */
  const events = [];
  for (let hasMore = true; hasMore;) {
    const afterVersion = events.at(-1)?.version ?? version;
    const page = await game.call("ListEvents", { afterVersion, pageSize: 1000 }, options);
    events.push(...page.events);
    hasMore = page.hasMore;
  }
  return events.filter((event) => event.version <= through);
}

/**
 * The moves that a player chose, by the version that each made. A bot's and the clock's are left out.
 * @param {GameEvent[]} events
 * @param {string} playerId
 */
export function decisionsOf(events, playerId) {
  /** @type {Map<number, Move>} */
  const decisions = new Map();
  const ofPlayers = events.filter((event) => event.playerId);
  ofPlayers.forEach((event, index) => {
    const isCause = ofPlayers[index - 1]?.version !== event.version;
    const isChosen = event.playerId === playerId && ["ACTOR_PLAYER", "ACTOR_HOST"].includes(event.actor);
    const move = isCause && isChosen && moveOf(event, ofPlayers[index + 1]);
    if (move) decisions.set(event.version, move);
  });
  return decisions;
}

/**
 * @param {GameEvent} event
 * @param {GameEvent | undefined} next
 * @returns {Move | undefined}
 */
function moveOf({ cardRevealed, cardDrawn, cardSwapped, cardDiscarded }, next) {
  if (cardRevealed) return { reveal: cardRevealed.position };
  if (cardDrawn) return { draw: {} };
  if (cardSwapped) return { [cardSwapped.fromDiscard ? "takeDiscard" : "keepDrawn"]: cardSwapped.position };
  return cardDiscarded && { discardDrawn: next?.cardRevealed?.position };
}

/**
 * Whether the player's time has run out, and they have neither moved nor come back since.
 * @param {GameEvent[]} events
 * @param {string} playerId
 */
export function hasTimedOut(events, playerId) {
  const decisions = decisionsOf(events, playerId);
  const last = events.findLast(
    (event) =>
      decisions.has(event.version) || (event.playerId === playerId && (event.turnTimedOut ?? event.playerReturned)),
  );
  return Boolean(last?.turnTimedOut);
}

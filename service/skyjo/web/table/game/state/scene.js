// A scene is what lies on the board at one moment. It is made from a view, and changed by each event.
// The events say where each card goes, so no rule is applied here.
/** @import {GameEvent, GameView, HouseRules, Outcome, Player, Rules, Slot} from "../../common/api/types.js" */
/** @import {Face} from "../../common/widgets/card.js" */

/**
 * @typedef {object} Scene
 * @property {Rules} rules
 * @property {number} round
 * @property {Player[]} players
 * @property {string} currentPlayerId
 * @property {string} closerId
 * @property {string[]} awaitedIds
 * @property {boolean} isOpening
 * @property {boolean} isPaused
 * @property {Face} hand
 * @property {number[]} discards The top card comes last, after the few that were seen going under it.
 * @property {{playerId: string, position: number}} [lastPlayed]
 * @property {Outcome} [outcome]
 */

// Every grid has these slots. A smaller one leaves some of them empty.
/** Every grid has slots for this many columns and `ROWS` rows. A smaller grid leaves some of them empty. */
export const COLUMNS = 4;
const ROWS = 3;
const POSITIONS = [...Array(ROWS * COLUMNS).keys()];
const DISCARDS_KEPT = 3;

/**
 * The number of a player's seat, from 0, or -1 for an id that is no player's, such as a spectator's empty one.
 * @param {Player[]} players
 * @param {string} playerId
 */
export function seatOf(players, playerId) {
  return players.findIndex((player) => player.playerId === playerId);
}

/**
 * The player who has an id, if there is one.
 * @param {Player[]} players
 * @param {string} playerId
 */
export function findPlayer(players, playerId) {
  return players.find((player) => player.playerId === playerId);
}

/**
 * The row and the column of a position, both from 0.
 * @param {number} position
 */
export function placeOf(position) {
  return { row: Math.floor(position / COLUMNS), column: position % COLUMNS };
}

/**
 * Whether a position is dealt a card under these rules.
 * @param {HouseRules} rules
 * @param {number} position
 */
export function isInGrid({ rows, columns }, position) {
  const { row, column } = placeOf(position);
  return row < rows && column < columns;
}

/**
 * The positions of a row or a column.
 * @param {{row: number} | {column: number}} line
 */
export function positionsIn(line) {
  return POSITIONS.filter((position) => {
    const { row, column } = placeOf(position);
    return "row" in line ? row === line.row : column === line.column;
  });
}

/**
 * The column or the row that an event clears, if any.
 * @param {GameEvent} event
 */
export function lineClearedBy({ columnCleared, rowCleared }) {
  return columnCleared ?? rowCleared;
}

/**
 * The scene that a view shows.
 * @param {GameView} view
 * @param {Scene} [seen] The same moment as built from events. It adds what a view lacks: the cards under the top
 *   discard, and the card that was played last.
 * @returns {Scene}
 */
export function sceneOf(view, seen) {
  const { round, players, currentPlayerId, closerId, outcome } = view;
  return {
    rules: view.rules,
    round,
    players,
    currentPlayerId,
    closerId,
    outcome,
    awaitedIds: view.waitingFor ?? [],
    isOpening: view.phase === "PHASE_OPENING",
    isPaused: view.paused,
    hand: view.drawnCard ?? (view.phase === "PHASE_HOLDING" ? "back" : "none"),
    discards: seen?.discards.at(-1) === view.discardTop ? seen.discards : [view.discardTop],
    lastPlayed: seen?.lastPlayed,
  };
}

/**
 * The scene as an event leaves it.
 * @param {Scene} scene
 * @param {GameEvent} event
 * @returns {Scene}
 */
export function sceneAfter(scene, event) {
  return { ...scene, ...changesOf(scene, event) };
}

/**
 * @param {Scene} scene
 * @param {GameEvent} event
 * @returns {Partial<Scene>}
 */
function changesOf(scene, event) {
  const { playerId, roundDealt, cardRevealed, cardSwapped, roundScored, playerLeft } = event;
  const line = lineClearedBy(event);
  /** @type {(change: (player: Player) => Partial<Player>) => Player[]} */
  const withPlayer = (change) =>
    scene.players.map((player) => (player.playerId === playerId ? { ...player, ...change(player) } : player));
  /** @type {(positions: number[], slot: Slot) => Player[]} */
  const withSlots = (positions, slot) =>
    withPlayer(({ grid }) => ({ grid: grid.map((old, position) => (positions.includes(position) ? slot : old)) }));
  /** @type {(card: {position: number, value: number}) => Partial<Scene>} */
  const laid = ({ position, value }) => ({
    players: withSlots([position], { state: "SLOT_STATE_FACE_UP", value }),
    lastPlayed: scene.currentPlayerId ? { playerId, position } : undefined,
  });
  /** @type {(...cards: number[]) => number[]} */
  const discarded = (...cards) => [...scene.discards, ...cards].slice(-DISCARDS_KEPT);

  if (roundDealt) {
    const grid = POSITIONS.map((position) => ({
      state: isInGrid(scene.rules, position) ? "SLOT_STATE_FACE_DOWN" : "SLOT_STATE_CLEARED",
    }));
    return {
      round: roundDealt.round,
      players: scene.players.map((player) => ({ ...player, grid })),
      currentPlayerId: "",
      closerId: "",
      awaitedIds: [],
      isOpening: true,
      hand: "none",
      discards: [roundDealt.discardTop],
      lastPlayed: undefined,
    };
  }
  if (event.turnStarted) return { currentPlayerId: playerId, awaitedIds: [], isOpening: false };
  if (cardRevealed) return laid(cardRevealed);
  if (event.cardDrawn) return { hand: event.cardDrawn.value ?? "back" };
  if (event.cardDiscarded) return { hand: "none", discards: discarded(event.cardDiscarded.value) };
  if (cardSwapped) {
    const { fromDiscard, replacedValue } = cardSwapped;
    const discards = fromDiscard ? [...scene.discards.slice(0, -1), replacedValue] : discarded(replacedValue);
    return { ...laid(cardSwapped), hand: "none", discards };
  }
  if (line) {
    const grid = findPlayer(scene.players, playerId)?.grid;
    const positions = positionsIn(line).filter((position) => grid?.[position].value !== undefined);
    const discards = discarded(...positions.map(() => line.value));
    return { players: withSlots(positions, { state: "SLOT_STATE_CLEARED" }), discards };
  }
  if (event.pileReshuffled) return { discards: scene.discards.slice(-1) };
  if (event.roundClosed) return { closerId: playerId };
  if (roundScored) {
    const players = scene.players.map((player, seat) => {
      const { score, totalScore } = roundScored.scores[seat];
      return { ...player, roundScores: [...player.roundScores, score], totalScore };
    });
    return { players, currentPlayerId: "", lastPlayed: undefined };
  }
  if (playerLeft)
    return { players: withPlayer(() => ({ forfeited: true, away: false, leaveReason: playerLeft.reason })) };
  if (event.playerAway) return { players: withPlayer(() => ({ away: true, bot: "BOT_LEVEL_NORMAL" })) };
  if (event.playerReturned) return { players: withPlayer(() => ({ away: false, bot: undefined })) };
  if (event.gamePaused || event.gameResumed) return { isPaused: Boolean(event.gamePaused) };
  if (event.gameEnded) return { outcome: event.gameEnded.outcome, currentPlayerId: "", isOpening: false, hand: "none" };
  return {};
}

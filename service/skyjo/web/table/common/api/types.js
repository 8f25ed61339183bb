// The API's messages as they come over HTTP, as far as the page reads them. proto/ describes each field.

/**
 * @typedef {{state: string, value?: number}} Slot
 * @typedef {{playerId: string, displayName: string, grid: Slot[], roundScores: number[], totalScore: number,
 *   bot?: string, forfeited: boolean, away: boolean, returnDeadline?: string, leaveReason?: string}} Player
 * @typedef {{reveal?: number, draw?: object, takeDiscard?: number, keepDrawn?: number, discardDrawn?: number}} Move
 * @typedef {{targetScore: number, maxRounds: number, starter: string, doubling: string, lastTurns: string,
 *   turnTimeout?: string, openingTimeout?: string, maxTimeouts: number, botDelay?: string, hints: boolean,
 *   startTimeout?: string, roundBreak?: string, maxAway?: string, onMaxTimeouts?: string, onLeave?: string,
 *   presence?: boolean} & HouseRules} Rules
 * @typedef {{rows: number, columns: number, openingCards: number, clearing: string, closerMultiplier: number,
 *   closerPoints: number}} HouseRules
 * @typedef {{playerId: string, grid: Slot[], cardSum: number, doubled: boolean, score: number,
 *   totalScore: number}} RoundScore
 * @typedef {{round: number, closerId: string, scores: RoundScore[]}} RoundResult
 * @typedef {{playerId: string, rank: number, totalScore: number, leftVersion?: number, leaveReason?: string}} Standing
 * @typedef {{reason: string, standings: Standing[], winnerIds: string[]}} Outcome
 * @typedef {{connectedIds: string[]}} Presence
 */

/**
 * @typedef {object} GameView
 * @property {string} gameId
 * @property {number} version
 * @property {string} phase
 * @property {number} round
 * @property {Player[]} players
 * @property {string} currentPlayerId
 * @property {string} closerId
 * @property {number} discardTop
 * @property {string} viewerId
 * @property {number} [drawnCard]
 * @property {Move[]} legalMoves
 * @property {string} [deadline]
 * @property {string} [serverTime]
 * @property {string[]} [waitingFor]
 * @property {boolean} paused
 * @property {Rules} rules
 * @property {boolean} customDeal
 * @property {Outcome} [outcome]
 * @property {RoundResult} [lastRound]
 */

/**
 * @typedef {object} GameEvent
 * @property {number} version
 * @property {string} playerId
 * @property {string} actor
 * @property {{round: number, discardTop: number}} [roundDealt]
 * @property {{position: number, value: number}} [cardRevealed]
 * @property {object} [turnStarted]
 * @property {{value?: number}} [cardDrawn]
 * @property {{position: number, value: number, replacedValue: number, fromDiscard: boolean}} [cardSwapped]
 * @property {{value: number}} [cardDiscarded]
 * @property {{column: number, value: number}} [columnCleared]
 * @property {{row: number, value: number}} [rowCleared]
 * @property {object} [pileReshuffled]
 * @property {object} [roundClosed]
 * @property {RoundResult} [roundScored]
 * @property {object} [turnTimedOut]
 * @property {{reason: string}} [playerLeft]
 * @property {object} [playerAway]
 * @property {object} [playerReturned]
 * @property {object} [gamePaused]
 * @property {object} [gameResumed]
 * @property {object} [timeAdded]
 * @property {{outcome: Outcome}} [gameEnded]
 */

/**
 * @typedef {{game?: GameView, events: GameEvent[], presence?: Presence}} Update
 * @typedef {{playerId: string, displayName: string, bot?: string}} Seat
 */

/**
 * The answer of each call that the page makes.
 * @typedef {object} Answers
 * @property {{game: GameView, seatTokens: Record<string, string>, spectatorToken: string}} CreateGame
 * @property {{game: GameView, summary?: object, presence?: Presence}} GetGame
 * @property {{game: GameView, events: GameEvent[], duplicate: boolean}} MakeMove
 * @property {Update} WatchGame
 * @property {{events: GameEvent[], hasMore: boolean}} ListEvents
 * @property {{move: Move, version: number}} SuggestMove
 * @property {{game: GameView}} LeaveGame
 * @property {{game: GameView}} SetAway
 * @property {{game: GameView}} SetPaused
 * @property {{game: GameView}} AbortGame
 * @property {{token: string}} IssueToken
 * @property {{record: object}} GetRecord
 */

export {};

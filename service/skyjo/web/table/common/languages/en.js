// Every text of the table, in English. The other languages must have the same keys, which tsc checks.

/** @typedef {string | number} Text */

const NUMBERS = "no one two three four five six seven eight nine ten eleven twelve".split(" ");
/** @type {(count: number) => string} */
const cardsInWords = (count) => `${NUMBERS[count]} ${count === 1 ? "card" : "cards"}`;

export const en = {
  code: "en",
  language: "English",

  // Lobby
  tagline: "Twelve cards, most of them hidden. The lowest score wins.",
  playNow: "Play against bots",
  credit: "Skyjo is a game by Magilano. This table is unofficial, and its artwork is its own.",
  apiDocs: "API reference",
  yourGames: "Your games",
  resumeGame: "Resume",
  forget: "Forget",
  forgotten: "This browser has forgotten the game.",
  undo: "Undo",
  asSpectator: "Watching",
  setUp: "Set up a table",
  setUpHelp: "You take the first person’s seat. The others get a link.",
  /** @type {(seat: Text) => string} */
  defaultName: (seat) => `Player ${seat}`,
  /** @type {(seat: Text) => string} */
  seatName: (seat) => `Name of seat ${seat}`,
  /** @type {(seat: Text) => string} */
  seatKind: (seat) => `Who plays seat ${seat}`,
  /** @type {(seat: Text) => string} */
  removeSeat: (seat) => `Remove seat ${seat}`,
  nameTaken: "Another seat has this name.",
  addPerson: "Person",
  addBot: "Bot",
  addPersonLabel: "Add a person",
  addBotLabel: "Add a bot",
  /** @type {Record<string, string>} */
  kinds: { "": "Person", BOT_LEVEL_EASY: "Easy bot", BOT_LEVEL_NORMAL: "Normal bot", BOT_LEVEL_EXPERT: "Expert bot" },
  targetScore: "Play to",
  turnTimeout: "Clock for a turn",
  openingTimeout: "Clock for the opening",
  noClock: "No clock",
  asForATurn: "As for a turn",
  roundBreak: "Time to read a count",
  maxRounds: "Rounds at most (0: any)",
  maxTimeouts: "Timeouts in a row until a player is away (0: never)",
  moreRules: "More rules and house rules",
  hints: "Allow hints",
  botDelay: "Pace of the bots",
  /** @type {Record<string, string>} */
  paces: { "1.5s": "Relaxed", "0.8s": "Normal", "0.3s": "Quick", "": "Instant" },
  starter: "Who starts later rounds",
  /** @type {Record<string, string>} */
  starters: {
    STARTER_HIGHEST_SUM: "The highest sum in the opening",
    STARTER_PREVIOUS_CLOSER: "Whoever closed the last round",
  },
  doubling: "A closer who is not the lowest",
  /** @type {Record<string, string>} */
  doublings: { DOUBLING_POSITIVE_ONLY: "Doubles a score above zero", DOUBLING_ALWAYS: "Doubles any score" },
  lastTurns: "Who still plays after the closing",
  /** @type {Record<string, string>} */
  lastTurnsOptions: {
    LAST_TURNS_EVERYONE_ELSE: "Everyone else, once",
    LAST_TURNS_UP_TO_STARTER: "Those who have had fewer turns",
    LAST_TURNS_NOBODY: "Nobody",
  },
  houseRules: "House rules",
  rows: "Rows",
  columns: "Columns",
  openingCards: "Cards turned up in the opening",
  gridTooSmall: "At least one card of the grid must stay hidden.",
  clearing: "Equal cards that leave the table",
  /** @type {Record<string, string>} */
  clearings: { CLEARING_COLUMNS: "Columns", CLEARING_COLUMNS_AND_ROWS: "Columns and rows", CLEARING_NONE: "None" },
  closerMultiplier: "Beaten closer: score times",
  closerPoints: "Beaten closer: extra points",
  deal: "Deal the cards",
  keyTitle: "This server needs a key",
  keyHelp: "Only its host can start and manage games. The key is forgotten when you reload or close this page.",
  key: "API key",
  useKey: "Use this key",
  keyWrong: "The server does not know this key as a host’s.",

  // Header
  home: "Skyjo: new game",
  /** @type {(round: Text) => string} */
  round: (round) => `Round ${round}`,
  scores: "Scores",
  invite: "Invite",
  players: "Players",
  help: "Rules",
  leave: "Leave",
  api: "API",
  close: "Close",
  cancel: "Cancel",
  copy: "Copy",
  copied: "Copied",
  copyByHand: "Selected: copy it",

  // Table
  table: "The table",
  you: "you",
  statuses: { left: "left", away: "away", connected: "connected", disconnected: "not connected" },
  awaited: "awaited",
  closer: "Closed the round",
  showing: "Showing",
  total: "Total",
  drawPile: "Draw",
  discardPile: "Discard",
  hand: "In hand",
  drawPileLabel: "Draw a card",
  /** @type {(card: Text) => string} */
  discardLabel: (card) => `Discard pile: ${card}`,
  /** @type {(card: Text) => string} */
  handLabel: (card) => `In hand: ${card}`,
  faceDown: "face down",
  noCard: "empty",
  /** @type {(row: Text, column: Text) => string} */
  place: (row, column) => `row ${row}, column ${column}`,
  /** @type {(column: Text, cards: Text) => string} */
  column: (column, cards) => `Column ${column}: ${cards}.`,
  yourCards: "Your cards",
  journal: "Moves",
  timeLeft: "Time left",
  hurry: "Ten seconds left.",
  customDeal: "The host chose this deal.",
  yourTurn: "Your turn",
  yourLastTurn: "Your last turn!",
  /** @type {(name: Text) => string} */
  turnOf: (name) => `${name} is playing`,
  /** @type {(name: Text) => string} */
  lastTurnOf: (name) => `Last turn for ${name}`,
  /** @type {(count: number) => string} */
  opening: (count) => `Turn up ${cardsInWords(count)}`,
  /** @type {(count: number) => string} */
  openingMore: (count) => `Turn up ${NUMBERS[count]} more`,
  openingHelp: "Pick any of your cards.",
  othersOpening: "The round begins",
  /** @type {(count: number) => string} */
  othersOpeningHelp: (count) => `Everyone turns up ${cardsInWords(count)}.`,
  /** @type {(card: Text) => string} */
  choose: (card) => `Draw a card, or take the ${card} from the discard pile.`,
  /** @type {(card: Text) => string} */
  placeDiscard: (card) => `Pick the card that the ${card} replaces.`,
  /** @type {(card: Text) => string} */
  holding: (card) => `Swap the ${card} with one of your cards, or put it on the discard pile.`,
  turnOneUp: "Now turn up one of your hidden cards.",
  /** @type {(names: Text) => string} */
  waitingFor: (names) => `Waiting for ${names}`,
  /** @type {(names: Text) => string} */
  notConnected: (names) => `Not connected: ${names}.`,
  /** @type {(count: Text) => string} */
  others: (count) => `${count} others`,
  manage: "Manage",
  watching: "You are watching.",
  /** @type {Record<string, string>} */
  youLeft: {
    LEAVE_REASON_RESIGNED: "You left: a bot plays your seat.",
    LEAVE_REASON_REMOVED: "The host removed you from the game.",
    LEAVE_REASON_TIMEOUTS: "You lost your seat: too many timeouts.",
    LEAVE_REASON_AWAY: "You lost your seat: away for too long.",
    LEAVE_REASON_NO_SHOW: "You lost your seat: you came too late.",
  },
  botPlaysOn: "A bot has taken your seat.",
  youTimedOut: "You ran out of time.",
  movedForYou: "The clock moved for you.",
  /** @type {(count: Text) => string} */
  awayAfter: (count) => `After ${count} in a row, you count as away.`,
  /** @type {(count: Text) => string} */
  seatLostAfter: (count) => `After ${count} in a row, you lose your seat.`,
  youAreAway: "You are away",
  awayHelp: "A bot plays your seat.",
  comeBack: "I’m back",
  everyoneAway: "Everyone is away",
  standsStill: "The game stands still.",
  paused: "The game is paused",
  resume: "Resume",
  counting: "The round is over",
  hint: "Hint",
  hintDraw: "Hint: draw a card.",
  /** @type {(place: Text) => string} */
  hintReveal: (place) => `Hint: turn up ${place}.`,
  hintTake: "Hint: take the discard.",
  /** @type {(place: Text) => string} */
  hintPlace: (place) => `Hint: put it in ${place}.`,
  hintDiscard: "Hint: put it on the discard pile.",
  hintTakeBack: "Hint: take it back from the discard pile.",

  // What happened
  /** @type {(round: Text) => string} */
  dealt: (round) => `Round ${round} is dealt.`,
  /** @type {(name: Text, card: Text) => string} */
  revealed: (name, card) => `${name} turns up ${card}.`,
  /** @type {(name: Text) => string} */
  drew: (name) => `${name} draws.`,
  /** @type {(name: Text, card: Text) => string} */
  drewCard: (name, card) => `${name} draws ${card}.`,
  /** @type {(name: Text, card: Text, old: Text) => string} */
  took: (name, card, old) => `${name} takes the ${card} in place of ${old}.`,
  /** @type {(name: Text, card: Text, old: Text) => string} */
  kept: (name, card, old) => `${name} keeps ${card} in place of ${old}.`,
  /** @type {(name: Text, card: Text) => string} */
  discarded: (name, card) => `${name} discards ${card}.`,
  /** @type {(name: Text, card: Text) => string} */
  columnCleared: (name, card) => `${name} clears a column of ${card}s!`,
  /** @type {(name: Text, card: Text) => string} */
  rowCleared: (name, card) => `${name} clears a row of ${card}s!`,
  reshuffled: "The discards are shuffled into a new draw pile.",
  /** @type {(name: Text) => string} */
  closed: (name) => `${name} has closed the round.`,
  /** @type {(round: Text) => string} */
  counted: (round) => `Round ${round} is counted.`,
  /** @type {(name: Text) => string} */
  timedOut: (name) => `${name} ran out of time.`,
  /** @type {(name: Text) => string} */
  playerLeft: (name) => `${name} left the game.`,
  /** @type {Record<string, (name: Text) => string>} */
  leavings: {
    LEAVE_REASON_REMOVED: (name) => `The host removed ${name}.`,
    LEAVE_REASON_TIMEOUTS: (name) => `${name} is out after too many timeouts.`,
    LEAVE_REASON_AWAY: (name) => `${name} was away for too long, and is out.`,
    LEAVE_REASON_NO_SHOW: (name) => `${name} did not come in time.`,
  },
  /** @type {(name: Text) => string} */
  playerAway: (name) => `${name} is away.`,
  /** @type {(name: Text) => string} */
  playerReturned: (name) => `${name} is back.`,
  gamePaused: "The host paused the game.",
  gameResumed: "The game goes on.",

  // The count and the end
  /** @type {(round: Text) => string} */
  countTitle: (round) => `Round ${round}: the count`,
  /** @type {(name: Text, sum: Text, rival: Text, theirs: Text, price: Text) => string} */
  beaten: (name, sum, rival, theirs, price) =>
    `${name} closed with ${sum}, but ${rival} has ${theirs}. A closer must be strictly the lowest, so ${price}.`,
  /** @type {(sum: Text, score: Text) => string} */
  doubled: (sum, score) => `${sum} is doubled to ${score}`,
  /** @type {(formula: Text, score: Text) => string} */
  scored: (formula, score) => `the score is ${formula} = ${score}`,
  /** @type {(name: Text, sum: Text, rival: Text, theirs: Text, reason: Text) => string} */
  spared: (name, sum, rival, theirs, reason) => `${name} closed with ${sum} and ${rival} has ${theirs}, but ${reason}.`,
  sparedBecause: {
    doubling: "only a score above zero is doubled",
    other: "only a score above zero is multiplied",
    none: "this game has no penalty for that",
  },
  /** @type {(name: Text, sum: Text, result: Text) => string} */
  unbeaten: (name, sum, result) => `${name} closed with ${sum}, the lowest of the round: ${result}.`,
  notDoubled: "no doubling",
  notPenalised: "no penalty",
  nextRound: "Next round",
  seeResult: "See the result",
  sheet: "Score sheet",
  doubledMark: "Doubled: the closer did not have strictly the lowest sum.",
  penaltyMark: "With the penalty of a closer who did not have strictly the lowest sum.",
  /** @type {(round: Text) => string} */
  roundShort: (round) => `R${round}`,
  /** @type {(score: Text) => string} */
  endsAt: (score) => `The game ends when a total reaches ${score}. The lowest wins.`,
  /** @type {(round: Text) => string} */
  endsAfter: (round) => `It ends after round ${round} at the latest.`,
  youWin: "You win!",
  /** @type {(name: Text) => string} */
  wins: (name) => `${name} wins`,
  /** @type {(names: Text) => string} */
  shareWin: (names) => `${names} share the win`,
  noWinner: "The game was stopped",
  /** @type {Record<string, string>} */
  endReasons: {
    END_REASON_TARGET_SCORE: "A total reached the limit.",
    END_REASON_MAX_ROUNDS: "That was the last round.",
    END_REASON_ABORTED_BY_HOST: "The host ended it.",
    END_REASON_ABANDONED: "Everyone left.",
    END_REASON_MOVE_LIMIT: "It went on for too many moves.",
    END_REASON_IDLE: "Nobody played for too long.",
    END_REASON_FORFEIT: "The game ended on a forfeit.",
    END_REASON_NO_SHOW: "Somebody did not come in time, or never moved.",
  },
  leaversRankLast: "Whoever left ranks after those who stayed, whatever the totals.",
  /** @type {Record<string, string>} */
  leaveReasons: {
    LEAVE_REASON_RESIGNED: "left the game",
    LEAVE_REASON_REMOVED: "removed by the host",
    LEAVE_REASON_TIMEOUTS: "ran out of time too often",
    LEAVE_REASON_AWAY: "away for too long",
    LEAVE_REASON_NO_SHOW: "did not come in time",
  },
  result: "Result",
  newGame: "New game",
  replay: "Step through",
  saveRecord: "Save the record",
  step: "Step",
  /** @type {(step: Text, steps: Text) => string} */
  stepOf: (step, steps) => `Step ${step} of ${steps}`,
  previous: "Previous step",
  next: "Next step",
  play: "Play",
  pause: "Pause",
  nextDifference: "Next difference",
  noDifference: "The expert would have played all your moves.",
  expertAgrees: "The expert would do the same.",
  expertIndifferent: "Any hidden card is as good.",
  expertDraws: "The expert would draw.",
  /** @type {(place: Text) => string} */
  expertTakes: (place) => `The expert would take the discard for ${place}.`,
  /** @type {(place: Text) => string} */
  expertKeeps: (place) => `The expert would keep it in ${place}.`,
  /** @type {(place: Text) => string} */
  expertDiscards: (place) => `The expert would discard it, and turn up ${place}.`,

  // Dialogs
  inviteTitle: "Links to this table",
  inviteHelp: "Whoever has a seat’s link plays that seat, so send each to one person.",
  inviteLocal:
    "This address works on this computer only. For others, start the server with --host and a key, and open it by the address that they will use.",
  spectators: "Spectators",
  withdrawn: "This link was withdrawn.",
  renew: "New link",
  renewTitle: "Replace this link?",
  /** @type {(name: Text) => string} */
  renewHelp: (name) => `The old link for ${name} stops working at once, also for whoever has it open.`,
  giveToBot: "Let a bot play",
  giveBack: "Give the seat back",
  iAmHost: "I am the host",
  toTable: "Go to the table",
  endGame: "End the game",
  endTitle: "End the game for everyone?",
  endHelp: "It stops at once, with no winner, and cannot be resumed.",
  leaveTitle: "Leave the game?",
  leaveHelp: "A bot plays your seat from then on, and you cannot take it back.",
  lastToLeaveHelp: "You are the last person at the table, so the game ends, with no winner.",
  stepAway: "Only step away",
  forfeitHelp: "You forfeit: you rank after everyone who stays, and cannot take your seat back.",
  helpTitle: "How to play",
  /** @type {(count: number, opening: number) => string} */
  helpGoal: (count, opening) =>
    `Keep the sum of your ${cardsInWords(count)} low. Start by turning up ${NUMBERS[opening]} of them.`,
  helpTurn:
    "In your turn, take the discard and swap it with one of your cards. Or draw: then swap that card, or discard it and turn up a hidden one.",
  /** @type {(rows: number) => string} */
  helpColumns: (rows) => `${rows === 2 ? "Two" : "Three"} equal cards in a column leave the table, and count nothing.`,
  helpLines: "A column or a row of two or more cards, all face up and equal, leaves the table, and counts nothing.",
  helpNoClearing: "In this game, equal cards stay on the table, and count.",
  helpClosing: "Whoever has no hidden card left closes the round.",
  /** @type {Record<string, string>} */
  helpLastTurns: {
    LAST_TURNS_EVERYONE_ELSE: "Everyone else then has one last turn.",
    LAST_TURNS_UP_TO_STARTER: "Those who have had fewer turns then have a last one.",
    LAST_TURNS_NOBODY: "Nobody has a turn after that.",
  },
  helpCount: "All cards are then turned up, and each sum is added to its player’s total.",
  helpRisks: {
    doubling: "A closer who does not have strictly the lowest sum risks having it doubled.",
    other: "A closer who does not have strictly the lowest sum risks a penalty.",
    none: "In this game, a closer risks no penalty.",
  },
  noPenalty: "Has no penalty",
  /** @type {Record<string, (times: number) => string>} */
  multiplies: {
    DOUBLING_POSITIVE_ONLY: (times) => `Multiplies a score above zero by ${times}.`,
    DOUBLING_ALWAYS: (times) => `Multiplies any score by ${times}.`,
  },
  /** @type {(points: number) => string} */
  addsPoints: (points) => `Gets ${points} more ${points === 1 ? "point" : "points"}, whatever the score.`,
  helpPlate: "Each seat shows its total so far and, by “Showing” or an eye, the sum of its face-up cards.",
  helpKeys:
    "Keyboard: Tab goes to the piles and to your cards, the arrows move between cards, Enter plays, and Escape takes back a choice.",

  // Requests
  panelTitle: "What this page sends",
  panelEmpty: "Start a game, and its calls appear here.",
  panelCalls: "The last call of each kind",
  grpcAddress: "gRPC address",
  answer: "Answer",
  noAnswer: "No answer yet.",

  // Trouble
  loading: "Finding your table…",
  offline: "No answer from the server. Trying again…",
  badLink: "This link does not open a game",
  badLinkHelp: "It is incomplete or was replaced, or the game is gone. Ask the host for a new one.",
  broken: "The game cannot be shown",
  tryAgain: "Try again",
  gameGone: "The game is gone, or this link was replaced.",
  /** @type {(cause: Text) => string} */
  failed: (cause) => `That did not work. Please try again. (${cause})`,
  tooLate: "The game had already moved on.",
  /** @type {(message: Text) => string} */
  refused: (message) => `The server refused: ${message}`,
};

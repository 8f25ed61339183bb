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
  maxRounds: "Rounds at most (0: any)",
  maxTimeouts: "Timeouts in a row to lose a seat (0: never)",
  moreRules: "More rules",
  hints: "Allow hints",
  botDelay: "Pace of the bots",
  /** @type {Record<string, string>} */
  paces: { "1.5s": "Relaxed", "0.8s": "Normal", "0.3s": "Quick", "": "Instant" },
  starter: "Who starts later rounds",
  /** @type {Record<string, string>} */
  starters: { STARTER_HIGHEST_SUM: "The highest two cards", STARTER_PREVIOUS_CLOSER: "Whoever closed the last round" },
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
  deal: "Deal the cards",
  keyTitle: "This server needs a key",
  keyHelp: "Only its host can start games. The key is forgotten when you reload or close this page.",
  key: "API key",
  keyWrong: "The server does not know this key.",

  // Header
  home: "Skyjo: new game",
  /** @type {(round: Text) => string} */
  round: (round) => `Round ${round}`,
  scores: "Scores",
  invite: "Invite",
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
  left: "left",
  away: "away",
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
  watching: "You are watching.",
  youLeft: "You left: a bot plays your seat.",
  youAreAway: "You are away",
  awayHelp: "A bot plays your seat.",
  comeBack: "Come back",
  everyoneAway: "Everyone is away",
  standsStill: "The game stands still.",
  paused: "The game is paused",
  counting: "The round is over",
  hint: "Hint",
  hintDraw: "Hint: draw a card.",
  /** @type {(place: Text) => string} */
  hintReveal: (place) => `Hint: turn up ${place}.`,
  /** @type {(place: Text) => string} */
  hintTake: (place) => `Hint: take the discard for ${place}.`,
  /** @type {(place: Text) => string} */
  hintKeep: (place) => `Hint: keep it in ${place}.`,
  /** @type {(place: Text) => string} */
  hintDiscard: (place) => `Hint: discard it, and turn up ${place}.`,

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
  took: (name, card, old) => `${name} takes the discarded ${card} in place of ${old}.`,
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
  player: "Player",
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
    END_REASON_NO_SHOW: "Somebody did not come in time.",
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

  // Dialogs
  inviteTitle: "Links to this table",
  inviteHelp: "Whoever has a seat’s link plays that seat, so send each to one person.",
  inviteLocal:
    "This address works on this computer only. For others, start the server with --host and a key, and open it by the address that they will use.",
  spectators: "Spectators",
  toTable: "Go to the table",
  leaveTitle: "Leave the game?",
  leaveHelp: "A bot plays your seat from then on, and you cannot take it back.",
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
  helpRisks: {
    doubling: "A closer who does not have strictly the lowest sum risks having it doubled.",
    other: "A closer who does not have strictly the lowest sum risks a penalty.",
    none: "In this game, a closer risks no penalty.",
  },
  highestOpening: "The highest sum in the opening",
  noPenalty: "Has no penalty",
  /** @type {Record<string, (times: number) => string>} */
  multiplies: {
    DOUBLING_POSITIVE_ONLY: (times) => `Multiplies a score above zero by ${times}.`,
    DOUBLING_ALWAYS: (times) => `Multiplies any score by ${times}.`,
  },
  /** @type {(points: number) => string} */
  addsPoints: (points) => `Gets ${points} more ${points === 1 ? "point" : "points"}, whatever the score.`,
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
  tooLate: "The game had already moved on.",
  /** @type {(message: Text) => string} */
  refused: (message) => `The server refused: ${message}`,
};

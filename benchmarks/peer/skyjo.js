// Skyjo for boardgame.io, with the default rules. Moves are checked, and no player is sent a hidden card.
import core from "boardgame.io/dist/cjs/core.js";

const { ActivePlayers, INVALID_MOVE } = core;

const copies = (value) => Array(value === -2 ? 5 : value === 0 ? 15 : 10).fill(value);
const DECK = Array.from({ length: 15 }, (_, index) => copies(index - 2)).flat();

// A slot is {value, up}, or null once its column is cleared.
const sum = (grid) => grid.reduce((total, slot) => total + (slot?.up ? slot.value : 0), 0);
const faceDown = (grid) => grid.filter((slot) => slot && !slot.up).length;
const slotAt = (grid, position) => (Number.isInteger(position) ? grid[position] : null);

function deal({ G, random }) {
  const pile = random.Shuffle(DECK);
  G.grids = G.totals.map(() => pile.splice(0, 12).map((value) => ({ value, up: false })));
  G.discards = [pile.pop()];
  G.pile = pile;
  G.closer = null;
}

function clearColumns(G, grid) {
  for (let column = 0; column < 4; column++) {
    const positions = [column, column + 4, column + 8];
    if (positions.every((at) => grid[at]?.up && grid[at].value === grid[column].value)) {
      G.discards.push(...positions.map((at) => grid[at].value));
      positions.forEach((at) => (grid[at] = null));
    }
  }
}

function countRound(G) {
  for (const grid of G.grids) {
    grid.forEach((slot) => slot && (slot.up = true));
    clearColumns(G, grid);
  }
  const scores = G.grids.map(sum);
  const isBeaten = scores.some((score, seat) => seat !== G.closer && score <= scores[G.closer]);
  if (isBeaten && scores[G.closer] > 0) scores[G.closer] *= 2;
  G.scores.push(scores);
  G.totals = G.totals.map((total, seat) => total + scores[seat]);
}

function endTurn({ G, ctx, events, playerID }) {
  const seat = Number(playerID);
  G.drawn = null;
  clearColumns(G, G.grids[seat]);
  if (G.closer === null && faceDown(G.grids[seat]) === 0) G.closer = seat;
  if ((seat + 1) % ctx.numPlayers !== G.closer) return events.endTurn();
  countRound(G);
  events.endPhase();
}

function swap(context, position, takeCard) {
  const slot = slotAt(context.G.grids[context.playerID], position);
  if (!slot) return INVALID_MOVE;
  const replaced = slot.value;
  Object.assign(slot, { value: takeCard(), up: true });
  context.G.discards.push(replaced);
  endTurn(context);
}

function reveal({ G, playerID }, position) {
  const slot = slotAt(G.grids[playerID], position);
  if (!slot || slot.up || faceDown(G.grids[playerID]) <= 10) return INVALID_MOVE;
  slot.up = true;
}

function draw({ G, random }) {
  if (G.drawn !== null) return INVALID_MOVE;
  if (G.pile.length === 0) G.pile = random.Shuffle(G.discards.splice(0, G.discards.length - 1));
  G.drawn = G.pile.pop();
}

function takeDiscard(context, position) {
  return context.G.drawn === null ? swap(context, position, () => context.G.discards.pop()) : INVALID_MOVE;
}

function keepDrawn(context, position) {
  return context.G.drawn === null ? INVALID_MOVE : swap(context, position, () => context.G.drawn);
}

function discardDrawn(context, position) {
  const { G, playerID } = context;
  const slot = slotAt(G.grids[playerID], position);
  if (G.drawn === null || !slot || slot.up) return INVALID_MOVE;
  G.discards.push(G.drawn);
  slot.up = true;
  endTurn(context);
}

function highestOpening({ G }) {
  const sums = G.grids.map(sum);
  return sums.indexOf(Math.max(...sums));
}

// A client lacks the hidden cards, so it cannot work a move out ahead of the server.
const onServer = (moves) =>
  Object.fromEntries(Object.entries(moves).map(([name, move]) => [name, { move, client: false }]));

export const skyjo = {
  name: "skyjo",
  disableUndo: true,
  setup: ({ ctx }, { targetScore = 100 } = {}) => ({
    targetScore,
    totals: Array(ctx.numPlayers).fill(0),
    scores: [],
    drawn: null,
  }),
  phases: {
    opening: {
      start: true,
      onBegin: deal,
      turn: { activePlayers: ActivePlayers.ALL },
      moves: onServer({ reveal }),
      endIf: ({ G }) => G.grids?.every((grid) => faceDown(grid) === 10),
      next: "turns",
    },
    turns: {
      turn: { order: { first: highestOpening, next: ({ ctx }) => (ctx.playOrderPos + 1) % ctx.numPlayers } },
      moves: onServer({ draw, takeDiscard, keepDrawn, discardDrawn }),
      next: "opening",
    },
  },
  endIf: ({ G }) => (Math.max(...G.totals) >= G.targetScore ? { totals: [...G.totals] } : undefined),
  playerView: ({ G, ctx, playerID }) => ({
    grids: G.grids.map((grid) => grid.map((slot) => slot && (slot.up ? slot : { up: false }))),
    discardTop: G.discards.at(-1),
    discardPileSize: G.discards.length,
    drawPileSize: G.pile.length,
    isHolding: G.drawn !== null,
    drawn: playerID === ctx.currentPlayer ? G.drawn : null,
    closer: G.closer,
    scores: G.scores,
    totals: G.totals,
  }),
};

// What the lobby's form has chosen, as the fields of a CreateGame request.
/** @import {Rules, Seat} from "../common/api/types.js" */
import { LONGEST_CLOCK } from "../common/api/requests.js";
import { words } from "../common/languages/words.js";
import { STANDARD } from "../common/rules/house-rules.js";

/**
 * One seat of the form. An empty `bot` is a person, and an empty `name` takes the default.
 * @typedef {{name: string, bot: string}} SeatChoice
 */

export const NORMAL_BOT = "BOT_LEVEL_NORMAL";
const BOT_NAMES = ["Orion", "Nimbus", "Aurora", "Mistral", "Vega", "Cirrus", "Luna", "Zephyr"];

/** The choices that the form starts with: one person against two bots, by the standard rules. */
export function defaultSetup() {
  return {
    /** @type {SeatChoice[]} */
    seats: ["", NORMAL_BOT, NORMAL_BOT].map((bot) => ({ name: "", bot })),
    hints: true,
    rules: {
      targetScore: 100,
      maxRounds: 0,
      starter: "STARTER_HIGHEST_SUM",
      doubling: "DOUBLING_POSITIVE_ONLY",
      lastTurns: "LAST_TURNS_EVERYONE_ELSE",
      turnTimeout: "",
      openingTimeout: "",
      roundBreak: "30s",
      maxTimeouts: 2,
      botDelay: "0.8s",
      ...STANDARD,
    },
  };
}

/** @typedef {ReturnType<typeof defaultSetup>} Setup */

/**
 * A form of a name for comparing. It is equal for names that people would take for the same.
 * @param {string} name
 */
export function nameKey(name) {
  return name
    .normalize("NFKC")
    .replace(/[\s\p{Default_Ignorable_Code_Point}]/gu, "")
    .toLowerCase();
}

/** Each seat's name: the one typed, or else a default that no other seat has. @param {SeatChoice[]} seats */
export function namesOf(seats) {
  const taken = new Set(seats.map(({ name }) => nameKey(name)));
  return seats.map(({ name, bot }, index) => {
    if (nameKey(name)) return name.trim();
    const nameFor = (/** @type {number} */ n) => (bot ? BOT_NAMES[n % BOT_NAMES.length] : words.defaultName(n + 1));
    let number = index;
    while (taken.has(nameKey(nameFor(number)))) number++;
    taken.add(nameKey(nameFor(number)));
    return nameFor(number);
  });
}

/**
 * The rules of the game: those that the form chooses, and those that follow from playing with friends or a clock.
 * @param {Setup} setup
 * @returns {Rules}
 */
export function rulesOf({ seats, hints, rules }) {
  const hasFriends = seats.filter((seat) => !seat.bot).length > 1;
  const hasClock = Boolean(rules.turnTimeout || rules.openingTimeout);
  return {
    ...rules,
    hints,
    presence: hasFriends,
    onMaxTimeouts: hasFriends || hasClock ? "ON_MAX_TIMEOUTS_AWAY" : "",
    roundBreak: hasFriends || hasClock ? rules.roundBreak : "",
    // The first opening waits for the friends, whose links are still to be sent.
    startTimeout: hasFriends && hasClock ? LONGEST_CLOCK : "",
  };
}

/**
 * The players and the rules for CreateGame. Unset rules and standard house rules are left out.
 * @param {Setup} setup
 * @returns {{players: Seat[], rules: Partial<Rules>}}
 */
export function requestOf(setup) {
  const names = namesOf(setup.seats);
  /** @type {Record<string, unknown>} */
  const standard = { ...STANDARD, presence: false };
  const rules = Object.entries(rulesOf(setup)).filter(([name, value]) => value !== "" && value !== standard[name]);
  return {
    players: setup.seats.map(({ bot }, index) => ({
      playerId: `p${index + 1}`,
      displayName: names[index],
      bot: bot || undefined,
    })),
    rules: Object.fromEntries(rules),
  };
}

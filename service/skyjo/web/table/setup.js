// What the lobby's form has chosen, as the fields of a CreateGame request.
/** @import {Rules, Seat} from "./types.js" */
import { words } from "./words.js";

/** An empty `bot` is a person, and an empty `name` takes the default. @typedef {{name: string, bot: string}} SeatChoice */

export const NORMAL_BOT = "BOT_LEVEL_NORMAL";
const BOT_NAMES = ["Orion", "Nimbus", "Aurora", "Mistral", "Vega", "Cirrus", "Luna", "Zephyr"];

export function defaultSetup() {
  return {
    /** @type {SeatChoice[]} */
    seats: ["", NORMAL_BOT, NORMAL_BOT].map((bot) => ({ name: "", bot })),
    hints: true,
    rules: {
      targetScore: "100",
      maxRounds: "0",
      starter: "STARTER_HIGHEST_SUM",
      doubling: "DOUBLING_POSITIVE_ONLY",
      lastTurns: "LAST_TURNS_EVERYONE_ELSE",
      turnTimeout: "",
      // Long, because it starts at the deal: the links are still to be sent, or the last round's result to be read.
      openingTimeout: "120s",
      maxTimeouts: "0",
      botDelay: "0.8s",
    },
  };
}

/** @typedef {ReturnType<typeof defaultSetup>} Setup */

/**
 * @param {SeatChoice} seat
 * @param {number} index
 */
export function defaultName(seat, index) {
  return seat.bot ? BOT_NAMES[index] : words.defaultName(index + 1);
}

/**
 * @param {Setup} setup
 * @returns {{players: Seat[], rules: Rules}}
 */
export function tableOf({ seats, hints, rules }) {
  return {
    players: seats.map((seat, index) => ({
      playerId: `p${index + 1}`,
      displayName: seat.name.trim() || defaultName(seat, index),
      bot: seat.bot || undefined,
    })),
    rules: {
      ...rules,
      hints,
      targetScore: Number(rules.targetScore),
      maxRounds: Number(rules.maxRounds),
      maxTimeouts: Number(rules.maxTimeouts),
      turnTimeout: rules.turnTimeout || undefined,
      openingTimeout: rules.turnTimeout ? rules.openingTimeout : undefined,
      botDelay: rules.botDelay || undefined,
    },
  };
}

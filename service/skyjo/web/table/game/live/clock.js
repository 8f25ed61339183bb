// The countdown. It runs on the server's time, so it is right even if this device's clock is wrong.
/** @import {GameView} from "../../common/api/types.js" */
import { LONGEST_CLOCK } from "../../common/api/requests.js";
import { h, set, write } from "../../common/browser/dom.js";
import { words } from "../../common/languages/words.js";
import { findPlayer } from "../state/scene.js";

/** @typedef {ReturnType<typeof countdown>} Countdown */

const HURRY_SECONDS = 10;

/** @param {number} seconds */
function digits(seconds) {
  if (seconds >= 3600) return `${Math.round(seconds / 3600)} h`;
  if (seconds >= 600) return `${Math.round(seconds / 60)}′`;
  return seconds < 60 ? String(seconds) : `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/**
 * The deadline that concerns the viewer, the durations that add up to its whole time, and whether the viewer is the one
 * who must act.
 * @param {GameView} view
 */
function clockOf({ deadline, rules, phase, round, legalMoves, players, viewerId }) {
  const returnDeadline = findPlayer(players, viewerId)?.returnDeadline;
  if (returnDeadline) return { deadline: returnDeadline, times: [rules.maxAway], isOurs: true };
  const isOurs = legalMoves.length > 0;
  if (phase !== "PHASE_OPENING") return { deadline, times: [rules.turnTimeout], isOurs };
  if (round > 1) return { deadline, times: [rules.roundBreak, rules.openingTimeout], isOurs };
  const time = rules.startTimeout ?? rules.openingTimeout;
  return { deadline: rules.startTimeout === LONGEST_CLOCK ? undefined : deadline, times: [time], isOurs };
}

/**
 * Starts the countdown. `setView` sets it, `dial` makes an element that shows it, and `warning` tells a screen reader
 * when the viewer's time is short.
 * @param {AbortSignal} signal
 */
export function countdown(signal) {
  /** @type {{endsAt: number, seconds: number, isOurs: boolean} | undefined} */
  let running;
  /** @type {HTMLElement[]} */
  let dials = [];
  const warning = h("span", { class: "unseen", "aria-live": "assertive" });

  function tick() {
    const left = running ? Math.max(0, (running.endsAt - Date.now()) / 1000) : Infinity;
    write(warning, running?.isOurs && running.seconds > HURRY_SECONDS && left <= HURRY_SECONDS ? words.hurry : "");
    for (const element of dials) {
      set(element, { hidden: !running, "data-hurry": left <= HURRY_SECONDS });
      if (!running) continue;
      write(element, digits(Math.ceil(left)));
      element.style.setProperty("--left", String(left / running.seconds));
    }
  }

  /**
   * Counts down to a view's deadline. Call it as the view arrives, because its `serverTime` is taken for now.
   * @param {GameView} view
   */
  function setView(view) {
    const { deadline, times, isOurs } = clockOf(view);
    running = undefined;
    if (deadline && view.serverTime) {
      const seconds = times.reduce((sum, time) => sum + parseFloat(time ?? "0"), 0);
      const endsAt = Date.now() + Date.parse(deadline) - Date.parse(view.serverTime);
      running = { endsAt, seconds, isOurs };
    }
    tick();
  }

  function dial() {
    const element = h("span", { class: "clock", role: "timer", "aria-label": words.timeLeft });
    dials = [...dials.filter((old) => old.isConnected), element];
    tick();
    return element;
  }

  const timer = setInterval(tick, 200);
  signal.addEventListener("abort", () => clearInterval(timer));
  return { warning, setView, dial };
}

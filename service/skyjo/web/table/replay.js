// A finished game, step by step, rebuilt from its events.
/** @import {GameEvent, GameView} from "./types.js" */
/** @import {Access} from "./links.js" */
/** @import {Screen} from "./main.js" */
/** @import {Scene} from "./scene.js" */
import { call } from "./api.js";
import { boardView } from "./board.js";
import { choicesOf } from "./choices.js";
import { button, fill, h, set, write } from "./dom.js";
import { icon } from "./icons.js";
import { animateEvent } from "./motion.js";
import { describeClosing, describeEvent } from "./narration.js";
import { after, sceneOf } from "./scene.js";
import { words } from "./words.js";

const STEP_MS = 700;
const NO_CHOICES = choicesOf([], false);

/** @typedef {{events: GameEvent[], scene: Scene}} Step */

/**
 * @param {Screen} screen
 * @param {Access} access
 * @param {GameView} view
 * @param {() => void} showResult
 */
export async function showReplay({ main, caption, signal }, access, view, showResult) {
  const steps = stepsOf(view, await history(access, signal));
  let at = 0;
  // Counts the changes of step, so that an animation can tell that it was overtaken.
  let changes = 0;
  /** @type {number | undefined} */
  let timer;

  const slider = h("input", { type: "range", min: 0, max: steps.length - 1, value: 0, "aria-label": words.step });
  const player = button({ class: "tool" }, () => setPlaying(timer === undefined));
  const controls = h(
    "div",
    { class: "replay" },
    button({ class: "tool", "aria-label": words.previous }, () => goManually(at - 1), icon("back")),
    player,
    button({ class: "tool", "aria-label": words.next }, () => goManually(at + 1), icon("forward")),
    slider,
    button(
      { class: "button small" },
      () => {
        setPlaying(false);
        showResult();
      },
      words.result,
    ),
  );
  const ignore = () => undefined;
  const board = boardView(view, { draw: ignore, toggleDiscard: ignore, slot: ignore }, []);
  // The prompt says each step, so the list need not say it again.
  set(board.journal.element, { "aria-live": "off" });

  /** @param {Scene} scene */
  function render(scene) {
    const { events } = steps[at];
    const counted = events.find((event) => event.roundScored)?.roundScored;
    const told = counted ? [describeClosing(view, counted)] : events.map((event) => describeEvent(view, event));
    board.render(scene, NO_CHOICES, { title: words.stepOf(at + 1, steps.length), detail: told.join(" ") });
    write(caption, words.round(scene.round));
  }

  /** @param {number} target */
  async function go(target) {
    if (!steps[target]) return setPlaying(false);
    const change = ++changes;
    const isNext = target === at + 1;
    let { scene } = steps[at];
    at = target;
    slider.value = String(at);
    set(slider, { "aria-valuetext": words.stepOf(at + 1, steps.length) });
    fill(board.journal.element);
    for (const step of steps.slice(Math.max(0, at - 8), at + 1)) step.events.forEach(board.journal.add);
    if (isNext) render(scene);
    for (const event of isNext ? steps[at].events : []) {
      const next = (scene = after(scene, event));
      await animateEvent(board, event, () => change === changes && render(next), 0.8);
      if (change !== changes) return;
    }
    render(steps[at].scene);
    if (timer !== undefined) timer = setTimeout(() => go(at + 1), STEP_MS);
  }

  /** @param {number} target */
  function goManually(target) {
    setPlaying(false);
    go(target);
  }

  /** @param {boolean} isPlaying */
  function setPlaying(isPlaying) {
    clearTimeout(timer);
    timer = isPlaying ? setTimeout(() => go((at + 1) % steps.length)) : undefined;
    set(fill(player, icon(isPlaying ? "pause" : "play")), { "aria-label": isPlaying ? words.pause : words.play });
  }

  slider.addEventListener("input", () => goManually(slider.valueAsNumber));
  signal.addEventListener("abort", () => setPlaying(false));
  fill(main, h("div", { class: "stage" }, board.element), controls);
  goManually(0);
  slider.focus();
}

/**
 * @param {Access} access
 * @param {AbortSignal} signal
 */
async function history({ gameId, token }, signal) {
  /** @type {GameEvent[]} */
  const events = [];
  for (let hasMore = true; hasMore;) {
    const afterVersion = events.at(-1)?.version ?? 0;
    const page = await call("ListEvents", { gameId, afterVersion, pageSize: 1000 }, { token, signal });
    events.push(...page.events);
    hasMore = page.hasMore;
  }
  return events;
}

/**
 * One for each version, and one more for each deal, or nobody would see a round as it was counted.
 * @param {GameView} view
 * @param {GameEvent[]} events
 */
function stepsOf(view, events) {
  const players = view.players.map((player) => {
    const bot = player.forfeited || player.away ? undefined : player.bot;
    return { ...player, roundScores: [], totalScore: 0, forfeited: false, away: false, bot };
  });
  let scene = sceneOf({ ...view, players, outcome: undefined });
  /** @type {Step[]} */
  const steps = [];
  for (const event of events) {
    scene = after(scene, event);
    const last = steps.at(-1);
    if (last?.events[0].version === event.version && !event.roundDealt) {
      last.events.push(event);
      last.scene = scene;
    } else steps.push({ events: [event], scene });
  }
  return steps;
}

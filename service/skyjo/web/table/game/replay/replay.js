// A finished game, step by step, rebuilt from its events.
/** @import {GameEvent, GameView} from "../../common/api/types.js" */
/** @import {Screen} from "../../common/widgets/screen.js" */
/** @import {Board} from "../board/board.js" */
/** @import {Game} from "../state/game.js" */
/** @import {Scene} from "../state/scene.js" */
/** @import {Advice} from "./advice.js" */
import { button, fill, h, set, write } from "../../common/browser/dom.js";
import { sleep } from "../../common/browser/timing.js";
import { inEachLanguage, words } from "../../common/languages/words.js";
import { icon } from "../../common/widgets/icons.js";
import { report } from "../../common/widgets/notices.js";
import { boardView } from "../board/board.js";
import { animateEvent } from "../board/motion.js";
import { choicesOf, positionOf } from "../state/choices.js";
import { describeClosing, describeEvent } from "../state/narration.js";
import { sceneAfter, sceneOf } from "../state/scene.js";
import { adviser, describeAdvice } from "./advice.js";

const STEP_MS = 700;
const STEP_WITH_ADVICE_MS = 2500;
const ADVICE_DELAY_MS = 150;
const STEPS_IN_JOURNAL = 8;
const NO_CHOICES = choicesOf([], false);

/** @typedef {{events: GameEvent[], scene: Scene}} Step */

/**
 * Shows a finished game on the board, with controls to step through it.
 * @param {Screen} screen
 * @param {Game} game
 * @param {GameEvent[]} events All events of the game.
 * @param {() => void} showEnding
 */
export function showReplay({ main, caption, signal }, game, events, showEnding) {
  const { view } = game;
  const steps = stepsOf(view, events);
  const { adviceOn, hasAdvice } = adviser(game, events, signal);
  let at = 0;
  // Counts the changes of step, so that an animation or a search can tell that it was overtaken.
  let changes = 0;
  /** @type {number | undefined} */
  let timer;
  /** @type {Advice | "none differs" | undefined} */
  let advice;
  /** @type {Board} */
  let board;
  const slider = h("input", { type: "range", min: 0, max: steps.length - 1, value: 0 });
  const playButton = button({ class: "tool" }, () => setPlaying(timer === undefined));

  function build() {
    /** @type {(label: string, name: "back" | "forward", distance: number) => HTMLElement} */
    const stepper = (label, name, distance) =>
      button({ class: "tool", "aria-label": label, "data-repeats": true }, () => goManually(at + distance), icon(name));
    const controls = h(
      "div",
      { class: "replay" },
      stepper(words.previous, "back", -1),
      playButton,
      stepper(words.next, "forward", 1),
      set(slider, { "aria-label": words.step }),
      button({ class: "button small" }, backToEnding, words.result),
    );
    const difference = button(
      { class: "button small compact", "data-repeats": true, title: words.nextDifference, hidden: !hasAdvice },
      () => goToDifference().catch(report),
      icon("difference"),
      h("span", {}, words.nextDifference),
    );
    board = boardView(view, () => undefined, [difference]);
    // The prompt says each step, so the journal need not say it again.
    set(board.journal.element, { "aria-live": "off" });
    fill(main, h("div", { class: "stage replaying" }, board.element), controls);
    goManually(at);
  }

  function backToEnding() {
    setPlaying(false);
    showEnding();
  }

  /** @param {Scene} scene */
  function render(scene) {
    if (signal.aborted) return;
    const shown = steps[at].events;
    const counted = shown.find((event) => event.roundScored)?.roundScored;
    const told = counted ? [describeClosing(view, counted)] : shown.map((event) => describeEvent(view, event));
    const prompt = {
      title: words.stepOf(at + 1, steps.length),
      detail: told.join(" "),
      advice: advice === "none differs" ? words.noDifference : advice && describeAdvice(advice),
    };
    const hinted = typeof advice === "object" && advice.differs ? (positionOf(advice.move) ?? "draw") : undefined;
    board.render(scene, NO_CHOICES, prompt, { hinted });
    write(caption, words.round(scene.round));
  }

  /**
   * The advice on a step. A deal has none, though it shares its version with the move before it.
   * @param {number} index
   */
  async function adviceAt(index) {
    const [{ version, roundDealt }] = steps[index].events;
    return roundDealt ? undefined : adviceOn(version);
  }

  /** @param {number} target */
  async function go(target) {
    if (!steps[target]) return setPlaying(false);
    const change = ++changes;
    const isNext = target === at + 1;
    let { scene } = steps[at];
    [at, advice] = [target, undefined];
    slider.value = String(at);
    set(slider, { "aria-valuetext": words.stepOf(at + 1, steps.length) });
    fill(board.journal.element);
    board.journal.add(...steps.slice(Math.max(0, at - STEPS_IN_JOURNAL), at + 1).flatMap((step) => step.events));
    if (isNext) render(scene);
    for (const event of isNext ? steps[at].events : []) {
      const next = (scene = sceneAfter(scene, event));
      await animateEvent(board, event, () => change === changes && render(next), 0.8);
      if (change !== changes) return;
    }
    render(steps[at].scene);
    // The slider passes many steps, and only the one that it rests on needs advice.
    if (!isNext) await sleep(ADVICE_DELAY_MS);
    const found = change === changes ? await adviceAt(at).catch(report) : undefined;
    if (change !== changes) return;
    advice = found ?? undefined;
    render(steps[at].scene);
    if (timer === undefined) return;
    clearTimeout(timer);
    timer = setTimeout(() => go(at + 1), advice?.differs ? STEP_WITH_ADVICE_MS : STEP_MS);
  }

  /** @param {number} target */
  function goManually(target) {
    setPlaying(false);
    go(target);
  }

  /** Goes to the next move that the expert would have played differently. After the last, it starts over. */
  async function goToDifference() {
    setPlaying(false);
    const change = ++changes;
    for (let distance = 1; distance <= steps.length; distance++) {
      const index = (at + distance) % steps.length;
      const found = await adviceAt(index);
      if (change !== changes) return;
      if (found?.differs) return go(index);
    }
    advice = "none differs";
    render(steps[at].scene);
  }

  /** @param {boolean} isPlaying */
  function setPlaying(isPlaying) {
    clearTimeout(timer);
    timer = isPlaying ? setTimeout(() => go((at + 1) % steps.length)) : undefined;
    set(fill(playButton, icon(isPlaying ? "pause" : "play")), { "aria-label": isPlaying ? words.pause : words.play });
  }

  slider.addEventListener("input", () => goManually(slider.valueAsNumber));
  signal.addEventListener("abort", () => setPlaying(false));
  inEachLanguage(signal, build);
  slider.focus();
}

/**
 * Splits a game into steps, one for each version. A deal gets a step of its own, or nobody would see the round before
 * it as it was counted.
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
    scene = sceneAfter(scene, event);
    const last = steps.at(-1);
    if (last?.events[0].version === event.version && !event.roundDealt) {
      last.events.push(event);
      last.scene = scene;
    } else steps.push({ events: [event], scene });
  }
  return steps;
}

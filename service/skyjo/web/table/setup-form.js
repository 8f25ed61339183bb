/** @import {Setup} from "./setup.js" */
import { button, field, fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { avatar } from "./seat.js";
import { defaultName, NORMAL_BOT } from "./setup.js";
import { words } from "./words.js";

const FEWEST_SEATS = 2;
const MOST_SEATS = 8;
const CLOCKS = { "15s": "15 s", "30s": "30 s", "60s": "1 min", "120s": "2 min", "600s": "10 min", "86400s": "24 h" };

/**
 * Edits `setup` in place.
 * @param {Setup} setup
 * @param {() => void} onDeal
 */
export function setupForm(setup, onDeal) {
  const { rules } = setup;
  const hints = h("input", { type: "checkbox", checked: setup.hints });
  hints.addEventListener("change", () => (setup.hints = hints.checked));
  /** @type {(name: keyof Setup["rules"], min: number, max: number) => HTMLElement} */
  const number = (name, min, max) =>
    field(words[name], bound(h("input", { type: "number", min, max, required: true }), rules, name));
  /** @type {(name: keyof Setup["rules"], options: Record<string, string>) => HTMLElement} */
  const choice = (name, options) => field(words[name], bound(select(options), rules, name));

  const more = h(
    "details",
    {},
    h("summary", {}, words.moreRules),
    h(
      "div",
      { class: "fields" },
      choice("botDelay", words.paces),
      choice("openingTimeout", CLOCKS),
      number("maxRounds", 0, 100),
      number("maxTimeouts", 0, 100),
    ),
    choice("starter", words.starters),
    choice("doubling", words.doublings),
    choice("lastTurns", words.lastTurnsOptions),
  );
  // A browser cannot point at a wrong field that is folded away.
  more.addEventListener("invalid", () => (more.open = true), { capture: true });
  const form = h(
    "form",
    { class: "setup", "aria-label": words.setUp },
    h("h2", {}, words.setUp),
    h("p", {}, words.setUpHelp),
    ...seatList(setup.seats),
    h(
      "div",
      { class: "fields" },
      number("targetScore", 1, 1000),
      choice("turnTimeout", { "": words.noClock, ...CLOCKS }),
    ),
    h("label", { class: "check" }, hints, words.hints),
    more,
    h("button", { class: "button" }, words.deal),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    onDeal();
  });
  return form;
}

/** @param {Setup["seats"]} seats */
function seatList(seats) {
  const list = h("ol", { class: "seat-list" });
  const adders = [
    button({ class: "button small", "aria-label": words.addPersonLabel }, () => add(""), icon("add"), words.addPerson),
    button(
      { class: "button small", "aria-label": words.addBotLabel },
      () => add(NORMAL_BOT),
      icon("add"),
      words.addBot,
    ),
  ];

  /** @param {string} bot */
  function add(bot) {
    seats.push({ name: "", bot });
    render();
    if (!bot || seats.length === MOST_SEATS) list.lastElementChild?.querySelector("input")?.focus();
  }

  /** @param {number} index */
  function remove(index) {
    seats.splice(index, 1);
    render();
    adders[0].focus();
  }

  /** @type {(seat: Setup["seats"][0], index: number) => HTMLElement} */
  function row(seat, index) {
    const name = bound(h("input", { maxlength: 64, "aria-label": words.seatName(index + 1) }), seat, "name");
    const kind = bound(select(words.kinds, words.seatKind(index + 1)), seat, "bot");
    const picture = h("span");
    const remover = {
      class: "tool",
      "aria-label": words.removeSeat(index + 1),
      disabled: seats.length <= FEWEST_SEATS,
    };
    const element = h(
      "li",
      {},
      picture,
      name,
      kind,
      button(remover, () => remove(index), icon("close")),
    );
    const refresh = () => {
      name.placeholder = defaultName(seat, index);
      fill(picture, avatar({ displayName: seat.name.trim() || name.placeholder, bot: seat.bot }, index));
    };
    element.addEventListener("input", refresh);
    refresh();
    return element;
  }

  function render() {
    fill(list, ...seats.map(row));
    for (const adder of adders) adder.disabled = seats.length >= MOST_SEATS;
  }

  render();
  return [list, h("div", { class: "adders" }, ...adders)];
}

/**
 * @param {Record<string, string>} options Labels by value.
 * @param {string} [label]
 */
function select(options, label) {
  const items = Object.entries(options).map(([value, text]) => h("option", { value }, text));
  return h("select", { "aria-label": label }, ...items);
}

/**
 * @template {HTMLInputElement | HTMLSelectElement} Control
 * @template {string} Name
 * @param {Control} control
 * @param {Record<Name, string>} owner
 * @param {Name} name
 */
function bound(control, owner, name) {
  control.value = owner[name];
  control.addEventListener("input", () => (owner[name] = control.value));
  return control;
}

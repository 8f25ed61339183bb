// The seats of the set-up form.
/** @import {SeatChoice} from "./setup.js" */
import { bound, button, fill, h, select } from "../common/browser/dom.js";
import { words } from "../common/languages/words.js";
import { avatar } from "../common/widgets/avatar.js";
import { pauseTaps } from "../common/widgets/clicks.js";
import { icon } from "../common/widgets/icons.js";
import { nameKey, namesOf, NORMAL_BOT } from "./setup.js";

const FEWEST_SEATS = 2;
const MOST_SEATS = 8;

/**
 * Makes the list of seats and the buttons that add one. They edit `seats` in place.
 * @param {SeatChoice[]} seats
 */
export function seatList(seats) {
  const list = h("ol", { class: "seat-list" });
  const adders = [adder("", words.addPerson, words.addPersonLabel), adder(NORMAL_BOT, words.addBot, words.addBotLabel)];
  /** @type {ReturnType<typeof row>[]} */
  let rows = [];

  /** @type {(bot: string, text: string, label: string) => HTMLButtonElement} */
  function adder(bot, text, label) {
    const attributes = { class: "button small", "aria-label": label, "data-repeats": true };
    return button(attributes, () => add(bot), icon("add"), text);
  }

  /** @param {string} bot */
  function add(bot) {
    seats.push({ name: "", bot });
    render();
    if (!bot || seats.length === MOST_SEATS) rows[rows.length - 1].name.focus();
  }

  /** @param {number} index */
  function remove(index) {
    seats.splice(index, 1);
    pauseTaps();
    render();
    adders[0].focus();
  }

  /**
   * @param {SeatChoice} seat
   * @param {number} index
   */
  function row(seat, index) {
    const name = bound(h("input", { maxlength: 64, "aria-label": words.seatName(index + 1) }), seat, "name");
    const kind = bound(select(words.kinds, words.seatKind(index + 1)), seat, "bot");
    const picture = h("span");
    const remover = button(
      { class: "tool", "aria-label": words.removeSeat(index + 1), disabled: seats.length <= FEWEST_SEATS },
      () => remove(index),
      icon("close"),
    );
    return { element: h("li", {}, picture, name, kind, remover), name, picture };
  }

  function showNames() {
    const names = namesOf(seats);
    const keys = names.map(nameKey);
    rows.forEach(({ name, picture }, index) => {
      name.placeholder = names[index];
      name.setCustomValidity(keys.indexOf(keys[index]) < index ? words.nameTaken : "");
      fill(picture, avatar({ displayName: names[index], bot: seats[index].bot }, index));
    });
  }

  function render() {
    rows = seats.map(row);
    fill(list, ...rows.map(({ element }) => element));
    showNames();
    for (const each of adders) each.disabled = seats.length >= MOST_SEATS;
  }

  list.addEventListener("input", showNames);
  render();
  return [list, h("div", { class: "adders" }, ...adders)];
}

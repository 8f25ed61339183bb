// Who the calls are made as, and the game that they are about. Credentials are kept in memory only.
/** @import {CreatedGame} from "./types.js" */
import { el, pageElement } from "./dom.js";

const credentialInput = pageElement("input#credential");
const callerSelect = pageElement("select#caller");

export function credential() {
  return callerSelect.value || credentialInput.value.trim();
}

/**
 * Fills a new game's id into every form, and offers its tokens.
 * @param {CreatedGame} created
 */
export function selectGame({ game, seatTokens, spectatorToken }) {
  /** @type {NodeListOf<HTMLInputElement>} */
  const gameIds = document.querySelectorAll("input[name=gameId]");
  for (const input of gameIds) input.value = game.gameId;
  const seats = Object.entries(seatTokens).map(([player, token]) => [`Seat of ${player}`, token]);
  offerTokens([...seats, ["Spectator", spectatorToken]]);
}

/** @param {string[][]} tokens A label and a token each. */
function offerTokens(tokens) {
  const choices = [["The one typed in", ""], ...tokens];
  callerSelect.replaceChildren(...choices.map(([label, value]) => el("option", { value }, label)));
  if (callerSelect.parentElement) callerSelect.parentElement.hidden = !tokens.length;
  callerSelect.dispatchEvent(new Event("input", { bubbles: true }));
}

offerTokens([]);

// Who the calls are made as, and the game that they are about. Credentials are kept in memory only.

import { el } from "./dom.js";

const typed = document.getElementById("credential");
const chosen = document.getElementById("caller");

export function credential() {
  return chosen.value || typed.value.trim();
}

/** Makes a new game the subject of every form, and offers its tokens. */
export function adoptGame({ game, seatTokens, spectatorToken }) {
  for (const input of document.querySelectorAll("input[name=gameId]")) input.value = game.gameId;
  const seats = Object.entries(seatTokens).map(([player, token]) => [`Seat of ${player}`, token]);
  offer([...seats, ["Spectator", spectatorToken]]);
}

function offer(tokens) {
  const choices = [["The one typed in", ""], ...tokens];
  chosen.replaceChildren(...choices.map(([label, value]) => el("option", { value }, label)));
  chosen.parentElement.hidden = !tokens.length;
  chosen.dispatchEvent(new Event("input", { bubbles: true }));
}

offer([]);

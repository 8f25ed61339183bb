// Starting a game: the one call that may need the API key.
/** @import {Rules, Seat} from "./types.js" */
import { call, isSendable, randomId, Refusal } from "./api.js";
import { closed, openDialog } from "./dialog.js";
import { field, h } from "./dom.js";
import { keepInvitations, linkTo } from "./links.js";
import { words } from "./words.js";

/** Kept in memory only. @type {string | undefined} */
let apiKey;

/**
 * Goes to the new game, in the first person's seat or else as a spectator.
 * @param {{players: Seat[], rules: Partial<Rules>}} table
 * @param {AbortSignal} signal
 */
export async function startGame(table, signal) {
  // With an id of our own, a repeated request finds the game that the first one made.
  const gameId = randomId();
  const created = await createAsHost({ gameId, ...table }, signal);
  if (!created) return;
  const people = table.players.filter((seat) => !seat.bot);
  const invitations = [
    ...people.map(({ playerId }) => ({ playerId, token: created.seatTokens[playerId] })),
    { token: created.spectatorToken },
  ];
  const access = { gameId, token: invitations[0].token };
  keepInvitations(access, invitations);
  location.assign(linkTo(access));
}

/**
 * Asks for the API key only once the server has refused a call. Returns undefined if the person gives none.
 * @param {import("./requests.js").Fields} request
 * @param {AbortSignal} signal
 */
async function createAsHost(request, signal) {
  for (;;) {
    try {
      if (apiKey === undefined || isSendable(apiKey)) return await call("CreateGame", request, { apiKey, signal });
    } catch (error) {
      if (!(error instanceof Refusal && error.reason === "BAD_CREDENTIAL")) throw error;
    }
    apiKey = await askForKey(apiKey !== undefined);
    if (apiKey === undefined) return undefined;
  }
}

/** @param {boolean} wasWrong */
async function askForKey(wasWrong) {
  const input = h("input", { type: "password", required: true, autocomplete: "off" });
  const form = h("form", { id: "key-form", method: "dialog" }, field(words.key, input));
  const dialog = openDialog({
    kind: "key",
    title: words.keyTitle,
    body: [h("p", {}, words.keyHelp), form, wasWrong && h("p", { class: "warning", role: "alert" }, words.keyWrong)],
    actions: [h("button", { class: "button primary", form: form.id, value: "key" }, words.deal)],
  });
  input.focus();
  await closed(dialog);
  return dialog.returnValue ? input.value.trim() : undefined;
}

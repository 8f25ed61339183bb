// The host's calls, which may need the API key.
/** @import {Answers, Rules, Seat} from "../api/types.js" */
/** @import {Fields, Rpc} from "../api/requests.js" */
import { call, isRefusal, isSendable, randomId } from "../api/calls.js";
import { closed, openDialog } from "./dialog.js";
import { field, h } from "../browser/dom.js";
import { linkTo } from "../api/links.js";
import { saveGame } from "../api/saved-games.js";
import { words } from "../languages/words.js";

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
  const created = await callAsHost("CreateGame", { gameId, ...table }, { signal });
  const people = table.players.filter((seat) => !seat.bot);
  const invitations = [
    ...people.map(({ playerId }) => ({ playerId, token: created.seatTokens[playerId] })),
    { playerId: "", token: created.spectatorToken },
  ];
  const access = { gameId, token: invitations[0].token };
  saveGame(access, { invitations, isNew: people.length > 1 });
  location.assign(linkTo(access));
}

/**
 * Asks for the API key only once the server has refused a call. If the person gives none, the call is aborted.
 * @template {Rpc} R
 * @param {R} rpc
 * @param {Fields} fields
 * @param {{signal: AbortSignal, isShown?: boolean}} options
 * @returns {Promise<Answers[R]>}
 */
export async function callAsHost(rpc, fields, options) {
  for (;;) {
    try {
      if (apiKey === undefined || isSendable(apiKey)) return await call(rpc, fields, { ...options, apiKey });
    } catch (error) {
      // A token or a read-only key is a valid credential, but not the host's.
      const isNoKey = apiKey !== undefined && isRefusal(error, "NOT_ALLOWED");
      if (!isNoKey && !isRefusal(error, "BAD_CREDENTIAL")) throw error;
    }
    const wasWrong = apiKey !== undefined;
    apiKey = await askForKey(wasWrong);
    if (apiKey === undefined) throw new DOMException("No key was given.", "AbortError");
  }
}

/** @param {boolean} wasWrong */
async function askForKey(wasWrong) {
  const input = h("input", { type: "password", required: true, autocomplete: "off" });
  const form = h("form", { id: `key-${randomId()}`, method: "dialog" }, field(words.key, input));
  const dialog = openDialog({
    kind: "key",
    title: words.keyTitle,
    body: [h("p", {}, words.keyHelp), form, wasWrong && h("p", { class: "warning", role: "alert" }, words.keyWrong)],
    actions: [h("button", { class: "button primary", form: form.id, value: "key" }, words.useKey)],
  });
  input.focus();
  await closed(dialog);
  return dialog.returnValue ? input.value.trim() : undefined;
}

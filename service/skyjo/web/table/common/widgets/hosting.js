// The host's calls, which may need the API key.
/** @import {Fields, Rpc} from "../api/requests.js" */
/** @import {Answers} from "../api/types.js" */
import { call, isRefusal, isSendable, randomId } from "../api/calls.js";
import { field, h } from "../browser/dom.js";
import { words } from "../languages/words.js";
import { closed, openDialog } from "./dialog.js";

/** Kept in memory only. @type {string | undefined} */
let apiKey;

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

// The calls that only the host may make, and the dialog that asks for the API key if the server needs one.
/** @import {Fields, Rpc} from "../api/requests.js" */
/** @import {Answers} from "../api/types.js" */
import { call, isRefusal, isSendable, randomId } from "../api/calls.js";
import { field, h } from "../browser/dom.js";
import { words } from "../languages/words.js";
import { closed, openDialog } from "./dialog.js";

/**
 * The API key is kept in memory only, so that a reload forgets it.
 * @type {string | undefined}
 */
let apiKey;

/**
 * Makes a call as the host. It asks for the API key only once the server has refused a call, and is aborted if the
 * person gives none.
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

// Calls to the server. Each one that the page makes is safe to repeat, so each is sent until it gets an answer.
/** @import {Credential, Fields, Rpc} from "./requests.js" */
/** @import {Answers} from "./types.js" */
import { childOf } from "../browser/abort.js";
import { sleep } from "../browser/timing.js";
import { httpRequest, noteCall } from "./requests.js";

const ATTEMPT_TIMEOUT_MS = 15_000;
const LONGEST_PAUSE_MS = 3000;
const OVERDUE_MS = 1500;

/** @typedef {{code: number, message: string, details?: {reason?: string, retryDelay?: string}[]}} Status */

/** An error that the server or a proxy answered with. `isFinal` says that sending the call again would not help. */
export class Refusal extends Error {
  /** @param {Status} status */
  constructor({ code, message, details = [] }) {
    super(message);
    this.reason = details.find((detail) => detail.reason)?.reason;
    const delay = details.find((detail) => detail.retryDelay)?.retryDelay;
    this.retryAfterMs = delay ? parseFloat(delay) * 1000 : 0;
    // An error with no reason is a proxy's, and proxies differ in the code for a server that is away.
    const mayPass = [408, 429, 502, 503, 504].includes(code) || (code >= 500 && !this.reason);
    this.isFinal = !delay && !mayPass;
  }
}

/**
 * Whether an error is a refusal for one of these reasons.
 * @param {unknown} error
 * @param {string[]} reasons
 */
export function isRefusal(error, ...reasons) {
  return error instanceof Refusal && reasons.includes(error.reason ?? "");
}

/** Whether a token has been replaced, or its game is gone. @param {unknown} error */
export function isWithdrawn(error) {
  return isRefusal(error, "BAD_CREDENTIAL", "GAME_NOT_FOUND");
}

/**
 * Holds an entry for each answer that is overdue.
 * @type {Set<number>}
 */
export const overdue = new Set();
/** Emits "change" when `overdue` changes. */
export const overdueEvents = new EventTarget();

/**
 * Starts waiting for an answer, which counts as overdue if it takes long.
 * @returns {() => void} Call it when the answer has come, or is no longer wanted.
 */
export function awaitAnswer() {
  const timer = setTimeout(() => {
    overdue.add(timer);
    overdueEvents.dispatchEvent(new Event("change"));
  }, OVERDUE_MS);
  return () => {
    clearTimeout(timer);
    if (overdue.delete(timer)) overdueEvents.dispatchEvent(new Event("change"));
  };
}

/**
 * Whether a credential has only characters that an HTTP header can carry.
 * @param {string} credential
 */
export function isSendable(credential) {
  return /^[!-~]+$/.test(credential);
}

/** Makes an id that nothing else has. `randomUUID` would do, but a page served over plain HTTP lacks it. */
export function randomId() {
  return [...crypto.getRandomValues(new Uint8Array(10))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * Makes a call, and repeats it until the server answers, refuses it for good, or the signal is aborted.
 * @template {Rpc} R
 * @param {R} rpc
 * @param {Fields} fields
 * @param {Credential & {signal: AbortSignal, isShown?: boolean}} caller
 *   `isShown` says whether the request panel may show the call.
 * @returns {Promise<Answers[R]>}
 */
export async function call(rpc, fields, { signal, isShown = true, ...credential }) {
  const noteAnswer = isShown ? noteCall(rpc, fields, credential) : undefined;
  const stopWaiting = awaitAnswer();
  try {
    for (let failures = 0; ; failures++) {
      const attempt = childOf(signal);
      const timeout = setTimeout(() => attempt.abort(), ATTEMPT_TIMEOUT_MS);
      try {
        const response = await send(rpc, fields, credential, attempt.signal, noteAnswer);
        const answer = await response.json();
        noteAnswer?.(response.status, answer);
        return answer;
      } catch (error) {
        if (error instanceof Refusal && error.isFinal) throw error;
        await backOff(error, failures, signal);
      } finally {
        clearTimeout(timeout);
        attempt.abort();
      }
    }
  } finally {
    stopWaiting();
  }
}

/**
 * Sends a call once. It returns the response unread, and throws an error response as a `Refusal`.
 * @param {Rpc} rpc
 * @param {Fields} fields
 * @param {Credential} credential
 * @param {AbortSignal} signal
 * @param {ReturnType<typeof noteCall>} [noteAnswer]
 */
export async function send(rpc, fields, { token, apiKey }, signal, noteAnswer) {
  const { url, method, body } = httpRequest(rpc, fields);
  const headers = new Headers(body ? { "content-type": "application/json" } : {});
  if (token ?? apiKey) headers.set("authorization", `Bearer ${token ?? apiKey}`);
  const response = await fetch(url, { method, headers, body, signal, cache: "no-store" });
  if (response.ok) return response;
  // A proxy's error page is not JSON.
  const answer = await response.json().catch(() => undefined);
  noteAnswer?.(response.status, answer);
  const isOurs = Array.isArray(answer?.error?.details);
  throw new Refusal(isOurs ? answer.error : { code: response.status, message: `HTTP ${response.status}` });
}

/**
 * Waits before the next attempt: longer after each failure, and at least as long as the server asked.
 * @param {unknown} error
 * @param {number} failures How many came before it in a row.
 * @param {AbortSignal} signal
 */
export async function backOff(error, failures, signal) {
  signal.throwIfAborted();
  const backoff = Math.min(200 * 2 ** failures, LONGEST_PAUSE_MS) * (0.5 + Math.random() / 2);
  await sleep(Math.max(backoff, error instanceof Refusal ? error.retryAfterMs : 0));
  signal.throwIfAborted();
}

// Temporary messages: a server that does not answer, a refused call.
import { connection, isWithdrawn, overdue, Refusal } from "../api/calls.js";
import { h, write } from "../browser/dom.js";
import { inEachLanguage, words } from "../languages/words.js";

const TOO_LATE = ["STALE_VERSION", "NOT_YOUR_TURN", "WRONG_PHASE", "GAME_OVER", "CARD_FACE_UP", "SEAT_IS_BOT"];
// Their messages say what the server's operator has to set.
const FOR_THE_OPERATOR = ["NOT_ALLOWED", "INVALID_FIELD"];
const SHOWN_MS = 7000;

const [offline, refused] = [h("p"), h("p")];
/** @type {number | undefined} */
let timer;

export const notices = h("div", { class: "notices", role: "alert" }, offline, refused);

function showConnection() {
  write(offline, overdue.size ? words.offline : "");
}

connection.addEventListener("change", showConnection);
inEachLanguage(new AbortController().signal, showConnection);

/** @param {Refusal} refusal */
export function describeRefusal(refusal) {
  const { reason = "", message } = refusal;
  if (isWithdrawn(refusal)) return words.gameGone;
  if (reason === "GAME_PAUSED") return words.gamePaused;
  if (TOO_LATE.includes(reason)) return words.tooLate;
  return FOR_THE_OPERATOR.includes(reason) ? words.refused(message) : words.failed(reason || message);
}

/** Tells of a refusal, and is silent about a call that the page gave up. @param {unknown} error */
export function report(error) {
  if (error instanceof DOMException && error.name === "AbortError") return;
  if (!(error instanceof Refusal)) throw error;
  clearNotice();
  write(refused, describeRefusal(error));
  timer = setTimeout(clearNotice, SHOWN_MS);
}

export function clearNotice() {
  clearTimeout(timer);
  write(refused, "");
}

/** A modal dialog dims and silences all that is outside it, so the notices move into the topmost. */
export function raiseNotices() {
  const parent = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  if (notices.parentElement !== parent) parent.append(notices);
}

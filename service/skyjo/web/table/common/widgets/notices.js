// Temporary messages: a server that does not answer, a refused call.
import { isWithdrawn, overdue, overdueEvents, Refusal } from "../api/calls.js";
import { h, write } from "../browser/dom.js";
import { inEachLanguage, words } from "../languages/words.js";

const TOO_LATE = ["STALE_VERSION", "NOT_YOUR_TURN", "WRONG_PHASE", "GAME_OVER", "CARD_FACE_UP", "SEAT_IS_BOT"];
// The server's own message is shown for these reasons, because it says what the operator has to set.
const FOR_THE_OPERATOR = ["NOT_ALLOWED", "INVALID_FIELD"];
const SHOWN_MS = 7000;

const [offline, refused] = [h("p"), h("p")];
/** @type {number | undefined} */
let timer;

/** The element that shows the notices. There is one for the whole page. */
export const notices = h("div", { class: "notices", role: "alert" }, offline, refused);

function showConnection() {
  write(offline, overdue.size ? words.offline : "");
}

overdueEvents.addEventListener("change", showConnection);
inEachLanguage(new AbortController().signal, showConnection);

/**
 * Says in the viewer's language why a call was refused.
 * @param {Refusal} refusal
 */
export function describeRefusal(refusal) {
  const { reason = "", message } = refusal;
  if (isWithdrawn(refusal)) return words.gameGone;
  if (reason === "GAME_PAUSED") return words.gamePaused;
  if (TOO_LATE.includes(reason)) return words.tooLate;
  return FOR_THE_OPERATOR.includes(reason) ? words.refused(message) : words.failed(reason || message);
}

/**
 * Shows a refusal as a notice. A call that the page gave up is passed over, and any other error is thrown again.
 * @param {unknown} error
 */
export function report(error) {
  if (error instanceof DOMException && error.name === "AbortError") return;
  if (!(error instanceof Refusal)) throw error;
  clearNotice();
  write(refused, describeRefusal(error));
  timer = setTimeout(clearNotice, SHOWN_MS);
}

/** Takes the notice of a refusal away. */
export function clearNotice() {
  clearTimeout(timer);
  write(refused, "");
}

/** Moves the notices into the topmost dialog, because a modal dialog dims and silences all that is outside it. */
export function raiseNotices() {
  const parent = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  if (notices.parentElement !== parent) parent.append(notices);
}

// Temporary messages: a lost connection, a refused call.
import { connection, Refusal } from "./api.js";
import { h, write } from "./dom.js";
import { words } from "./words.js";

const TOO_LATE = ["STALE_VERSION", "NOT_YOUR_TURN", "WRONG_PHASE", "GAME_OVER", "CARD_FACE_UP", "SEAT_IS_BOT"];
const SHOWN_MS = 7000;

/** @param {Refusal} refusal */
function describeRefusal({ reason = "", message }) {
  if (reason === "GAME_PAUSED") return words.gamePaused;
  return TOO_LATE.includes(reason) ? words.tooLate : words.refused(message);
}

/** @param {AbortSignal} signal */
export function notices(signal) {
  const offline = h("p", { class: "offline" });
  const element = h("div", { class: "notices", role: "alert" }, offline);
  connection.addEventListener("offline", () => write(offline, words.offline), { signal });
  connection.addEventListener("online", () => write(offline, ""), { signal });

  /** @param {unknown} error */
  function report(error) {
    if (signal.aborted) return;
    if (!(error instanceof Refusal)) throw error;
    const notice = h("p", {}, describeRefusal(error));
    element.replaceChildren(offline, notice);
    setTimeout(() => notice.remove(), SHOWN_MS);
  }
  return { element, report };
}

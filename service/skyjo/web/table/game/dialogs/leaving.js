// The dialog that asks whether the viewer really wants to leave the game.
/** @import {Game} from "../state/game.js" */
import { words } from "../../common/languages/words.js";
import { closeButton, confirm } from "../../common/widgets/dialog.js";
import { report } from "../../common/widgets/notices.js";

/**
 * Asks before the viewer leaves for good, and offers to step away instead, which can be undone.
 * @param {Game} game
 */
export function confirmLeaving(game) {
  const isLast = game.people.length === 1;
  const forfeits = game.view.rules.onLeave === "ON_LEAVE_FORFEIT";
  const text = forfeits ? words.forfeitHelp : isLast ? words.lastToLeaveHelp : words.leaveHelp;
  const stepAway = closeButton({ class: "button", hidden: game.viewer?.away }, words.stepAway, () =>
    game.setAway(true),
  );
  confirm({ title: words.leaveTitle, text, label: words.leave }, () => game.call("LeaveGame").catch(report), stepAway);
}

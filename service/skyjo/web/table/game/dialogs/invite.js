// One link that the host hands out, with the buttons that copy and replace it.
/** @import {Game} from "../state/game.js" */
import { call, isWithdrawn } from "../../common/api/calls.js";
import { linkTo } from "../../common/api/links.js";
import { button, fill, h } from "../../common/browser/dom.js";
import { nameOf, words } from "../../common/languages/words.js";
import { copyButton } from "../../common/widgets/copy.js";
import { confirm } from "../../common/widgets/dialog.js";
import { report } from "../../common/widgets/notices.js";

/**
 * Makes the row with someone's link. The link is shown only once the server has accepted its token.
 * @param {Game} game
 * @param {string} playerId Empty for the spectators.
 */
export function invitationView(game, playerId) {
  const { gameId } = game.access;
  const element = h("div", { class: "invitation" });
  const holder = playerId ? nameOf(game.view, playerId) : words.spectators;
  const renewer = { class: "button small", "aria-label": `${words.renew} ${holder}` };

  /** @param {string} token */
  function offer(token) {
    const link = h("input", { readonly: true, value: linkTo({ gameId, token }), "aria-label": holder });
    link.addEventListener("focus", () => link.select());
    const question = { title: words.renewTitle, text: words.renewHelp(holder), label: words.renew };
    const replace = button(renewer, () => confirm(question, () => renew(true)), words.renew);
    fill(element, link, copyButton(link, holder), token !== game.access.token && replace);
  }

  /** @param {unknown} error */
  function showWithdrawn(error) {
    if (!isWithdrawn(error)) return report(error);
    // The token that replaced it may be in use, so it is fetched and not replaced again.
    const fetchNew = button(renewer, () => renew(false), words.renew);
    fill(element, h("p", {}, words.withdrawn), fetchNew);
  }

  /** @param {boolean} rotate */
  function renew(rotate) {
    game.invite(playerId, rotate).then(offer, report);
  }

  const token = game.invitations.find((invitation) => invitation.playerId === playerId)?.token;
  // This tests the token. It asks for version 1, where no seat holds a card that the host should not see.
  if (token)
    call("GetGame", { gameId, atVersion: 1 }, { token, signal: game.signal, isShown: false }).then(
      () => offer(token),
      showWithdrawn,
    );
  return element;
}

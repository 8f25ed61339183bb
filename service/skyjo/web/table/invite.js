/** @import {GameView} from "./types.js" */
/** @import {Invitation} from "./links.js" */
import { copyButton } from "./copy.js";
import { closeButton, openDialog } from "./dialog.js";
import { field, h } from "./dom.js";
import { linkTo } from "./links.js";
import { nameOf, words } from "./words.js";

/**
 * @param {GameView} view
 * @param {Invitation[]} invitations
 */
export function openInvitations(view, invitations) {
  const rows = invitations.map(({ playerId, token }) => {
    const holder = playerId ? nameOf(view, playerId) : words.spectators;
    const label = playerId === view.viewerId ? `${holder} (${words.you})` : holder;
    const link = h("input", { readonly: true, value: linkTo({ gameId: view.gameId, token }) });
    link.addEventListener("focus", () => link.select());
    return h("li", {}, field(label, link), copyButton(link, holder));
  });
  const isLocal = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);
  openDialog({
    kind: "invite",
    title: words.inviteTitle,
    body: [h("p", {}, words.inviteHelp), h("ul", {}, ...rows), isLocal && h("p", {}, words.inviteLocal)],
    actions: [closeButton({ class: "button primary" }, words.toTable)],
  });
}

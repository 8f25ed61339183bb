// Modal dialogs: opening and closing one, and asking for confirmation.
/** @import {Attributes, Child} from "../browser/dom.js" */
import { button, h } from "../browser/dom.js";
import { words } from "../languages/words.js";
import { pauseTaps } from "./clicks.js";
import { icon } from "./icons.js";
import { raiseNotices } from "./notices.js";

/**
 * Opens a modal dialog, which removes itself when closed. Its first action has the focus.
 * @param {{kind: string, title: string, body: Child[], actions?: HTMLElement[]}} content
 */
export function openDialog({ kind, title, body, actions = [] }) {
  const dialog = h(
    "dialog",
    { class: kind, "aria-label": title },
    h(
      "div",
      { class: "heading" },
      h("h2", {}, title),
      closeButton({ class: "tool", "aria-label": words.close }, icon("close")),
    ),
    h("div", { class: "body", tabindex: 0, role: "group", "aria-label": title }, ...body),
    actions.length > 0 && h("div", { class: "actions" }, ...actions),
  );
  actions[0]?.setAttribute("autofocus", "");
  dialog.addEventListener("close", () => {
    dialog.remove();
    raiseNotices();
    pauseTaps();
  });
  document.body.append(dialog);
  dialog.showModal();
  raiseNotices();
  pauseTaps();
  return dialog;
}

/**
 * Closes a dialog if it is open. Taps are paused at once, because the "close" event comes a moment later and a tap
 * could come first.
 * @param {HTMLDialogElement | null | undefined} dialog
 */
export function closeDialog(dialog) {
  if (!dialog?.open) return;
  pauseTaps();
  dialog.close();
}

/**
 * A button that closes the dialog around it.
 * @param {Attributes} attributes
 * @param {Child} label
 * @param {() => unknown} [then]
 */
export function closeButton(attributes, label, then) {
  const element = button(
    attributes,
    () => {
      closeDialog(element.closest("dialog"));
      then?.();
    },
    label,
  );
  return element;
}

/**
 * Asks before something that cannot be undone. Cancel has the focus.
 * @param {{title: string, text: string, label: string}} question
 * @param {() => unknown} action
 * @param {HTMLElement[]} alternatives
 */
export function confirm({ title, text, label }, action, ...alternatives) {
  const [cancel, go] = [
    closeButton({ class: "button" }, words.cancel),
    closeButton({ class: "button danger" }, label, action),
  ];
  openDialog({ kind: "confirm", title, body: [h("p", {}, text)], actions: [cancel, ...alternatives, go] });
}

/**
 * Resolves when a dialog closes.
 * @param {HTMLDialogElement} dialog
 */
export function closed(dialog) {
  return new Promise((resolve) => dialog.addEventListener("close", resolve));
}

/**
 * A signal that is aborted when a dialog closes.
 * @param {HTMLDialogElement} dialog
 */
export function whileOpen(dialog) {
  const open = new AbortController();
  closed(dialog).then(() => open.abort());
  return open.signal;
}

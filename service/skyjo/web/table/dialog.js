/** @import {Child} from "./dom.js" */
import { button, h } from "./dom.js";
import { icon } from "./icons.js";
import { words } from "./words.js";

/**
 * A modal dialog that removes itself when closed. Its first action has the focus.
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
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * A button that closes the dialog around it.
 * @param {import("./dom.js").Attributes} attributes
 * @param {Child} label
 * @param {() => unknown} [then]
 */
export function closeButton(attributes, label, then) {
  const element = button(
    attributes,
    () => {
      element.closest("dialog")?.close();
      then?.();
    },
    label,
  );
  return element;
}

/** @param {HTMLDialogElement} dialog */
export function closed(dialog) {
  return new Promise((resolve) => dialog.addEventListener("close", resolve));
}

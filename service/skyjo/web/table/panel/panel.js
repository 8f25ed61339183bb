// The request panel, which shows the page's own calls and their answers beside any screen.
/** @import {Call, Rpc} from "../common/api/requests.js" */
import { callEvents, lastCalls } from "../common/api/requests.js";
import { button, field, h, set, write } from "../common/browser/dom.js";
import { load, store } from "../common/browser/storage.js";
import { words } from "../common/languages/words.js";
import { copyButton } from "../common/widgets/copy.js";
import { tool } from "../common/widgets/header.js";
import { icon } from "../common/widgets/icons.js";
import { asCurl, asGrpcurl } from "./commands.js";

// HTTP does not tell the gRPC port, so this starts as the default one.
const DEFAULT_ADDRESS = `${location.hostname}:50051`;

// These outlive a screen, so that the panel stays as it is from the lobby to the table.
let isOpen = false;
/** @type {Rpc | undefined} */
let shown;

/**
 * Makes the panel, and the header's button that opens it.
 * @param {AbortSignal} signal
 */
export function requestPanel(signal) {
  const [curl, grpcurl, answer] = ["curl", "grpcurl", words.answer].map((name) =>
    h("pre", { tabindex: 0, role: "group", "aria-label": name }),
  );
  const status = h("span", { class: "status" });
  const address = h("input", {
    value: String(load("grpcAddress") || DEFAULT_ADDRESS),
    spellcheck: "false",
    autocapitalize: "off",
  });
  const kinds = h("div", { class: "kinds", role: "group", "aria-label": words.panelCalls });
  const empty = h("p", {}, words.panelEmpty);
  const details = h(
    "div",
    { class: "call" },
    kinds,
    h("div", { class: "heading" }, h("h3", {}, "curl"), copyButton(curl, "curl")),
    curl,
    h("div", { class: "heading" }, h("h3", {}, "grpcurl"), copyButton(grpcurl, "grpcurl")),
    grpcurl,
    field(words.grpcAddress, address),
    h("div", { class: "heading" }, h("h3", {}, words.answer), status),
    answer,
  );
  const close = button({ class: "tool", "aria-label": words.close }, toggle, icon("close"));
  const element = h(
    "aside",
    { class: "panel", "aria-label": words.panelTitle },
    h("div", { class: "heading" }, h("h2", {}, words.panelTitle), close),
    empty,
    details,
    h("a", { href: "./docs", target: "_blank" }, words.apiDocs),
  );
  const opener = tool("code", words.api, toggle);

  function toggle() {
    isOpen = !isOpen;
    render();
    (isOpen ? close : opener).focus();
  }

  /** @param {Rpc} rpc */
  function show(rpc) {
    shown = rpc;
    render();
  }

  function render() {
    const call = shown && lastCalls.get(shown);
    set(opener, { "aria-expanded": String(isOpen) });
    element.hidden = !isOpen;
    empty.hidden = Boolean(call);
    details.hidden = !call;
    if (!isOpen || !call) return;
    [...lastCalls.keys()].forEach((rpc, index) => {
      if (!kinds.children[index]) kinds.append(button({ class: "button small" }, () => show(rpc), rpc));
      set(kinds.children[index], { "aria-pressed": String(rpc === shown) });
    });
    write(curl, asCurl(call));
    write(grpcurl, asGrpcurl(call, address.value.trim()));
    write(status, call.status ? `HTTP ${call.status}` : "");
    write(answer, call.answer ? compact(call.answer) : words.noAnswer);
  }

  address.addEventListener("input", () => {
    store("grpcAddress", address.value.trim());
    render();
  });
  element.addEventListener("keydown", (event) => event.key === "Escape" && toggle());
  callEvents.addEventListener(
    "sent",
    (event) => {
      const { rpc } = /** @type {CustomEvent<Call>} */ (event).detail;
      // The stream reconnects by itself, which should not replace the move that the panel shows.
      show(rpc === "WatchGame" && shown ? shown : rpc);
    },
    { signal },
  );
  callEvents.addEventListener("answered", render, { signal });
  render();
  return { element, opener };
}

/** Indented JSON, with each slot and move on one line. @param {unknown} answer */
function compact(answer) {
  return JSON.stringify(answer, null, 2).replace(/\{(\n +"\w+": [\w"-]+,?){1,2}\n *\}/g, (object) =>
    object.replace(/\n */g, " "),
  );
}

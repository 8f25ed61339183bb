// The form that sends one call, and shows its answer or its stream.
/** @import {Reference} from "./reference.js" */
/** @import {Call, CreatedGame, ErrorBody, Parameter} from "./types.js" */
import { credential, selectGame } from "./caller.js";
import { el, indented, messageOf, serverUrl, showJson } from "./dom.js";

/** @typedef {"good" | "bad" | ""} Tone */

const EVENTS_SHOWN = 100;

export class CallForm {
  /** @type {AbortController | undefined} */
  running;

  /**
   * @param {Call} call
   * @param {Reference} reference
   */
  constructor(call, reference) {
    this.call = call;
    this.inputs = (call.parameters ?? []).map((parameter) => ({ ...parameter, input: inputFor(parameter, reference) }));
    const example = call.requestBody && indented(call.requestBody.content["application/json"].example);
    this.body = example
      ? el("textarea", { value: example, rows: example.split("\n").length + 1, spellcheck: false })
      : undefined;
    this.command = el("pre.command");
    this.credentialNote = el("p.note", {}, "In your shell, first set CREDENTIAL to the key or token that you call as.");
    this.status = el("output");
    this.answer = el("div.answer");
    this.stop = el("button.stop", { type: "button", hidden: true, onclick: () => this.running?.abort() }, "Stop");
    this.form = el(
      "form.call-form",
      { onsubmit: (event) => this.submit(event) },
      el(
        "div.inputs",
        {},
        this.inputs.map(({ name, input }) => el("label", {}, name, input)),
      ),
      this.body && el("label", {}, "Body", this.body),
      this.command,
      this.credentialNote,
      el("div.actions", {}, el("button", {}, "Send"), this.stop, this.status),
      this.answer,
    );
    document.addEventListener("input", () => this.showCommand());
    this.showCommand();
  }

  request() {
    let path = this.call.path;
    const query = new URLSearchParams();
    /** @type {Record<string, string>} */
    const headers = {};
    for (const { name, in: place, input } of this.inputs) {
      const { value } = input;
      if (!value) continue;
      if (place === "path") path = path.replace(`{${name}}`, encodeURIComponent(value));
      else if (place === "query") query.set(name, value);
      else headers[name] = value;
    }
    const url = `${serverUrl(path)}${query.size ? "?" : ""}${query}`;
    return { url, method: this.call.verb, headers, body: this.body?.value };
  }

  showCommand() {
    const { url, method, headers, body } = this.request();
    const lines = [`curl ${this.call.isStream ? "-N " : ""}${method === "DELETE" ? "-X DELETE " : ""}${quoted(url)}`];
    this.credentialNote.hidden = !credential();
    if (credential()) lines.push('-H "authorization: Bearer $CREDENTIAL"');
    lines.push(...Object.entries(headers).map((header) => `-H ${quoted(header.join(": "))}`));
    if (body !== undefined) lines.push(`-d ${quoted(body.replace(/\n\s*/g, " "))}`);
    this.command.textContent = lines.join(" \\\n  ");
  }

  /** @param {SubmitEvent} event */
  async submit(event) {
    event.preventDefault();
    this.running?.abort();
    const running = (this.running = new AbortController());
    this.answer.replaceChildren();
    this.report("Waiting…");
    this.stop.hidden = !this.call.isStream;
    try {
      await this.send(running.signal);
    } catch (error) {
      if (running !== this.running) return;
      if (running.signal.aborted) this.report("Stopped");
      else this.report(`The call failed: ${messageOf(error)}`, "bad");
    }
    this.stop.hidden = true;
  }

  /** @param {AbortSignal} signal */
  async send(signal) {
    const { url, headers, ...rest } = this.request();
    if (credential()) headers.authorization = `Bearer ${credential()}`;
    const response = await fetch(url, { ...rest, headers, signal });
    if (response.headers.get("content-type") === "text/event-stream") return this.follow(response);
    /** @type {Partial<ErrorBody & CreatedGame> | null} */
    const content = response.headers.get("content-type") === "application/json" ? await response.json() : null;
    this.report(
      `${response.status} ${content?.error?.details[0].reason ?? response.statusText}`,
      response.ok ? "good" : "bad",
    );
    if (content) this.answer.append(showJson(content));
    if (content?.seatTokens) selectGame(/** @type {CreatedGame} */ (content));
  }

  /** @param {Response} response */
  async follow(response) {
    this.report("Streaming, newest first", "good");
    /** @type {[string, Tone]} */
    let ending = ["The stream ended", "good"];
    for await (const { id, event, data } of serverSentEvents(response)) {
      /** @type {Partial<ErrorBody>} */
      const content = JSON.parse(data);
      if (event === "status") ending = [`The stream ended: ${content.error?.details[0].reason}`, "bad"];
      this.answer.prepend(
        el("div.event", {}, el("h5", {}, event ? `event: ${event}` : `id: ${id}`), showJson(content)),
      );
      this.answer.children[EVENTS_SHOWN]?.remove();
    }
    this.report(...ending);
  }

  /**
   * @param {string} text
   * @param {Tone} [tone]
   */
  report(text, tone = "") {
    Object.assign(this.status, { textContent: text, className: tone });
  }
}

/** For a POSIX shell. @param {string} text */
function quoted(text) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/**
 * @param {Parameter} parameter
 * @param {Reference} reference
 */
function inputFor({ name, required = false, schema }, reference) {
  const { type, enum: names } = reference.resolve(schema);
  const choices = type === "boolean" ? ["true"] : names?.slice(1);
  if (!choices) return el("input", { name, required, autocomplete: "off", spellcheck: false });
  return el(
    "select",
    { name },
    ["", ...choices].map((value) => el("option", { value }, value)),
  );
}

/**
 * Read through `fetch`, since an EventSource could not send an API key.
 * @param {Response} response
 * @returns {AsyncGenerator<{id?: string, event?: string, data: string}>}
 */
async function* serverSentEvents(response) {
  if (!response.body) return;
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const blocks = (unread + chunk.value).split("\n\n");
    unread = blocks.pop() ?? "";
    for (const block of blocks) {
      const event = Object.fromEntries(block.split("\n").map((line) => line.split(/: (.*)/s)));
      if (event.data) yield event;
    }
  }
}

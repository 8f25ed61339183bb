// The form that sends one call, and shows its answer or its stream.

import { adoptGame, credential } from "./caller.js";
import { el, indented, showJson } from "./dom.js";

const EVENTS_SHOWN = 100;

export class Trial {
  constructor(call, reference) {
    this.call = call;
    this.inputs = (call.parameters ?? []).map((parameter) => [parameter, inputFor(parameter, reference)]);
    const example = call.requestBody && indented(call.requestBody.content["application/json"].example);
    this.body = example && el("textarea", { value: example, rows: example.split("\n").length + 1, spellcheck: false });
    this.command = el("pre.command");
    this.status = el("output");
    this.answer = el("div.answer");
    this.stop = el("button.stop", { type: "button", hidden: true, onclick: () => this.running.abort() }, "Stop");
    this.form = el(
      "form.trial",
      { onsubmit: (event) => this.submit(event) },
      el("div.inputs", {}, this.inputs.map(([{ name }, input]) => el("label", {}, name, input))),
      this.body && el("label", {}, "Body", this.body),
      this.command,
      el("div.actions", {}, el("button", {}, "Send"), this.stop, this.status),
      this.answer,
    );
    document.addEventListener("input", () => this.showCommand());
    this.showCommand();
  }

  request() {
    let path = this.call.path;
    const query = new URLSearchParams();
    const headers = {};
    for (const [{ name, in: place }, { value }] of this.inputs.filter(([, input]) => input.value)) {
      if (place === "path") path = path.replace(`{${name}}`, encodeURIComponent(value));
      else if (place === "query") query.set(name, value);
      else headers[name] = value;
    }
    const url = `${location.origin}${path}${query.size ? "?" : ""}${query}`;
    return { url, method: this.call.verb, headers, body: this.body?.value };
  }

  showCommand() {
    const { url, method, headers, body } = this.request();
    const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;
    const lines = [`curl ${this.call.isStream ? "-N " : ""}${method === "DELETE" ? "-X DELETE " : ""}${quoted(url)}`];
    if (credential()) lines.push('-H "authorization: Bearer $CREDENTIAL"');
    lines.push(...Object.entries(headers).map((header) => `-H ${quoted(header.join(": "))}`));
    if (body !== undefined) lines.push(`-d ${quoted(body.replace(/\n\s*/g, " "))}`);
    this.command.textContent = lines.join(" \\\n  ");
  }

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
      else this.report(`The call failed: ${error.message}`, "bad");
    }
    this.stop.hidden = true;
  }

  async send(signal) {
    const { url, headers, ...rest } = this.request();
    if (credential()) headers.authorization = `Bearer ${credential()}`;
    const response = await fetch(url, { ...rest, headers, signal });
    if (response.headers.get("content-type") === "text/event-stream") return this.follow(response);
    const content = response.status === 204 ? null : await response.json();
    this.report(`${response.status} ${content?.error?.details[0].reason ?? response.statusText}`, response.ok ? "good" : "bad");
    if (content) this.answer.append(showJson(content));
    if (content?.seatTokens) adoptGame(content);
  }

  async follow(response) {
    this.report("Streaming, newest first", "good");
    let ending = ["The stream ended", "good"];
    for await (const { id, event, data } of serverSentEvents(response)) {
      const content = JSON.parse(data);
      if (event === "status") ending = [`The stream ended: ${content.error.details[0].reason}`, "bad"];
      this.answer.prepend(el("div.event", {}, el("h5", {}, event ? `event: ${event}` : `id: ${id}`), showJson(content)));
      this.answer.children[EVENTS_SHOWN]?.remove();
    }
    this.report(...ending);
  }

  report(text, mood = "") {
    Object.assign(this.status, { textContent: text, className: mood });
  }
}

function inputFor({ name, required = false, schema }, reference) {
  const { type, enum: names } = reference.resolve(schema);
  const choices = type === "boolean" ? ["true"] : names?.slice(1);
  if (!choices) return el("input", { name, required, autocomplete: "off", spellcheck: false });
  return el("select", { name }, ["", ...choices].map((value) => el("option", { value }, value)));
}

/** Read through `fetch`, since an EventSource could not send an API key. */
async function* serverSentEvents(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const blocks = (unread + chunk.value).split("\n\n");
    unread = blocks.pop();
    for (const block of blocks) {
      const event = Object.fromEntries(block.split("\n").map((line) => line.split(/: (.*)/s)));
      if (event.data) yield event;
    }
  }
}

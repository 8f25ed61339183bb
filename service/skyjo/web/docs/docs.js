// Lays out /openapi.json: every call with its fields on the left, and a form to try it on the right.
/** @import {Api, Call} from "./types.js" */
import { CallForm } from "./call-form.js";
import { el, messageOf, pageElement, prose, serverUrl } from "./dom.js";
import { Reference } from "./reference.js";

const main = pageElement("main");

/**
 * @param {Api} api
 * @returns {Call[]}
 */
function callsOf(api) {
  return Object.entries(api.paths).flatMap(([path, verbs]) =>
    Object.entries(verbs).map(([verb, operation]) => {
      const { content } = operation.responses[200];
      const isStream = "text/event-stream" in content;
      const answer = isStream
        ? content["text/event-stream"].schema.properties.data.contentSchema.anyOf[0]
        : content["application/json"].schema;
      return { ...operation, path, verb: verb.toUpperCase(), isStream, answer };
    }),
  );
}

/** @param {{verb: string, isStream?: boolean}} call */
function badge({ verb, isStream }) {
  return el(`span.verb.${isStream ? "stream" : verb.toLowerCase()}`, {}, isStream ? "SSE" : verb);
}

/** @param {Api} api */
function introduction({ info }) {
  return el(
    "section.introduction",
    {},
    el("h1", {}, info.title, el("small", {}, info.version)),
    prose(info.description),
    el(
      "p.hint",
      {},
      "Start with ",
      el("a", { href: "#CreateGame" }, "CreateGame"),
      ": its game is then filled in everywhere, and its tokens are offered at the top. This page is drawn from ",
      el("a", { href: serverUrl("/openapi.json") }, "openapi.json"),
      ".",
    ),
  );
}

/**
 * @param {Call} call
 * @param {Reference} reference
 */
function callSection(call, reference) {
  const parameters = (call.parameters ?? []).map((it) => reference.field(it.name, it.schema, it.description));
  const body = call.requestBody?.content["application/json"].schema;
  const inUrl = call.security?.find((way) => way.accessToken) && reference.api.components.securitySchemes.accessToken;
  if (inUrl) parameters.push(reference.field(inUrl.name, { type: "string" }, inUrl.description));
  const description = el(
    "div",
    {},
    el("h2", {}, el("a", { href: `#${call.operationId}` }, call.operationId)),
    el("p.route", {}, badge({ verb: call.verb }), el("code", {}, call.path)),
    prose(call.summary),
    parameters.length > 0 && [el("h3", {}, "Parameters"), el("div.fields", {}, parameters)],
    body && [el("h3", {}, "Body"), reference.fields(body)],
    el("h3", {}, call.isStream ? "Each message" : "Answer"),
    el("div.note", {}, prose(reference.resolve(call.answer).description)),
    reference.fields(call.answer),
    call.isStream && el("div.note", {}, prose(call.responses[200].description)),
  );
  return el("section.call", { id: call.operationId }, description, new CallForm(call, reference).form);
}

/**
 * @param {Api} api
 * @param {Reference} reference
 */
function errorsSection({ components }, reference) {
  const codes = Object.entries(components.responses).map(([name, { description }]) =>
    el("div.field.code", {}, el("strong", {}, name.replace("Error", "")), prose(description)),
  );
  const { Error: body, ErrorStatus: status } = components.schemas;
  return el(
    "section.call",
    { id: "Errors" },
    el(
      "div",
      {},
      el("h2", {}, "Errors"),
      prose(body.description),
      el("h3", {}, "Inside “error”"),
      reference.fields(status),
    ),
    el("div", {}, el("h3", {}, "Reasons, by code"), el("div.fields", {}, codes)),
  );
}

try {
  /** @type {Api} */
  const api = await (await fetch(serverUrl("/openapi.json"))).json();
  const reference = new Reference(api);
  const calls = callsOf(api);
  main.append(introduction(api), ...calls.map((call) => callSection(call, reference)), errorsSection(api, reference));
  const links = calls.map((call) => el("a", { href: `#${call.operationId}` }, badge(call), call.operationId));
  pageElement("nav").append(...links, el("a", { href: "#Errors" }, el("span.verb", {}, "4xx"), "Errors"));
  document.getElementById(location.hash.slice(1))?.scrollIntoView();
} catch (error) {
  main.append(el("p.bad", {}, `/openapi.json could not be read: ${messageOf(error)}`));
}

// How a call becomes an HTTP request, and a record of the last call of each kind for the request panel.
/** @import {Answers} from "./types.js" */

/** @typedef {keyof Answers} Rpc */
/** @typedef {{gameId: string} & Record<string, unknown>} Fields */
/** @typedef {{token?: string, apiKey?: string}} Credential */

/**
 * A call as the panel shows it. It records whether an API key was sent, but never the key.
 * @typedef {{rpc: Rpc, fields: Fields, token?: string, hasKey: boolean, status?: number, answer?: unknown}} Call
 */

/** The server's address, with the path prefix that a proxy may have given it. It ends in a slash. */
export const SERVER = new URL("../../..", import.meta.url).href;

/** The longest clock that the API allows. As a game's `startTimeout` it means "no hurry", and no countdown is shown. */
export const LONGEST_CLOCK = "604800s";

/** @type {Record<Rpc, ["GET" | "POST", string]>} */
const ROUTES = {
  CreateGame: ["POST", "/v1/games"],
  GetGame: ["GET", "/v1/games/{id}"],
  MakeMove: ["POST", "/v1/games/{id}/moves"],
  WatchGame: ["GET", "/v1/games/{id}:watch"],
  ListEvents: ["GET", "/v1/games/{id}/events"],
  SuggestMove: ["GET", "/v1/games/{id}:suggestMove"],
  LeaveGame: ["POST", "/v1/games/{id}:leave"],
  SetAway: ["POST", "/v1/games/{id}:setAway"],
  SetPaused: ["POST", "/v1/games/{id}:setPaused"],
  AbortGame: ["POST", "/v1/games/{id}:abort"],
  IssueToken: ["POST", "/v1/games/{id}:issueToken"],
  GetRecord: ["GET", "/v1/games/{id}/record"],
};

/**
 * The method, URL and body that carry a call.
 * @param {Rpc} rpc
 * @param {Fields} fields
 */
export function httpRequest(rpc, fields) {
  const [method, route] = ROUTES[rpc];
  const { gameId, ...rest } = fields;
  const url = new URL(`.${route.replace("{id}", encodeURIComponent(gameId))}`, SERVER);
  if (method === "POST") return { method, url: url.href, body: JSON.stringify(route.includes("{id}") ? rest : fields) };
  for (const [name, value] of Object.entries(rest)) if (value !== undefined) url.searchParams.set(name, String(value));
  return { method, url: url.href };
}

/**
 * The last call of each kind that the request panel may show.
 * @type {Map<Rpc, Call>}
 */
export const lastCalls = new Map();
/** Emits "sent" and "answered", each with the call as its detail. */
export const callEvents = new EventTarget();

/**
 * Records a call for the request panel.
 * @param {Rpc} rpc
 * @param {Fields} fields
 * @param {Credential} credential
 * @returns {(status: number, answer: unknown) => void} Notes the answer.
 */
export function noteCall(rpc, fields, { token, apiKey }) {
  /** @type {Call} */
  const call = { rpc, fields, token, hasKey: apiKey !== undefined };
  lastCalls.set(rpc, call);
  callEvents.dispatchEvent(new CustomEvent("sent", { detail: call }));
  return (status, answer) => {
    Object.assign(call, { status, answer });
    callEvents.dispatchEvent(new CustomEvent("answered", { detail: call }));
  };
}

// The parts of /openapi.json and of the API's answers that the page reads.

/**
 * @typedef {object} Schema
 * @property {string} [$ref]
 * @property {string} [type]
 * @property {string} [format]
 * @property {string} [description]
 * @property {string[]} [enum]
 * @property {unknown[]} [examples]
 * @property {Record<string, Schema>} [properties]
 * @property {Schema} [additionalProperties]
 * @property {Schema} [items]
 * @property {Schema[]} [oneOf]
 */

/**
 * @typedef {{name: string, in: "path" | "query" | "header", required?: boolean, description?: string,
 *   schema: Schema}} Parameter
 * @typedef {{"application/json": {schema: Schema, example?: unknown}}} JsonContent
 * @typedef {{"text/event-stream": {schema: {properties: {data: {contentSchema: {anyOf: Schema[]}}}}}}} StreamContent
 */

/**
 * @typedef {object} Operation
 * @property {string} operationId
 * @property {string} summary
 * @property {Parameter[]} [parameters]
 * @property {{content: JsonContent}} [requestBody]
 * @property {Record<string, string[]>[]} [security]
 * @property {{200: {description: string, content: JsonContent | StreamContent}}} responses
 */

/**
 * @typedef {object} Api
 * @property {{title: string, version: string, description: string}} info
 * @property {Record<string, Record<string, Operation>>} paths By path, then by verb.
 * @property {{schemas: Record<string, Schema>, responses: Record<string, {description: string}>,
 *   securitySchemes: {accessToken: {name: string, description: string}}}} components
 */

/**
 * An operation with its route, and the schema of its answer or of each message of its stream.
 * @typedef {Operation & {path: string, verb: string, isStream: boolean, answer: Schema}} Call
 */

/**
 * @typedef {{game: {gameId: string}, seatTokens: Record<string, string>, spectatorToken: string}} CreatedGame
 * @typedef {{error: {details: {reason?: string}[]}}} ErrorBody
 */

export {};

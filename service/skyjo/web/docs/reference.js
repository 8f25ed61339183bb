// The fields of a message, as a tree that opens on demand.
/** @import {Api, Schema} from "./types.js" */
import { el, prose } from "./dom.js";

export class Reference {
  /** @param {Api} api */
  constructor(api) {
    this.api = api;
  }

  /**
   * Follows a `$ref`, which always names one of `components.schemas`.
   * @param {Schema} part
   */
  resolve(part) {
    if (!part.$ref) return part;
    return this.api.components.schemas[typeName(part)];
  }

  /**
   * @param {Schema} schema
   * @returns {HTMLElement}
   */
  fields(schema) {
    const { properties = {}, oneOf } = this.resolve(schema);
    const rows = oneOf
      ? oneOf.map((choice) => this.field("", choice))
      : Object.entries(properties).map(([name, field]) => this.field(name, field));
    return el("div.fields", {}, rows.length ? rows : el("p.quiet", {}, "No fields."));
  }

  /**
   * @param {string} name
   * @param {Schema} schema
   * @param {string} [description]
   */
  field(name, schema, description = schema.description) {
    const head = [name && el("code.name", {}, name), el("span.type", {}, typeName(schema))];
    const inner = schema.items ?? schema;
    const note = el("div.note", {}, prose(description));
    if (!inner.$ref && !inner.oneOf) return el("div.field", {}, el("div.head", {}, head), note);
    const details = el("details.field", {}, el("summary", {}, el("div.head", {}, head), note));
    details.addEventListener("toggle", () => details.append(this.inside(this.resolve(inner))), { once: true });
    return details;
  }

  /** @param {Schema} schema */
  inside(schema) {
    const unexplained = schema.enum?.filter(
      (name) => !name.endsWith("_UNSPECIFIED") && !schema.description?.includes(name),
    );
    const values = prose(unexplained?.map((name) => `- \`${name}\``).join("\n"));
    return el(
      "div.inside",
      {},
      el("div.note", {}, prose(schema.description), values),
      !schema.enum && this.fields(schema),
    );
  }
}

/**
 * @param {Schema} schema
 * @returns {string}
 */
function typeName(schema) {
  if (schema.$ref) return schema.$ref.slice(schema.$ref.lastIndexOf("/") + 1);
  if (schema.items) return `list of ${typeName(schema.items)}`;
  if (schema.additionalProperties) return `map of ${typeName(schema.additionalProperties)}`;
  if (schema.oneOf) return schema.oneOf.map(typeName).join(" or ");
  if (schema.examples) return `${schema.type}, such as ${JSON.stringify(schema.examples[0])}`;
  return schema.format ?? schema.type ?? "";
}

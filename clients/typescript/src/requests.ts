/** Checks what a caller passes. Plain JavaScript has no compiler to do it, and protobuf drops what it does not know. */
import { create, fromBinary, fromJson, toBinary } from "@bufbuild/protobuf";
import type { DescField, DescMessage, DescOneof, Message, MessageInitShape, MessageShape } from "@bufbuild/protobuf";
import { DurationSchema } from "@bufbuild/protobuf/wkt";
import { invalidField, messageOf, SkyjoError } from "./errors.js";

type Fields = Record<string, unknown>;

// A program may keep these in one object, and pass it to calls that need only one of them.
const ADDRESS = ["gameId", "playerId"];
// Here they would look like a filter, and the caller would take everyone's entries for one player's.
const UNFILTERED = ["ListResultsRequest", "ListTurnsRequest", "WatchTurnsRequest"];

/** A copy, so that every attempt sends the same, whatever the user does with the original meanwhile. */
export function checkedCopy<I extends DescMessage>(schema: I, fields: MessageInitShape<I>): MessageShape<I> {
  try {
    return fromBinary(schema, toBinary<DescMessage>(schema, readMessage(schema, fields, "")));
  } catch (error) {
    if (error instanceof SkyjoError) throw error;
    throw invalidField("request", `The request is not a valid ${schema.name}: ${messageOf(error)}`);
  }
}

/** Other names pass, since an object of options may be shared with other code. */
export function refuseMisspelt(options: object, names: string[]): void {
  for (const key of Object.keys(options)) {
    const meant = names.find((name) => name !== key && isAlike(name, key));
    if (meant) throw invalidField(key, `${key} is not an option. Write ${meant}.`);
  }
}

function readMessage(schema: DescMessage, value: unknown, path: string): Message {
  if (schema.typeName === DurationSchema.typeName && !isObject(value)) return readDuration(value, path);
  if (!isObject(value)) throw refusal(path || "request", `must be an object with the fields of ${schema.name}.`);
  const prefix = path && `${path}.`;
  // A message of another type, such as a Player given as a Seat, has more fields and no misspelt ones.
  const isOwnType = (value.$typeName ?? schema.typeName) === schema.typeName;
  if (isOwnType) refuseUnknown(schema, value, prefix);
  const fields: Fields = {};
  for (const member of schema.members) {
    const name = member.localName;
    if (value[name] == null) continue;
    fields[name] =
      member.kind === "oneof"
        ? readOneof(member, value[name], prefix + name)
        : readField(member, value[name], prefix + name);
  }
  const message = create(schema, fields);
  // Fields of a newer server's message go back to it.
  if (isOwnType && value.$unknown) message.$unknown = value.$unknown as Message["$unknown"];
  return message;
}

function refuseUnknown(schema: DescMessage, fields: Fields, prefix: string): void {
  const names = schema.members.map((member) => member.localName);
  const allowed = [...names, "$typeName", "$unknown", ...(prefix || UNFILTERED.includes(schema.name) ? [] : ADDRESS)];
  for (const [key, value] of Object.entries(fields)) {
    if (value === undefined || allowed.includes(key)) continue;
    const meant = schema.fields.find((field) => isAlike(field.localName, key));
    let advice = names.length ? `It has ${names.join(", ")}.` : "It has none.";
    if (meant?.oneof) advice = `Write ${meant.oneof.localName}: { case: "${meant.localName}", value }.`;
    else if (meant) advice = `Write ${meant.localName}.`;
    throw refusal(prefix + key, `is not a field of ${schema.name}. ${advice}`);
  }
}

function readField(field: DescField, value: unknown, path: string): unknown {
  const schema = field.message;
  if (!schema || field.fieldKind === "map") return value;
  if (field.fieldKind === "message") return readMessage(schema, value, path);
  if (!Array.isArray(value)) throw refusal(path, "must be an array.");
  return value.map((item, index) => readMessage(schema, item, `${path}[${String(index)}]`));
}

function readOneof(oneof: DescOneof, choice: unknown, path: string): unknown {
  const names = oneof.fields.map((field) => field.localName).join(", ");
  const shape = `{ case, value }, where case is one of ${names}`;
  if (!isObject(choice)) throw refusal(path, `must be ${shape}.`);
  const stray = Object.keys(choice).find((key) => key !== "case" && key !== "value");
  if (stray) throw refusal(`${path}.${stray}`, `is not a field. Write ${shape}.`);
  if (choice.case == null) return undefined;
  const field = oneof.fields.find((each) => each.localName === choice.case);
  if (!field) throw refusal(`${path}.case`, `is ${JSON.stringify(choice.case)}, and must be one of ${names}.`);
  const value = field.message ? (choice.value ?? {}) : choice.value;
  return { case: choice.case, value: readField(field, value, `${path}.value`) };
}

function readDuration(value: unknown, path: string): Message {
  if (typeof value === "string" && /^-?\d+(\.\d{1,9})?s$/.test(value)) return fromJson(DurationSchema, value);
  throw refusal(path, 'must be a duration, such as "30s", "0.5s" or { seconds: 30n }.');
}

function isObject(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function isAlike(name: string, key: string): boolean {
  return name.toLowerCase() === key.replace(/[_-]/g, "").toLowerCase();
}

function refusal(path: string, problem: string): SkyjoError {
  return invalidField(path, `${path} ${problem}`);
}

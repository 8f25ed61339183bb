/** Makes the calls of the shared tests with this client, in Node or in a page, as tests/clients/bridge.py describes. */
import { createRegistry, fromBinary, isMessage, toBinary } from "@bufbuild/protobuf";
import { base64Decode, base64Encode } from "@bufbuild/protobuf/wire";
import type { Client, ClientOptions } from "../src/browser.js";
import { file_skyjo_v1_game, file_skyjo_v1_game_service, SkyjoError } from "../src/shared.js";

type Connect = (address: string, options: ClientOptions) => Client;
type Methods = Record<string, (...values: unknown[]) => unknown>;

interface Command {
  id: number;
  target: number;
  method: string;
  values: unknown[];
  options?: object;
}

const registry = createRegistry(file_skyjo_v1_game, file_skyjo_v1_game_service);

function schemaOf(type: string) {
  const schema = registry.getMessage(type);
  if (!schema) throw new Error(`There is no message ${type}.`);
  return schema;
}

function failure(error: unknown): object {
  if (!(error instanceof SkyjoError)) return (error as Error).name === "AbortError" ? {} : { thrown: String(error) };
  const { status, message, reason, metadata, retryAfterMs } = error;
  return { refused: { status, message, reason, metadata, retryAfterMs } };
}

export async function obey(testUrl: string, connect: Connect): Promise<never> {
  const objects: unknown[] = [{ connect }];

  function answer(id: number, outcome: object): void {
    void fetch(testUrl, { method: "POST", body: JSON.stringify({ id, ...outcome }) });
  }

  function decode(_: string, value: { type?: string; bytes?: string; listener?: number } | null): unknown {
    const { type, bytes = "", listener } = value ?? {};
    if (type) return fromBinary(schemaOf(type), base64Decode(bytes));
    if (!listener) return value ?? undefined;
    return (error?: SkyjoError) => {
      answer(listener, error ? failure(error) : {});
    };
  }

  function encode(value: unknown): unknown {
    if (value === undefined) return null;
    if (isMessage(value))
      return { type: value.$typeName, bytes: base64Encode(toBinary(schemaOf(value.$typeName), value)) };
    if (Object.hasOwn(value as object, "done")) return encode((value as IteratorResult<unknown, undefined>).value);
    return { object: objects.push(value) - 1 };
  }

  async function run({ target, method, values, options }: Command): Promise<unknown> {
    const object = objects[target] as Methods;
    if (!object[method]) throw new Error(`There is no method ${method}.`);
    if (!options) return await object[method](...values);
    if (!/^(watch|turns)/.test(method)) return await object[method](...values, options);
    const controller = new AbortController();
    const watch = object[method](...values, { ...options, signal: controller.signal }) as object;
    return Object.assign(watch, { cancel: controller.abort.bind(controller) });
  }

  for (;;) {
    const command = JSON.parse(await (await fetch(`${testUrl}/command`)).text(), decode) as Command;
    void run(command)
      .then((value) => ({ value: encode(value) }))
      .catch(failure)
      .then((outcome) => {
        answer(command.id, outcome);
      });
  }
}

/** Does what tests/clients/javascript.py asks of a client, in Node or in a page. Messages travel as protobuf. */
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
}

const registry = createRegistry(file_skyjo_v1_game, file_skyjo_v1_game_service);

function schemaOf(type: string) {
  const schema = registry.getMessage(type);
  if (!schema) throw new Error(`There is no message ${type}.`);
  return schema;
}

export async function obey(testUrl: string, connect: Connect): Promise<never> {
  const objects: unknown[] = [{ connect, newController: () => new AbortController() }];

  function decode(_: string, value: { type?: string; bytes?: string; signalOf?: number } | null): unknown {
    if (value?.type) return fromBinary(schemaOf(value.type), base64Decode(value.bytes ?? ""));
    if (value?.signalOf) return (objects[value.signalOf] as AbortController).signal;
    return value ?? undefined;
  }

  function encode(value: unknown): unknown {
    if (value === undefined) return null;
    if (isMessage(value))
      return { type: value.$typeName, bytes: base64Encode(toBinary(schemaOf(value.$typeName), value)) };
    if (Object.hasOwn(value as object, "done")) return encode((value as IteratorResult<unknown, undefined>).value);
    return { object: objects.push(value) - 1 };
  }

  async function run({ target, method, values }: Command): Promise<object> {
    try {
      const object = objects[target] as Methods;
      if (!object[method]) throw new Error(`There is no method ${method}.`);
      return { value: encode(await object[method](...values)) };
    } catch (error) {
      if (!(error instanceof SkyjoError)) return { thrown: (error as Error).name, message: String(error) };
      const { status, message, reason, metadata, retryAfterMs } = error;
      return { refused: { status, message, reason, metadata, retryAfterMs } };
    }
  }

  for (;;) {
    const command = JSON.parse(await (await fetch(`${testUrl}/command`)).text(), decode) as Command;
    void run(command).then((answer) =>
      fetch(`${testUrl}/${String(command.id)}`, { method: "POST", body: JSON.stringify(answer) }),
    );
  }
}

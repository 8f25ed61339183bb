/** What a real server cannot show, or only slowly: a session's messages, ids and timers. test_typescript.py runs this. */
import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { setImmediate as settle } from "node:timers/promises";
import { create, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { Caller } from "../src/caller.js";
import { Client } from "../src/client.js";
import type { OpenSessionRequest, ReplySchema } from "../src/gen/skyjo/v1/session_service_pb.js";
import { OpenSessionRequestSchema, OpenSessionResponseSchema } from "../src/gen/skyjo/v1/session_service_pb.js";
import { sessionTransport } from "../src/session-transport.js";
import { type Link, nextId } from "../src/session.js";
import { readOptions, type Transport } from "../src/transport.js";

type Reply = MessageInitShape<typeof ReplySchema>;

interface Peer {
  requests: OpenSessionRequest[];
  signal: AbortSignal;
  answer(...replies: Reply[]): Promise<void>;
}

/** A client on a clock that only `pass` moves. `peer(n)` is the server's end of its nth session. */
function setUp(context: TestContext) {
  let now = 0;
  context.mock.timers.enable({ apis: ["setTimeout"] });
  context.mock.method(performance, "now", () => now);
  const peers: Peer[] = [];
  const link: Link = {
    async carry(source, receive, signal) {
      const requests: OpenSessionRequest[] = [];
      async function answer(...replies: Reply[]) {
        receive(create(OpenSessionResponseSchema, { replies }));
        await settle();
      }
      peers.push({ requests, signal, answer });
      for await (const request of source) requests.push(request);
    },
  };
  const notices: string[] = [];
  const settings = readOptions({
    session: true,
    onReconnecting: (error) => notices.push(error.status),
    onReconnected: () => notices.push("back"),
  });
  const client = new Client(new Caller(sessionTransport({} as Transport, link, settings), settings));
  async function pass(seconds: number) {
    await settle();
    for (let second = 0; second < seconds; second++) {
      now += 1000;
      context.mock.timers.tick(1000);
      await settle();
    }
  }
  return { client, notices, pass, peer: (index: number) => peers[index] ?? assert.fail("There is no such session.") };
}

function calls({ requests }: Peer) {
  return requests.flatMap((request) => request.calls);
}

function view(id: number, version: number): Reply {
  return { id, answer: { case: "getGame", value: { game: { version } } } };
}

function update(id: number, version: number): Reply {
  return { id, answer: { case: "watchGame", value: { game: { version } } } };
}

await test("calls that are ready together share messages of up to 64 KiB, with no wait", async (context) => {
  const { client, peer } = setUp(context);
  for (const lengths of [[1], [1, 1, 1], [30_000, 30_000, 30_000, 1], [65_522, 1]]) {
    for (const length of lengths) void client.getGame({ gameId: "x".repeat(length) });
    await settle();
  }
  const { requests } = peer(0);
  const counts = requests.map((request) => request.calls.length);
  assert.deepEqual(counts, [1, 3, 2, 2, 1, 1]);
  assert.equal(Math.max(...requests.map((request) => toBinary(OpenSessionRequestSchema, request).length)), 65_536);
  await assert.rejects(client.getGame({ gameId: "x".repeat(65_523) }), { reason: "REQUEST_TOO_LARGE" });
});

await test("a call that is aborted before it is sent is never sent", async (context) => {
  const { client, peer } = setUp(context);
  void client.getGame({ gameId: "first" });
  await settle();
  const controller = new AbortController();
  const move = client.makeMove({}, { signal: controller.signal });
  controller.abort();
  await assert.rejects(move, { name: "AbortError" });
  await settle();
  assert.equal(calls(peer(0)).length, 1);
});

await test("ids wrap within int32, past those in use", () => {
  assert.equal(nextId(2 ** 31 - 2, new Set()), 2 ** 31 - 1);
  assert.equal(nextId(2 ** 31 - 2, new Set([2 ** 31 - 1, 0, 1])), 2);
});

await test("a watch that is not read is cancelled, and resumed with no notice", async (context) => {
  const { client, notices, peer } = setUp(context);
  const watch = client.watchGame({});
  void watch.next();
  await peer(0).answer(update(1, 1));
  await peer(0).answer(...Array.from({ length: 100 }, (_, index) => update(1, 2 + index)));
  for (let version = 2; version <= 33; version++) assert.equal((await watch.next()).value?.game?.version, version);
  const coming = watch.next();
  await settle();
  const sent = calls(peer(0)).map(({ id, request }) => [
    id,
    request.case === "watchGame" ? request.value.afterVersion : request.case,
  ]);
  assert.deepEqual(sent, [
    [1, undefined],
    [1, "cancel"],
    [2, 33],
  ]);
  await peer(0).answer(update(1, 102), { id: 1, answer: { case: "end", value: { code: 1 } } }, update(2, 34));
  assert.equal((await coming).value?.game?.version, 34);
  assert.deepEqual(notices, []);
});

await test("a watch stays in a session while heartbeats come, and leaves it when they stop", async (context) => {
  const { client, notices, pass, peer } = setUp(context);
  const watch = client.watchGame({});
  void watch.next();
  await peer(0).answer(update(1, 1));
  const coming = watch.next();
  for (let beat = 0; beat < 6; beat++) {
    await pass(24);
    await peer(0).answer();
  }
  assert.equal(notices.length, 0);
  await pass(26);
  await peer(1).answer(update(1, 2));
  assert.equal((await coming).value?.game?.version, 2);
  assert.deepEqual([notices, peer(0).signal.aborted], [["UNAVAILABLE", "back"], true]);
});

await test("a call that is late is sent again in the same session if that still speaks", async (context) => {
  const { client, pass, peer } = setUp(context);
  const coming = client.getGame({});
  await pass(5);
  await peer(0).answer();
  await pass(6);
  await peer(0).answer(view(1, 1), view(2, 2));
  assert.equal((await coming).game?.version, 2);
});

await test("a watch keeps a session that speaks between a call's timeout and its retry", async (context) => {
  const { client, notices, pass, peer } = setUp(context);
  const watch = client.watchGame({});
  void watch.next();
  await peer(0).answer(update(1, 1));
  void watch.next();
  void client.getGame({});
  await pass(10); // as in a program that was held up, whose timers fire before it reads
  await peer(0).answer(view(2, 1));
  await pass(1);
  assert.deepEqual([notices, calls(peer(0)).length], [[], 3]);
  await pass(11);
  assert.deepEqual([notices, calls(peer(1))[0]?.request.case], [["UNAVAILABLE"], "getGame"]);
});

await test("a session without calls is left if it has gone silent, and ended after a minute", async (context) => {
  const { client, pass, peer } = setUp(context);
  for (const index of [0, 1]) {
    await pass(26);
    void client.getGame({});
    await peer(index).answer(view(1, 1));
  }
  assert.ok(peer(0).signal.aborted);
  for (let beat = 0; beat < 4; beat++) {
    assert.ok(!peer(1).signal.aborted);
    await pass(15);
    await peer(1).answer();
  }
  assert.ok(peer(1).signal.aborted);
});

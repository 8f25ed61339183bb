/** The option `session`. */
import type { DescMessage, DescMethod, Message, MessageShape } from "@bufbuild/protobuf";
import { goneSilent, SkyjoError } from "./errors.js";
import { GameService } from "./gen/skyjo/v1/game_service_pb.js";
import type { Call } from "./gen/skyjo/v1/session_service_pb.js";
import type { Inbox } from "./inbox.js";
import { type Link, Session } from "./session.js";
import type { Settings, Transport } from "./transport.js";

// Each has a field of its name in `Call`.
const CARRIED: DescMethod[] = [GameService.method.getGame, GameService.method.makeMove, GameService.method.watchGame];

/** Makes the attempts of moves, reads and game watches in one session, and leaves all others to `plain`. */
export function sessionTransport(plain: Transport, link: Link, settings: Settings): Transport {
  let session: Session | undefined;

  function start<O extends DescMessage>(method: DescMethod & { output: O }, value: Message, signal: AbortSignal) {
    if (!session?.isUsable) {
      session?.end(goneSilent());
      session = new Session(link, settings);
    }
    return session.start({ case: method.localName, value } as Call["request"], signal) as Inbox<MessageShape<O>>;
  }

  return {
    ...plain,

    async unary(method, request, signal) {
      if (!CARRIED.includes(method)) return plain.unary(method, request, signal);
      const inbox = start(method, request, signal);
      if (await inbox.hasMore()) return inbox.take();
      throw new SkyjoError("INTERNAL", `The answer is not a ${method.output.name}. Is this a Skyjo server?`);
    },

    async stream(method, request, signal) {
      if (!CARRIED.includes(method)) return plain.stream(method, request, signal);
      const inbox = start(method, request, signal);
      await inbox.hasMore(); // a watch's first message comes at once, and is the only sign that it is open
      return inbox;
    },

    close() {
      session?.end();
      plain.close?.();
    },
  };
}

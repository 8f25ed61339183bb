import type {
  DescMessage,
  DescMethodServerStreaming,
  MessageInitShape as Fields,
  MessageShape,
} from "@bufbuild/protobuf";
import { timestampMs } from "@bufbuild/protobuf/wkt";
import type { Caller, CallOptions } from "./caller.js";
import type { GameView } from "./gen/skyjo/v1/game_pb.js";
import type * as api from "./gen/skyjo/v1/game_service_pb.js";
import { GameService } from "./gen/skyjo/v1/game_service_pb.js";
import { SeatHandle } from "./seat.js";

const rpc = GameService.method;

/** Calls the server with one credential. `connect` makes one. */
export class Client {
  readonly #caller: Caller;

  constructor(caller: Caller) {
    this.#caller = caller;
  }

  /** Deals a new game. Without a `gameId`, one is made up. `duplicate` is also true after the client's own retry. */
  createGame(
    request: Fields<typeof api.CreateGameRequestSchema>,
    options?: CallOptions,
  ): Promise<api.CreateGameResponse> {
    return this.#caller.call(rpc.createGame, { ...request, gameId: request.gameId || newId() }, options);
  }

  /** Returns the table as one player, or the public, sees it, or saw it at `atVersion`. */
  getGame(request: Fields<typeof api.GetGameRequestSchema>, options?: CallOptions): Promise<api.GetGameResponse> {
    return this.#caller.call(rpc.getGame, request, options);
  }

  /** Makes one move, at most once. Without a `requestId`, one is made up. */
  makeMove(request: Fields<typeof api.MakeMoveRequestSchema>, options?: CallOptions): Promise<api.MakeMoveResponse> {
    return this.#caller.call(rpc.makeMove, { ...request, requestId: request.requestId || newId() }, options);
  }

  /** Returns a page of a game's history, oldest first. */
  listEvents(
    request: Fields<typeof api.ListEventsRequestSchema>,
    options?: CallOptions,
  ): Promise<api.ListEventsResponse> {
    return this.#caller.call(rpc.listEvents, request, options);
  }

  /** Returns the move that a bot would make in a player's place, or would have made at `atVersion`. */
  suggestMove(
    request: Fields<typeof api.SuggestMoveRequestSchema>,
    options?: CallOptions,
  ): Promise<api.SuggestMoveResponse> {
    return this.#caller.call(rpc.suggestMove, request, options);
  }

  /** Gives up a seat for good. With `remove`, the host takes out a player who did not choose to go. */
  leaveGame(request: Fields<typeof api.LeaveGameRequestSchema>, options?: CallOptions): Promise<api.LeaveGameResponse> {
    return this.#caller.call(rpc.leaveGame, request, options);
  }

  /** Lets a bot stand in for a player, or takes the seat back from it. */
  setAway(request: Fields<typeof api.SetAwayRequestSchema>, options?: CallOptions): Promise<api.SetAwayResponse> {
    return this.#caller.call(rpc.setAway, request, options);
  }

  /** Pauses a game, or lets it go on. */
  setPaused(request: Fields<typeof api.SetPausedRequestSchema>, options?: CallOptions): Promise<api.SetPausedResponse> {
    return this.#caller.call(rpc.setPaused, request, options);
  }

  /** Adds time to a player's bank, at most once. Without a `requestId`, one is made up. */
  addTime(request: Fields<typeof api.AddTimeRequestSchema>, options?: CallOptions): Promise<api.AddTimeResponse> {
    return this.#caller.call(rpc.addTime, { ...request, requestId: request.requestId || newId() }, options);
  }

  /** Ends a game with no winner. */
  abortGame(request: Fields<typeof api.AbortGameRequestSchema>, options?: CallOptions): Promise<api.AbortGameResponse> {
    return this.#caller.call(rpc.abortGame, request, options);
  }

  /** Removes a game and its history. */
  deleteGame(
    request: Fields<typeof api.DeleteGameRequestSchema>,
    options?: CallOptions,
  ): Promise<api.DeleteGameResponse> {
    return this.#caller.call(rpc.deleteGame, request, options);
  }

  /** Returns a page of the games in progress, or of a person's. `includeEnded` adds theirs that are over or left. */
  listGames(
    request: Fields<typeof api.ListGamesRequestSchema> = {},
    options?: CallOptions,
  ): Promise<api.ListGamesResponse> {
    return this.#caller.call(rpc.listGames, request, options);
  }

  /** Returns a seat's token, or the spectators'. `rotate` replaces it, and is not sent again after a lost reply. */
  issueToken(
    request: Fields<typeof api.IssueTokenRequestSchema>,
    options?: CallOptions,
  ): Promise<api.IssueTokenResponse> {
    return this.#caller.call(rpc.issueToken, request, options, !request.rotate);
  }

  /** Returns all that is needed to replay and check a game that is over. */
  getRecord(request: Fields<typeof api.GetRecordRequestSchema>, options?: CallOptions): Promise<api.GetRecordResponse> {
    return this.#caller.call(rpc.getRecord, request, options);
  }

  /** Returns a page of what `watchResults` gives after the same cursor, and does not wait for more. */
  listResults(
    request: Fields<typeof api.ListResultsRequestSchema> = {},
    options?: CallOptions,
  ): Promise<api.ListResultsResponse> {
    return this.#caller.call(rpc.listResults, request, options);
  }

  /** Returns a page of what `watchTurns` gives after the same cursor, and does not wait for more. */
  listTurns(
    request: Fields<typeof api.ListTurnsRequestSchema> = {},
    options?: CallOptions,
  ): Promise<api.ListTurnsResponse> {
    return this.#caller.call(rpc.listTurns, request, options);
  }

  /** Follows a game until it is over: from the present, or with every event after `afterVersion`. */
  async *watchGame(
    request: Fields<typeof api.WatchGameRequestSchema>,
    options?: CallOptions,
  ): AsyncGenerator<api.WatchGameResponse, void> {
    let lastVersion: number | undefined;
    let lastState: string | undefined;
    const position = () => ({ ...request, afterVersion: lastVersion ?? request.afterVersion });
    for await (const update of this.#caller.follow(rpc.watchGame, position, options)) {
      const version = update.game?.version ?? update.events.at(-1)?.version ?? 0;
      const state = JSON.stringify([version, clocks(update.game), update.presence?.connectedIds]);
      // A resumed stream starts with the current view, even if it is unchanged.
      if (state === lastState) continue;
      lastVersion = version;
      lastState = state;
      const isOver = update.game?.outcome !== undefined;
      yield update;
      if (isOver) return;
    }
  }

  /** Follows the end of every game, for ever: after `cursor`, or from the oldest result that is kept. */
  watchResults(
    request: Fields<typeof api.WatchResultsRequestSchema> = {},
    options?: CallOptions,
  ): AsyncGenerator<api.WatchResultsResponse, void> {
    return this.#followFeed(rpc.watchResults, request, (message) => message.cursor, options);
  }

  /**
   * Follows whom the games with `notifyAfter` wait for: after `cursor`, or from the oldest turn that is kept.
   *
   * This is the host's feed, for notifications. To play a seat, use its handle's `turns`.
   */
  watchTurns(
    request: Fields<typeof api.WatchTurnsRequestSchema> = {},
    options?: CallOptions,
  ): AsyncGenerator<api.WatchTurnsResponse, void> {
    return this.#followFeed(rpc.watchTurns, request, (message) => message.turn?.cursor, options);
  }

  /** A handle to play one seat with. A seat token needs no `playerId`. */
  seat(gameId: string, playerId = ""): SeatHandle {
    return new SeatHandle(this, gameId, playerId);
  }

  /** Calls and watches that are under way throw CANCELLED. */
  close(): void {
    this.#caller.close();
  }

  async *#followFeed<I extends DescMessage, O extends DescMessage>(
    method: DescMethodServerStreaming<I, O>,
    request: Fields<I>,
    cursorOf: (message: MessageShape<O>) => string | undefined,
    options: CallOptions | undefined,
  ): AsyncGenerator<MessageShape<O>, void> {
    let position = { ...request };
    for await (const message of this.#caller.follow(method, () => position, options)) {
      position = { ...position, cursor: cursorOf(message) };
      yield message;
    }
  }
}

/** The deadlines, which an outage puts off within one version. */
function clocks(view: GameView | undefined): (number | undefined)[] {
  const times = view ? [view.deadline, ...view.players.flatMap((each) => [each.deadline, each.returnDeadline])] : [];
  return times.map((time) => time && timestampMs(time));
}

// Not crypto.randomUUID, which a page has only over HTTPS.
function newId(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

import type { MessageInitShape } from "@bufbuild/protobuf";
import type { CallOptions } from "./caller.js";
import type { Client } from "./client.js";
import { SkyjoError } from "./errors.js";
import type { BotLevel, GameView, MoveSchema } from "./gen/skyjo/v1/game_pb.js";
import type { MakeMoveResponse, SuggestMoveResponse, WatchGameResponse } from "./gen/skyjo/v1/game_service_pb.js";
import { refuseMisspelt } from "./requests.js";

/** One player of one game. A move is sent with the version of the last view that this handle returned. */
export class SeatHandle {
  readonly gameId: string;
  readonly playerId: string;
  readonly #client: Client;
  #seenVersion = 0;
  #newestVersion = 0;

  constructor(client: Client, gameId: string, playerId: string) {
    this.#client = client;
    this.gameId = gameId;
    this.playerId = playerId;
  }

  /** The table as it is now, or as it was at `atVersion`. A view of the past has no effect on `move` or `turns`. */
  async view(options: CallOptions & { atVersion?: number } = {}): Promise<GameView> {
    refuseMisspelt(options, ["atVersion"]);
    const { atVersion, signal } = options;
    const { game } = await this.#client.getGame({ ...this.#ids, atVersion }, { signal });
    return atVersion == null ? this.#markSeen(game) : required(game);
  }

  /** Makes a move, at most once. Give `seenVersion` if it was chosen from another view than the last. */
  async move(
    move: MessageInitShape<typeof MoveSchema>,
    options: CallOptions & { seenVersion?: number; requestId?: string } = {},
  ): Promise<MakeMoveResponse> {
    refuseMisspelt(options, ["seenVersion", "requestId"]);
    const { seenVersion = this.#seenVersion, requestId, signal } = options;
    const response = await this.#client.makeMove({ ...this.#ids, move, seenVersion, requestId }, { signal });
    this.#markSeen(response.game);
    return response;
  }

  /** The move that a bot would make here, or would have made at `atVersion`. */
  async suggest(options: CallOptions & { level?: BotLevel; atVersion?: number } = {}): Promise<SuggestMoveResponse> {
    refuseMisspelt(options, ["atVersion"]);
    const { level, atVersion, signal } = options;
    return this.#client.suggestMove({ ...this.#ids, level, atVersion }, { signal });
  }

  /** Lets a bot play the seat until `comeBack`. */
  async goAway(options?: CallOptions): Promise<GameView> {
    return this.#markSeen((await this.#client.setAway({ ...this.#ids, away: true }, options)).game);
  }

  /** Takes the seat back from the bot that stood in. */
  async comeBack(options?: CallOptions): Promise<GameView> {
    return this.#markSeen((await this.#client.setAway({ ...this.#ids, away: false }, options)).game);
  }

  /** Gives up the seat for good. */
  async leave(options?: CallOptions): Promise<GameView> {
    return this.#markSeen((await this.#client.leaveGame(this.#ids, options)).game);
  }

  /** Follows the game as this player. */
  async *watch(options: CallOptions & { afterVersion?: number } = {}): AsyncGenerator<WatchGameResponse, void> {
    refuseMisspelt(options, ["afterVersion"]);
    const { afterVersion, signal } = options;
    for await (const update of this.#client.watchGame({ ...this.#ids, afterVersion }, { signal })) {
      if (update.game) this.#markSeen(update.game);
      yield update;
    }
  }

  /**
   * Each view in which this player has a move to make, until the game is over.
   *
   * There is none in a pause or while the player is away. Afterwards, a move that is still due is offered again.
   */
  async *turns(options?: CallOptions): AsyncGenerator<GameView, void> {
    this.#newestVersion = 0; // a failover can take the game back to an earlier version
    let isOffered = false;
    for await (const update of this.#client.watchGame(this.#ids, options)) {
      const { game } = update;
      isOffered &&= keepsDecision(update);
      // An answer can overtake the watch, whose view then offers moves that are no longer possible.
      if (isOffered || !game?.legalMoves.length || game.version < this.#newestVersion) continue;
      isOffered = true;
      yield this.#markSeen(game);
    }
  }

  get #ids() {
    return { gameId: this.gameId, playerId: this.playerId };
  }

  #markSeen(game: GameView | undefined): GameView {
    const view = required(game);
    this.#seenVersion = view.version;
    this.#newestVersion = Math.max(this.#newestVersion, view.version);
    return view;
  }
}

function required(view: GameView | undefined): GameView {
  if (!view) throw new SkyjoError("INTERNAL", "The answer holds no game. Is this a Skyjo server?");
  return view;
}

/** Whether the viewer is still to move, and the only news is a clock, presence, or who else is away. */
function keepsDecision({ game, events }: WatchGameResponse): boolean {
  if (!game?.legalMoves.length) return false;
  return events.every(
    ({ kind, playerId }) =>
      kind.case === "timeAdded" ||
      ((kind.case === "playerAway" || kind.case === "playerReturned") && playerId !== game.viewerId),
  );
}

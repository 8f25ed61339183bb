import type { MessageInitShape } from "@bufbuild/protobuf";
import type { CallOptions } from "./caller.js";
import type { Client } from "./client.js";
import { SkyjoError } from "./errors.js";
import type { BotLevel, GameView, MoveSchema } from "./gen/skyjo/v1/game_pb.js";
import type { MakeMoveResponse, SuggestMoveResponse, WatchGameResponse } from "./gen/skyjo/v1/game_service_pb.js";

/** One player of one game. A move is sent with the version of the last view that this handle returned. */
export class SeatHandle {
  readonly gameId: string;
  readonly playerId: string;
  readonly #client: Client;
  #seenVersion = 0;
  #lastMoveVersion = 0;

  constructor(client: Client, gameId: string, playerId: string) {
    this.#client = client;
    this.gameId = gameId;
    this.playerId = playerId;
  }

  /** The table as it is now. */
  async view(options?: CallOptions): Promise<GameView> {
    return this.#markSeen((await this.#client.getGame(this.#ids, options)).game);
  }

  /** Makes a move, at most once. Give `seenVersion` if it was chosen from another view than the last. */
  async move(
    move: MessageInitShape<typeof MoveSchema>,
    {
      seenVersion = this.#seenVersion,
      requestId,
      signal,
    }: CallOptions & { seenVersion?: number; requestId?: string } = {},
  ): Promise<MakeMoveResponse> {
    const response = await this.#client.makeMove({ ...this.#ids, move, seenVersion, requestId }, { signal });
    // The move's own version: the view in a duplicate may be a later one.
    this.#lastMoveVersion = Math.max(this.#lastMoveVersion, response.events.at(-1)?.version ?? 0);
    this.#markSeen(response.game);
    return response;
  }

  /** The move that a bot would make here. */
  suggest({ level, signal }: CallOptions & { level?: BotLevel } = {}): Promise<SuggestMoveResponse> {
    return this.#client.suggestMove({ ...this.#ids, level }, { signal });
  }

  /** Gives up the seat for good. */
  async leave(options?: CallOptions): Promise<GameView> {
    return this.#markSeen((await this.#client.leaveGame(this.#ids, options)).game);
  }

  /** Follows the game as this player. */
  async *watch({ afterVersion, signal }: CallOptions & { afterVersion?: number } = {}): AsyncGenerator<
    WatchGameResponse,
    void
  > {
    for await (const update of this.#client.watchGame({ ...this.#ids, afterVersion }, { signal })) {
      if (update.game) this.#markSeen(update.game);
      yield update;
    }
  }

  /** Each view in which this player has a move to make, until the game is over. */
  async *turns(options?: CallOptions): AsyncGenerator<GameView, void> {
    for await (const { game } of this.#client.watchGame(this.#ids, options)) {
      // A view from before the seat's last move offers moves that are already made.
      if (game?.legalMoves.length && game.version >= this.#lastMoveVersion) yield this.#markSeen(game);
    }
  }

  get #ids() {
    return { gameId: this.gameId, playerId: this.playerId };
  }

  #markSeen(view: GameView | undefined): GameView {
    if (!view) throw new SkyjoError("INTERNAL", "The answer holds no game. Is this a Skyjo server?");
    this.#seenVersion = view.version;
    return view;
  }
}

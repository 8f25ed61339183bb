"""The calls of a player."""

from hashlib import blake2b

from skyjo.engine import BotLevel, Game, Leave, Play
from skyjo.engine.legality import require_person, require_turn
from skyjo.games.credentials import Caller, acting_seat
from skyjo.games.errors import Reason, Refusal, version_ahead
from skyjo.games.match import Entry
from skyjo.games.matches import MatchSnapshot
from skyjo.games.service import Service
from skyjo.games.text import draw_table
from skyjo.games.wire import requests
from skyjo.games.wire.updates import Answer
from skyjo.games.wire.values import move_message
from skyjo.games.wire.views import fill_view
from skyjo.v1 import game_service_pb2 as api


async def make_move(service: Service, caller: Caller, request: api.MakeMoveRequest) -> Answer:
    game_id, player_id = request.game_id, request.player_id
    requests.check_game_and_player(game_id, player_id, needs_player=caller.token is None)
    requests.check_length("request_id", request.request_id)
    requests.check_not_negative("seen_version", request.seen_version)
    move = requests.read_move(request.move)

    def decide(stored: MatchSnapshot) -> Play | None:
        seat = acting_seat(caller, stored.match, player_id)
        if stored.request_version is not None:
            return None
        _require_decision(stored.match.game, seat, request.seen_version)
        return Play(seat, move)

    key = await _request_key(service, caller, request) if request.request_id else None
    stored, entry = await service.matches.change(caller, game_id, decide, key)
    seat = acting_seat(caller, stored.match, player_id)
    is_duplicate = entry is None
    entry = entry or await _first_attempt(service, caller, stored, Play(seat, move))
    update = service.followers.bulletin_of(stored, entry).update_for(seat)
    if not (is_duplicate or request.include_text):
        return update
    response = api.MakeMoveResponse.FromString(update.SerializeToString())
    response.duplicate = is_duplicate
    if request.include_text:
        response.text.extend(draw_table(response.game))
    return response


async def _request_key(service: Service, caller: Caller, request: api.MakeMoveRequest) -> bytes:
    """Short whatever the id's length, and the same whether the host or the player sends it. It is stored."""
    if caller.token is not None:
        seat = caller.token.seat
    else:
        seat = acting_seat(caller, (await service.matches.load(caller, request.game_id)).match, request.player_id)
    return blake2b(f"{seat}:{request.request_id}".encode(), digest_size=10).digest()


def _require_decision(game: Game, seat: int, seen_version: int) -> None:
    if seen_version > game.version:
        raise version_ahead("seen_version", seen_version, game.version)
    require_person(game, seat)
    if 0 < seen_version < game.decision_version:
        require_turn(game, seat)
        raise Refusal(
            Reason.STALE_VERSION,
            f"The move was chosen at version {seen_version}, but what is to be decided now began at version"
            f" {game.decision_version}. Read the game again and choose anew.",
            version=str(game.version),
        )


async def _first_attempt(service: Service, caller: Caller, stored: MatchSnapshot, play: Play) -> Entry:
    version = stored.request_version
    assert version is not None
    (entry,) = await service.matches.history(caller, stored.match, version - 1, version)
    if entry.change != play:
        message = f"This request_id made another move, in version {version}. Give each move a new one."
        raise Refusal(Reason.REQUEST_ID_REUSED, message)
    return entry


async def suggest_move(service: Service, caller: Caller, request: api.SuggestMoveRequest) -> api.SuggestMoveResponse:
    requests.check_game_and_player(request.game_id, request.player_id, needs_player=caller.token is None)
    level = requests.read_enum("level", request.level, BotLevel.EXPERT)
    match = (await service.matches.load(caller, request.game_id)).match
    seat = acting_seat(caller, match, request.player_id)
    if caller.token is not None and not match.game.rules.hints:
        raise Refusal(Reason.NOT_ALLOWED, "This game has no hints. The host allows them with rules.hints.")
    require_person(match.game, seat)
    require_turn(match.game, seat)
    move = await service.thinking.move_for(match.game, seat, level)
    return api.SuggestMoveResponse(move=move_message(move), version=match.game.version)


async def leave_game(service: Service, caller: Caller, request: api.LeaveGameRequest) -> api.LeaveGameResponse:
    requests.check_game_and_player(request.game_id, request.player_id, needs_player=caller.token is None)

    def decide(stored: MatchSnapshot) -> Leave | None:
        seat = acting_seat(caller, stored.match, request.player_id)
        return None if stored.match.game.players[seat].has_left else Leave(seat)

    stored, _ = await service.matches.change(caller, request.game_id, decide)
    response = api.LeaveGameResponse()
    fill_view(response.game, stored.match, acting_seat(caller, stored.match, request.player_id), stored.now)
    return response

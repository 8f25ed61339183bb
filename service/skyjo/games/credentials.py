"""Who is calling, and as whom they may look and act."""

import re
from collections.abc import Iterable
from hashlib import blake2b
from hmac import compare_digest
from typing import NamedTuple

from skyjo.games.errors import Reason, Refusal, bad_credential
from skyjo.games.match import Actor, Match

_TOKEN = re.compile(r"(?:seat([0-7])|spectator)\.[0-9a-f]{32}\.([A-Za-z0-9._-]{1,128})")


class Token(NamedTuple):
    """What a token claims. It names its game so that it can be checked in calls that name none."""

    text: str
    game_id: str
    seat: int | None  # None for a spectator


class Caller(NamedTuple):
    actor: Actor
    token: Token | None = None


HOST = Caller(Actor.HOST)
BOT = Caller(Actor.BOT)
SERVER = Caller(Actor.SERVER)


class Credentials:
    def __init__(self, api_keys: Iterable[str]) -> None:
        self._api_keys = [key.encode() for key in api_keys]

    def identify(self, authorization: str | None) -> Caller:
        """The caller behind an `authorization` header. A token is checked later, against its game."""
        if authorization is None and not self._api_keys:
            return HOST
        scheme, _, credential = (authorization or "").strip().partition(" ")
        credential = credential.lstrip()
        if scheme.lower() == "bearer" and credential.isascii():
            if token := parse_token(credential):
                return Caller(Actor.PLAYER, token)
            if any(compare_digest(key, credential.encode()) for key in self._api_keys):
                return HOST
        raise bad_credential()


def parse_token(text: str) -> Token | None:
    parts = _TOKEN.fullmatch(text)
    return Token(text, parts[2], int(parts[1]) if parts[1] else None) if parts else None


def token_for(match: Match, seat: int | None) -> str:
    holder = "spectator" if seat is None else f"seat{seat}"
    proof = blake2b(f"{holder}:{match.rotations[_holder(seat)]}".encode(), key=match.secret, digest_size=16)
    return f"{holder}.{proof.hexdigest()}.{match.id}"


def with_token_replaced(match: Match, seat: int | None) -> Match:
    rotations = list(match.rotations)
    rotations[_holder(seat)] += 1
    return match._replace(rotations=tuple(rotations))


def _holder(seat: int | None) -> int:
    return -1 if seat is None else seat


def is_valid(token: Token, match: Match) -> bool:
    is_seated = token.seat is None or token.seat < len(match.game.players)
    return is_seated and compare_digest(token.text, token_for(match, token.seat))


def seat_of(match: Match, player_id: str) -> int:
    for seat, player in enumerate(match.game.players):
        if player.id == player_id:
            return seat
    players = ", ".join(repr(player.id) for player in match.game.players)
    raise Refusal(Reason.PLAYER_NOT_FOUND, f"{player_id!r} is not in this game. Its players are {players}.")


def viewing_seat(caller: Caller, match: Match, player_id: str) -> int | None:
    """Whose view a caller with a valid credential gets; None for the public's."""
    if caller.token is None:
        return seat_of(match, player_id) if player_id else None
    seat = caller.token.seat
    if player_id and (seat is None or match.game.players[seat].id != player_id):
        raise Refusal(Reason.NOT_ALLOWED, f"This token is not that of {player_id!r}. Leave player_id out.")
    return seat


def acting_seat(caller: Caller, match: Match, player_id: str) -> int:
    if caller.token is not None and caller.token.seat is None:
        raise Refusal(
            Reason.NOT_ALLOWED, "A spectator token can only look. This call needs a seat token or an API key."
        )
    seat = viewing_seat(caller, match, player_id)
    assert seat is not None, "a host's request names its player"
    return seat

"""What a later release may do to its types without changing what is stored."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import msgspec
import pytest

from skyjo.model.stored_format.codec import Codec, Layout


class Colour(IntEnum):
    RED = 1


class Pawn(NamedTuple):
    name: str
    colour: Colour
    is_away: bool = False  # new


class ReorderedPawn(NamedTuple):
    is_away: bool = False  # new
    colour: Colour = Colour.RED
    name: str = ""


@dataclass
class Hop:
    length: int
    height: int = 0  # new


@dataclass
class Rest:  # new
    pass


def old_codec(pawn):
    class Board(NamedTuple):
        pawns: tuple[pawn, ...]
        last: Hop | Rest | None

    layout = Layout({Board: "pawns last", pawn: "name colour"}, {7: (Hop, "length")})
    return Codec(layout, Board), Board


@pytest.fixture(params=[Pawn, ReorderedPawn])
def pawn(request):
    return request.param


def test_what_a_layout_stored_is_read_with_defaults_for_what_is_new_whatever_the_order_of_the_fields(pawn):
    codec, board = old_codec(pawn)
    value = board((pawn(name="ana", colour=Colour.RED),), Hop(3))
    stored = msgspec.msgpack.encode([[["ana", 1]], [7, 3]])
    assert repr(codec.decode(stored)) == repr(value)


def test_a_value_is_written_in_the_order_of_the_layout(pawn):
    codec = Codec(Layout({pawn: "name colour is_away"}, {}), pawn)
    assert codec.encode(pawn(name="ana", colour=Colour.RED, is_away=True)) == msgspec.msgpack.encode(["ana", 1, True])


@pytest.mark.parametrize("last", [[8], [], [[7]], [7], [7, "far"], [7, 3, 1]])
def test_a_kind_that_is_not_as_the_layout_says_is_refused(last):
    with pytest.raises(msgspec.DecodeError):
        old_codec(Pawn)[0].decode(msgspec.msgpack.encode([[], last]))


@pytest.mark.parametrize(
    ("layout", "fault"),
    [
        (Layout({Pawn: "name"}, {}), "Pawn.colour needs a default"),
        (Layout({}, {}), "how Pawn is stored"),
    ],
)
def test_a_layout_that_leaves_something_open_is_refused_at_once(layout, fault):
    with pytest.raises(TypeError, match=fault):
        Codec(layout, Pawn)

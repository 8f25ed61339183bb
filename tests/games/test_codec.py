"""What a later release may do to its types without changing what is stored."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import msgspec
import pytest

from skyjo.games.stored_format.codec import Codec, DoesNotFit, Layout


class Colour(IntEnum):
    RED = 1
    BLUE = 2  # new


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

    layout = Layout({Board: "pawns last", pawn: "name colour"}, {7: (Hop, "length")}, {Colour: 1})
    return Codec(layout, Board), Board


@pytest.fixture(params=[Pawn, ReorderedPawn])
def pawn(request):
    return request.param


def test_a_value_that_uses_nothing_new_has_the_bytes_of_the_layout_whatever_the_order_of_its_fields(pawn):
    codec, board = old_codec(pawn)
    value = board((pawn(name="ana", colour=Colour.RED),), Hop(3))
    stored = msgspec.msgpack.encode([[["ana", 1]], [7, 3]])
    assert codec.encode(value) == stored
    assert repr(codec.decode(stored)) == repr(value)


@pytest.mark.parametrize(
    ("fields", "last", "missing"),
    [
        ({"is_away": True}, None, "Pawn.is_away"),
        ({"colour": Colour.BLUE}, None, "Colour 2"),
        ({}, Hop(3, height=1), "Hop.height"),
        ({}, Rest(), "Rest"),
    ],
)
def test_what_is_new_is_never_dropped(pawn, fields, last, missing):
    codec, board = old_codec(pawn)
    with pytest.raises(DoesNotFit, match=missing):
        codec.encode(board((pawn(**{"name": "ana", "colour": Colour.RED} | fields),), last))


@pytest.mark.parametrize("last", [[8], [], [[7]], [7], [7, "far"], [7, 3, 1]])
def test_a_kind_that_is_not_as_the_layout_says_is_refused(last):
    with pytest.raises(msgspec.DecodeError):
        old_codec(Pawn)[0].decode(msgspec.msgpack.encode([[], last]))


@pytest.mark.parametrize(
    ("layout", "fault"),
    [
        (Layout({Pawn: "name colour"}, {}, {}), "how Colour is stored"),
        (Layout({Pawn: "name"}, {}, {}), "Pawn.colour needs a default"),
        (Layout({}, {}, {}), "how Pawn is stored"),
    ],
)
def test_a_layout_that_leaves_something_open_is_refused_at_once(layout, fault):
    with pytest.raises(TypeError, match=fault):
        Codec(layout, Pawn)

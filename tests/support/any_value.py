"""Seeded values of any type of the engine's, made from its annotations.

They make no sense as games. But they have every kind, field and enum member, new ones too, with no list to keep.
"""

from enum import Enum
from types import NoneType, UnionType
from typing import Literal, Union, get_args, get_origin, get_type_hints

SEATS = 8


def any_value(hint, rng):
    """A number is from 0 to 7, so it is also a valid seat, position or card."""
    origin, members = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return any_value(rng.choice(members), rng)
    if origin is Literal:
        return rng.choice(members)
    if origin in (list, tuple):
        return origin(any_value(members[0], rng) for _ in range(rng.randrange(4)))
    if origin is dict:
        return {any_value(members[0], rng): any_value(members[1], rng)}
    if issubclass(hint, Enum):
        return rng.choice(list(hint))
    if hint in _PLAIN:
        return rng.choice(_PLAIN[hint])
    return hint(**{name: any_value(field, rng) for name, field in get_type_hints(hint).items()})


_PLAIN = {
    NoneType: [None],
    bool: [False, True],
    int: range(SEATS),
    str: ["", "ana", "花"],
    bytes: [b"", b"\x00\xff"],
}

"""Games that start from a drawn table."""

import re
from collections import Counter

from skyjo.engine import CLEARED, FACE_DOWN, Game, Phase, Play, Player, Rules, apply
from skyjo.engine.cards import COPIES

UNOPENED = "? ? ? ?  ? ? ? ?  ? ? ? ?"
OPENED = "1 2 ? ?  ? ? ? ?  ? ? ? ?"


def table(*, discard=(6,), draw=(), turn=None, drawn=None, rules=Rules(), totals=None, closer=None, **grids):  # noqa: B008
    """A round under way, with one keyword a player, in seat order. The first of them started it and has the turn.

    In a grid, `5` is face up, `?` is face down, `?5` is a face-down 5 and `-` is cleared. `discard` has its top
    last, and `draw` its top first. Cards that are not named come from the rest of the deck, all different in a column.
    A table with a grid that shows fewer than two cards is in its opening.
    """
    if len(grids) == 1:
        grids["ben"] = OPENED
    drawings = [drawing.split() for drawing in grids.values()]
    assert all(len(drawing) == 12 for drawing in drawings)
    named = [int(card) for drawing in grids.values() for card in re.findall(r"-?\d+", drawing)]
    rest = Counter(COPIES) - Counter([*named, *discard, *draw, *([] if drawn is None else [drawn])])
    spare = [card for copy in range(15) for card in rest if rest[card] > copy]
    dealt = [
        int(slot[1:]) if re.fullmatch(r"\?.+", slot) else spare.pop(0) if slot == "?" else 0
        for slots in drawings
        for slot in slots
    ]
    players = tuple(
        Player(name, name.title(), grid=tuple(map(_slot, drawing)), round_scores=(totals[seat],) if totals else ())
        for seat, (name, drawing) in enumerate(zip(grids, drawings, strict=True))
    )
    game = Game(
        rules, players, "seed", dealt=tuple(dealt), draw_pile=(*draw, *spare), discard_pile=tuple(discard), round=1
    )
    if any(player.grid.count(FACE_DOWN) > 10 for player in players):
        return game
    return game._replace(
        phase=Phase.CHOOSING if drawn is None else Phase.HOLDING,
        drawn=drawn,
        turns=1,
        starter=0,
        current=seat_of(game, turn) if turn else 0,
        closer=seat_of(game, closer) if closer else None,
    )


def _slot(drawing):
    return FACE_DOWN if drawing.startswith("?") else CLEARED if drawing == "-" else int(drawing)


def grid(drawing):
    return tuple(map(_slot, drawing.split()))


def seat_of(game, name):
    return [player.id for player in game.players].index(name)


def play(game, name, *moves, now=0):
    for move in moves:
        game, _ = apply(game, Play(seat_of(game, name), move), now)
    return game


def events_of(game, name, move):
    return apply(game, Play(seat_of(game, name), move))[1]

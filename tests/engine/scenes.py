"""Grids and small steps that the engine's tests share."""

import pytest

from skyjo.engine import DiscardDrawn, Draw, Illegal, Play, Reveal, Seat, TakeDiscard, apply
from skyjo.engine.grid import face_down_positions
from tests.support.tables import play, seat_of, table

ANA, BEN, CLEO, DEV = range(4)

# One card from closing. With it, the sum is 6.
NEARLY_OPEN = "1 - - -  2 - - -  ?3 - - -"
OPEN = "1 - - -  2 - - -  3 - - -"


def seats(count):
    return [Seat(f"p{number}", f"Player {number}") for number in range(count)]


def kinds(events):
    return [type(event) for event in events]


def refusal(game, change, now=0):
    with pytest.raises(Illegal) as refused:
        apply(game, change, now)
    return refused.value


def fault_of(game, name, move):
    return refusal(game, Play(seat_of(game, name), move)).fault


def plain_turn(game, now=0):
    """The game after its current player has drawn, discarded and revealed a card, and the events of the reveal."""
    player = game.players[game.current]
    reveal = DiscardDrawn(face_down_positions(player.grid)[0])
    return apply(play(game, player.id, Draw(), now=now), Play(game.current, reveal), now)


def opened(game):
    for player in game.players:
        game = play(game, player.id, Reveal(0), Reveal(1))
    return game


def summing_to(total):
    """A face-up grid of two columns, neither of them three of a kind."""
    low, extra = divmod(total, 6)
    cards = [low + (index < extra) for index in range(6)]
    return "{} {} - -  {} {} - -  {} {} - -".format(cards[0] + 1, cards[1] + 1, cards[2] - 1, cards[3] - 1, *cards[4:])


def counted(closer_sum, *other_sums, **options):
    """The game after a round that ana closed, counted with these sums."""
    grids = dict(zip(["ana", "ben", "cleo", "dev"], map(summing_to, (closer_sum, *other_sums)), strict=False))
    last = list(grids)[-1]
    # The last turn swaps a card for its equal, which changes no sum.
    game = table(**grids, closer="ana", turn=last, discard=[int(grids[last].split()[0])], **options)
    return play(game, last, TakeDiscard(0))


def after(game, *changes, now=0):
    for change in changes:
        game, _ = apply(game, change, now)
    return game

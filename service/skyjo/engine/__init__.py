"""The rules of Skyjo, and what each viewer may see.

A game is an immutable value. Chance comes only from its seed and time only from an argument, so a record
replays exactly.

>>> game, _ = new_game([Seat("ana", "Ana"), Seat("ben", "Ben")], Rules(), seed="skyjo")
>>> game, events = apply(game, Play(0, Reveal(0)))
>>> events
[CardRevealed(seat=0, position=0, value=7)]
>>> view_of(game, 1).table.players[0].grid[:4]
(7, '?', '?', '?')
"""

from skyjo.engine.changes import Abort, AddTime, Change, Leave, Play, SetAway, SetPaused, Timeout, apply
from skyjo.engine.deal import new_game
from skyjo.engine.errors import Fault, Illegal, Invalid
from skyjo.engine.events import Event
from skyjo.engine.game import Game, Phase
from skyjo.engine.grid import CLEARED, FACE_DOWN, Grid, Slot
from skyjo.engine.legality import awaited_seats, legal_moves
from skyjo.engine.moves import DiscardDrawn, Draw, KeepDrawn, Move, Reveal, TakeDiscard
from skyjo.engine.outcome import EndReason, Outcome
from skyjo.engine.player import BotLevel, LeaveReason, Player, Seat
from skyjo.engine.rules import Clearing, Doubling, LastTurns, OnLeave, OnMaxTimeouts, Rules, Starter
from skyjo.engine.view import Table, View, event_seen_by, table_of, view_of

__all__ = [
    "CLEARED",
    "FACE_DOWN",
    "Abort",
    "AddTime",
    "BotLevel",
    "Change",
    "Clearing",
    "DiscardDrawn",
    "Doubling",
    "Draw",
    "EndReason",
    "Event",
    "Fault",
    "Game",
    "Grid",
    "Illegal",
    "Invalid",
    "KeepDrawn",
    "LastTurns",
    "Leave",
    "LeaveReason",
    "Move",
    "OnLeave",
    "OnMaxTimeouts",
    "Outcome",
    "Phase",
    "Play",
    "Player",
    "Reveal",
    "Rules",
    "Seat",
    "SetAway",
    "SetPaused",
    "Slot",
    "Starter",
    "Table",
    "TakeDiscard",
    "Timeout",
    "View",
    "apply",
    "awaited_seats",
    "event_seen_by",
    "legal_moves",
    "new_game",
    "table_of",
    "view_of",
]

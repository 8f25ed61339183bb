"""One game between bots."""

from time import thread_time
from traceback import format_exc
from typing import NamedTuple

from skyjo.engine import Game, Move, Play, Rules, Seat, View, apply, awaited_seats, new_game, view_of
from skyjo.engine.events import RoundScored
from skyjo.tools.arena.loader import BadBot, bot_named


class Contest(NamedTuple):
    """Says which bots play how many games, from which seed and by which rules."""

    bots: tuple[str, ...]  # a name for each seat of the first game
    games: int
    seed: str = "arena"
    rules: Rules = Rules()


class BotResult(NamedTuple):
    """Says how the bot of one seat did in one game."""

    bot: str
    win: float  # 1, split equally between tied winners
    total: int
    closed: int
    doubled: int
    decisions: int
    seconds: float  # of CPU time


class GameResult(NamedTuple):
    """Says how one game went: for each seat's bot, and in the length of its rounds."""

    bot_results: list[BotResult]
    round_turns: list[int]  # of each round that was counted
    finished: bool  # not stopped by the engine's limit on moves


def play_game(contest: Contest, number: int) -> GameResult:
    """Plays the contest's game of this number. Each game has its own deals, and moves every bot on by one seat."""
    seats = range(len(contest.bots))
    names = [contest.bots[(seat - number) % len(seats)] for seat in seats]
    game, _ = new_game(
        [Seat(f"seat-{seat}", f"Seat {seat}") for seat in seats], contest.rules, f"{contest.seed}/{number}"
    )
    closed, doubled, decisions = ([0] * len(seats) for _ in range(3))
    seconds = [0.0] * len(seats)
    round_turns = []
    while awaited := awaited_seats(game):
        seat, turns = awaited[0], game.turns
        view = view_of(game, seat)
        started = thread_time()
        move = _ask(names[seat], view, game)
        seconds[seat] += thread_time() - started
        decisions[seat] += 1
        game, events = apply(game, Play(seat, move))
        for event in events:
            if isinstance(event, RoundScored):
                round_turns.append(turns)
                closed[event.result.closer] += 1
                doubled[event.result.closer] += event.result.scores[event.result.closer].doubled
    winners = game.outcome.winners if game.outcome else ()
    wins = [1 / len(winners) if seat in winners else 0 for seat in seats]
    totals = [player.total for player in game.players]
    bot_results = list(map(BotResult._make, zip(names, wins, totals, closed, doubled, decisions, seconds, strict=True)))
    return GameResult(bot_results, round_turns, game.is_over)


def _ask(name: str, view: View, game: Game) -> Move:
    try:
        move = bot_named(name)(view)
    except (Exception, SystemExit) as error:
        raise BadBot(f"{name!r} failed {_where(view, game)}:\n{format_exc(limit=-5).rstrip()}") from error
    try:
        # Return the engine's copy: the bot's move may be equal to it and have a position such as 1.0.
        return view.legal_moves[view.legal_moves.index(move)]
    except ValueError:
        raise BadBot(f"{name!r} chose {move!r} {_where(view, game)}, which is not in view.legal_moves.") from None


def _where(view: View, game: Game) -> str:
    return f"in seat {view.seat}, at version {game.version} of the game with seed {game.seed!r}"

from skyjo.bots import choose_move
from skyjo.engine import BotLevel, EndReason, Play, Rules, Seat, apply, awaited_seats, new_game, view_of


def test_normal_beats_easy_in_more_than_three_games_of_four():
    wins = 0
    for number in range(1000):
        levels = [BotLevel.NORMAL, BotLevel.EASY][:: 1 if number % 2 else -1]
        game, _ = new_game([Seat(level.name, level.name, level) for level in levels], Rules(), f"game {number}")
        while seats := awaited_seats(game):
            game, _ = apply(game, Play(seats[0], choose_move(levels[seats[0]], view_of(game, seats[0]))))
        assert game.outcome.reason is EndReason.TARGET_SCORE
        wins += game.outcome.winners == (levels.index(BotLevel.NORMAL),)
    assert wins > 750

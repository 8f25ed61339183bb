"""People who leave, and the bots that play on for them."""

from skyjo.engine import BotLevel, EndReason, Fault, KeepDrawn, Leave, Phase, Reveal, Rules, apply, view_of
from skyjo.engine.events import GameEnded, PlayerLeft
from tests.engine.scenes import ANA, BEN, CLEO, NEARLY_OPEN, OPEN, plain_turn, refusal
from tests.support.tables import OPENED, play, table

LOW = "0 - - -  1 - - -  ?2 - - -"


def test_a_normal_bot_takes_the_seat_of_a_player_who_leaves_at_any_moment():
    game, events = apply(table(ana=OPENED), Leave(BEN))
    assert events == [PlayerLeft(BEN)]
    assert (game.players[BEN].bot, game.players[BEN].left_version, game.current) == (BotLevel.NORMAL, 2, ANA)


def test_neither_a_bot_nor_a_player_who_has_left_can_leave():
    game, _ = apply(table(ana=OPENED, ben=OPENED, cleo=OPENED, bots=["cleo"]), Leave(BEN))
    assert [refusal(game, Leave(seat)).fault for seat in (BEN, CLEO)] == [Fault.SEAT_IS_BOT] * 2


def test_a_closer_who_leaves_is_still_the_closer_and_is_doubled_if_beaten():
    game, _ = apply(table(ana=OPEN, ben=LOW, cleo=NEARLY_OPEN, closer="ana", turn="ben"), Leave(ANA))
    game, _ = plain_turn(game)
    game, _ = plain_turn(game)
    assert (game.last_round.closer, [player.total for player in game.players]) == (ANA, [12, 3, 6])


def test_the_last_turn_of_a_player_who_leaves_is_still_played_and_the_round_is_counted():
    game, _ = apply(table(ana=OPEN, ben=LOW, closer="ana", turn="ben"), Leave(BEN))
    assert (game.current, game.last_round) == (BEN, None)
    assert plain_turn(game)[0].players[BEN].round_scores == (3,)


def test_the_bot_goes_on_with_the_drawn_card():
    game, _ = apply(table(ana=OPENED, drawn=-2), Leave(ANA))
    assert view_of(game, ANA).drawn == -2
    assert play(game, "ana", KeepDrawn(0)).players[ANA].grid[0] == -2


def test_the_bot_goes_on_from_halfway_through_the_opening():
    game, _ = apply(table(ana="1 ? ? ?  ? ? ? ?  ? ? ? ?"), Leave(ANA))
    assert play(game, "ana", Reveal(7)).phase is Phase.CHOOSING


def test_the_game_is_abandoned_in_the_version_in_which_the_last_person_leaves():
    game, _ = apply(table(ana=OPENED, ben=OPENED, cleo=OPENED, bots=["cleo"]), Leave(ANA))
    game, events = apply(game, Leave(BEN))
    assert events == [PlayerLeft(BEN), GameEnded(game.outcome)]
    assert (game.version, game.phase, game.outcome.reason) == (3, Phase.ABORTED, EndReason.ABANDONED)


def test_a_game_of_bots_alone_plays_to_its_end():
    game, _ = plain_turn(table(ana=LOW, ben=NEARLY_OPEN, bots=["ana", "ben"], rules=Rules(max_rounds=1)))
    assert plain_turn(game)[0].outcome.winners == (ANA,)

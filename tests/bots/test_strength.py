from skyjo.tools.arena import Contest, play, report_on


def report(*bots, games):
    contest = Contest(bots, games, "strength")
    return report_on(contest, list(play(contest)))


def test_normal_beats_easy_in_more_than_three_games_of_four():
    result = report("normal", "easy", games=1000)
    assert result.bots[0].win_share > 0.75
    assert result.unfinished_games == 0


def test_the_expert_beats_normal_in_more_than_two_games_of_three():
    assert report("expert", "normal", games=40).bots[0].win_share_low > 2 / 3

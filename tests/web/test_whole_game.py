"""From the lobby to the result, by clicks alone."""

import subprocess
import sys
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from tests.support.processes import API_KEY, RedisServer, Replica
from tests.support.waiting import wait_until
from tests.web.friends import deal_for_friends, game_of, play, shows
from tests.web.nginx import Nginx, example

PHONE = {"viewport": {"width": 390, "height": 700}, "has_touch": True}


def set_up_table(ana, rounds, api_key=None):
    """Returns Ben's link."""
    page = ana.page
    page.get_by_label("Play to").fill("1000")
    page.get_by_text("More rules").click()
    page.get_by_label("Rounds at most").fill(str(rounds))
    page.get_by_label("Pace of the bots").select_option(label="Instant")
    deal_for_friends(ana, "Ana", "Ben")
    if api_key:
        ana.enter_key(api_key)
    link = ana.invitation("Ben").input_value()
    ana.button("Go to the table").click()
    return link


def test_two_people_and_a_bot_play_to_the_end_through_a_reload_and_a_restart(visit, running, tmp_path):
    server = running(Replica(api_keys=None))
    ana = visit(server.http)
    link = set_up_table(ana, rounds=2)
    ben = visit(link, **PHONE)
    fragment = parse_qs(urlsplit(link).fragment)
    game, people = game_of(ana, server), {"p1": ana, "p2": ben}

    play(game, people, moves=7)
    ben.page.reload()
    play(game, people, moves=4)
    server.kill()
    for visitor in ana, ben:
        expect(visitor.page.get_by_role("alert")).to_contain_text("No answer from the server")
    server.start()
    play(game, people, moves=2)
    for visitor in ana, ben:
        expect(visitor.page.get_by_role("alert")).to_have_text("")
        wait_until(lambda visitor=visitor: shows(visitor, game.view()))
        visitor.excuse("ERR_CONNECTION", "ERR_INCOMPLETE_CHUNKED_ENCODING")

    for number, label in (1, "Next round"), (2, "See the result"):
        play(game, people)
        for visitor in ana, ben:
            expect(visitor.dialog).to_have_accessible_name(f"Round {number}: the count")
            visitor.button(label).click()
    view = game.view()
    totals = [str(standing["totalScore"]).replace("-", "\N{MINUS SIGN}") for standing in view["outcome"]["standings"]]
    for visitor in ana, ben:
        expect(visitor.dialog.locator(".standings strong")).to_have_text(totals)
        assert shows(visitor, view)
    assert not [url for url in ben.urls if fragment["token"][0] in url.partition("#")[0]]

    with ben.page.expect_download() as download:
        ben.button("Save the record").click()
    download.value.save_as(record := tmp_path / "record.json")
    subprocess.run([sys.executable, "-m", "skyjo", "verify", record], check=True, capture_output=True)


def test_a_game_on_two_redis_replicas_behind_a_path_prefix_outlasts_a_restart_of_each(visit, running):
    redis = running(RedisServer())
    replicas = [running(Replica(store=redis.url)) for _ in range(2)]
    servers = "".join(f"server {urlsplit(replica.http).netloc} max_fails=0;" for replica in replicas)
    nginx = running(Nginx(example("nginx").replace("127.0.0.1:8080", "replicas"), f"upstream replicas {{{servers}}}"))
    site = SimpleNamespace(http=f"{nginx.url}/skyjo")
    ana = visit(site.http)
    ben = visit(set_up_table(ana, rounds=1, api_key=API_KEY), **PHONE)
    game, people = game_of(ana, site, API_KEY), {"p1": ana, "p2": ben}

    play(game, people, moves=6)
    for replica, stop in zip(replicas, (Replica.kill, Replica.terminate), strict=True):
        stop(replica)
        play(game, people, moves=4)
        replica.start()
    play(game, people)
    for visitor in ana, ben:
        visitor.button("See the result").click()
        expect(visitor.dialog).to_contain_text("That was the last round.")
        assert shows(visitor, game.view())
        visitor.excuse("401", "502", "503", "ERR_INCOMPLETE_CHUNKED_ENCODING")

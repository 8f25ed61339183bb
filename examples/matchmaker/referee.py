"""What the server's rules leave to a ladder: players who dodge a game, and players who keep one standing still."""

import logging
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NoReturn

from ledger import Ledger, Match
from skyjo_client import Client, SkyjoError
from skyjo_client.v1 import Actor, EndReason, GameSummary, Rules

log = logging.getLogger("matchmaker")


@dataclass
class Referee:
    host: Client
    ledger: Ledger
    rules: dict[str, Rules]  # by queue
    dodge_wait: float

    def judge_start(self, game: GameSummary) -> None:
        """Records who dodged a game, if it is one of ours. The others then need not play it out unrated."""
        if not (match := self.ledger.match(game.game_id)):
            return
        try:
            dodgers = self._dodgers(match)
            if game.outcome.reason == EndReason.END_REASON_NO_SHOW:  # Whoever quit before the other came dodged too.
                dodgers |= {standing.player_id for standing in game.outcome.standings if standing.leave_reason}
            if dodgers:
                self.ledger.record_dodges(match.id, dodgers, game.update_time.seconds, self.dodge_wait)
                if not game.HasField("outcome"):
                    self.host.abort_game(match.id)
        except SkyjoError as error:
            if error.reason not in ("GAME_NOT_FOUND", "GAME_OVER"):
                raise

    def _dodgers(self, match: Match) -> set[str]:
        """Returns the people who left before their first card, or let a bot reveal it."""
        came: dict[str, bool] = {}
        version = 0
        while True:
            page = self.host.list_events(match.id, after_version=version, page_size=30)
            for event in page.events:
                version, kind = event.version, event.WhichOneof("kind")
                if event.player_id in match.players and kind in ("card_revealed", "player_left"):
                    is_own = kind == "card_revealed" and event.actor in (Actor.ACTOR_PLAYER, Actor.ACTOR_HOST)
                    came.setdefault(event.player_id, is_own)
            if len(came) == len(match.players) or not page.has_more:
                return {player for player in came if not came[player]}

    def patrol(self) -> NoReturn:
        """Looks at the running games, and removes whoever has been away for twice `max_away` in all.

        While every person is away no turn's clock runs, and `max_away` starts again with each absence. So a player who
        is alone with bots could otherwise put off a loss for days, by coming back for a moment now and then.
        """
        max_away = {queue: rules.max_away.ToTimedelta().total_seconds() for queue, rules in self.rules.items()}
        interval = min(max_away.values()) / 4
        times_seen_away: dict[str, Counter[str]] = {}
        while True:
            time.sleep(interval)
            try:
                games = list(self._running_games())
                times_seen_away = {game.uid: times_seen_away.get(game.uid, Counter()) for game, _ in games}
                for game, match in games:
                    if game.round == 1:
                        self.judge_start(game)
                    seen = times_seen_away[game.uid]
                    for player in (each.player_id for each in game.players if each.away and not game.paused):
                        seen[player] += 1
                        if seen[player] * interval > 2 * max_away[match.queue]:
                            self.host.leave_game(game.game_id, player_id=player, remove=True)
            except SkyjoError as error:
                log.warning("Could not look at every game, and will try again. %s", error)

    def _running_games(self) -> Iterator[tuple[GameSummary, Match]]:
        page_token = ""
        while True:
            page = self.host.list_games(page_token=page_token)
            yield from ((game, match) for game in page.games if (match := self.ledger.match(game.game_id)))
            if not (page_token := page.next_page_token):
                return

"""The calls to the game server: dealing games, fetching tokens and following results."""

import logging
import time
from dataclasses import dataclass
from typing import NoReturn

from google.protobuf.duration_pb2 import Duration
from ledger import Ledger, Match
from skyjo_client import Client, SkyjoError
from skyjo_client.v1 import BotLevel, Rules, Seat

log = logging.getLogger("matchmaker")

# With a clock, a player who never comes does not hold up the table.
RULES = Rules(turn_timeout=Duration(seconds=60), max_timeouts=3)


@dataclass
class Matchmaker:
    host: Client
    ledger: Ledger
    seats: int
    patience: float

    def deal_games(self) -> NoReturn:
        while True:
            self.ledger.form_matches(self.seats, self.patience)
            for match in self.ledger.undealt_matches():
                try:
                    self._deal(match)
                except SkyjoError as error:
                    log.warning("Could not deal %s, and will try again. %s", match.id, error)
                    time.sleep(1)
            time.sleep(0.2)

    def _deal(self, match: Match) -> None:
        """The match is in the ledger first and its id is the game's, so a repeat after a crash finds the same game."""
        # These ids cannot clash with a person's, which has no space.
        bots = [Seat(player_id=f"Bot {n + 1}", bot=BotLevel.BOT_LEVEL_NORMAL) for n in range(match.bots)]
        self.host.create_game([*match.players, *bots], rules=RULES, game_id=match.id)
        self.ledger.mark_dealt(match.id)
        log.info("Dealt %s to %s", match.id, ", ".join(match.players))

    def token(self, game_id: str, player: str) -> str:
        """The server gives a token out again, so none is stored here."""
        return self.host.issue_token(game_id, player_id=player).token

    def update_ratings(self) -> NoReturn:
        while True:
            try:
                for result in self.host.watch_results(self.ledger.cursor()):
                    self.ledger.record_result(result)
            except SkyjoError as error:
                log.warning("Lost the results feed, and will try again. %s", error)
                if error.reason == "CURSOR_EXPIRED" or error.metadata.get("field") == "cursor":
                    self.ledger.forget_cursor()  # starting over is safe, since the uids are kept
                time.sleep(1)

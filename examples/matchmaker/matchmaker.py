"""The calls to the game server: dealing games, finding a player's seat and following results."""

import logging
import time
from dataclasses import dataclass
from typing import NoReturn

from ledger import Ledger, Match, Ticket
from referee import Referee
from skyjo_client import Client, SkyjoError
from skyjo_client.v1 import BotLevel, Rules, Seat

log = logging.getLogger("matchmaker")


@dataclass
class Matchmaker:
    host: Client
    ledger: Ledger
    referee: Referee
    seats: int
    patience: float
    rules: dict[str, Rules]  # by queue

    def join(self, queue: str, player: str) -> tuple[Ticket, bool]:
        """The player's ticket, and whether it is new. Whoever is waiting or playing gets the one that they have."""
        while True:
            last = self.ledger.last_ticket(player)
            if last and (last.game_id is None or self._is_playing(last.game_id, player)):
                return last, False
            if ticket := self.ledger.enqueue(queue, player, previous=last):
                return ticket, True

    def _is_playing(self, game_id: str, player: str) -> bool:
        """Asks the server, since the ledger hears of an end later, and never of a player who left a running game."""
        try:
            game = self.host.get_game(game_id).summary
        except SkyjoError as error:
            if error.reason == "GAME_NOT_FOUND":
                return False
            raise
        has_left = any(seat.forfeited for seat in game.players if seat.player_id == player)
        if not has_left and not game.HasField("outcome"):
            return True
        self.referee.judge_start(game)  # A quick dodger would otherwise be seated again before anybody had noticed.
        return False

    def deal_games(self) -> NoReturn:
        while True:
            for queue in self.rules:
                self.ledger.form_matches(queue, self.seats, self.patience)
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
        try:
            self.host.create_game([*match.players, *bots], rules=self.rules[match.queue], game_id=match.id)
        except SkyjoError as error:
            if error.reason != "GAME_ID_TAKEN":  # dealt before a restart that changed the rules
                raise
        self.ledger.mark_dealt(match.id)
        log.info("Dealt %s to %s", match.id, ", ".join(match.players))

    def token(self, game_id: str, player: str) -> str:
        """The server gives a token out again, so none is stored here."""
        return self.host.issue_token(game_id, player_id=player).token

    def update_ratings(self) -> NoReturn:
        while True:
            try:
                for result in self.host.watch_results(self.ledger.cursor()):
                    self.referee.judge_start(result.game)
                    self.ledger.record_result(result)
            except SkyjoError as error:
                log.warning("Lost the results feed, and will try again. %s", error)
                if error.reason == "CURSOR_EXPIRED" or error.metadata.get("field") == "cursor":
                    self.ledger.forget_cursor()  # starting over is safe, since the uids are kept
                time.sleep(1)

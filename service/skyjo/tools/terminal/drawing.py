"""The table, the result of a round and the score sheet, drawn to fit the terminal."""

from collections.abc import Iterator, Sequence
from math import ceil

from rich import box
from rich.console import Console, Group
from rich.table import Table
from rich.text import Text

from skyjo.engine.cards import cards_in_words
from skyjo.messages.text import (
    DOUBLED,
    STANDS_STILL,
    house_rules,
    is_unearned_forfeit,
    own_seat,
    penalty_paid,
    rules_of,
    stands_still,
)
from skyjo.tools.terminal.cards import WIDEST_GRID, face, grid_lines, name_of
from skyjo.tools.terminal.people_text import PAUSED, stand_ins, table_notes, who_left
from skyjo.tools.terminal.status import Status, duration
from skyjo.v1 import game_pb2 as pb

_SEAT_WIDTH = WIDEST_GRID  # with any grid, since the name and the score need as much
_GAP = 4
_LINES_AROUND_GRID = 4  # a gap, the name, the columns' numbers and the score
_OTHER_LINES = 12  # the heading, the piles, the prompt, and the last few moves

_ENDINGS = {
    pb.END_REASON_ABORTED_BY_HOST: "The host ended the game.",
    pb.END_REASON_ABANDONED: "Every person left.",
    pb.END_REASON_MOVE_LIMIT: "The game ran too long.",
    pb.END_REASON_IDLE: "Nothing happened for too long.",
    pb.END_REASON_NO_SHOW: "The game did not start.",
}


class Drawing:
    """Draws one view for one console: as many seats side by side as fit, and tall cards if there is room."""

    def __init__(self, console: Console, view: pb.GameView) -> None:
        self._view = view
        self._rules = rules_of(view)
        self._house_rules = Text(house_rules(self._rules), "cyan")
        self._in_colour = console.color_system is not None and not console.no_color
        self._seats_per_row = max(1, (console.width + 1) // (_SEAT_WIDTH + 1 + _GAP))
        rows_of_seats = ceil(len(view.players) / self._seats_per_row)
        tall_seats = rows_of_seats * (2 * self._rules.rows + _LINES_AROUND_GRID + view.rules.HasField("time_bank"))
        has_room = tall_seats + ceil(len(self._house_rules) / console.width) + _OTHER_LINES <= console.height
        self._is_tall = self._in_colour and has_room and not console.options.ascii_only

    def table(self, status: Status) -> Group:
        """Draws the game as it stands: the heading, the piles, every seat, and notes about the people."""
        lines = [Text(), self._heading(status.seconds_left)]
        if self._house_rules:
            lines.append(self._house_rules)
        lines += [self._piles(), *self._side_by_side(self._seats(status.seconds_in_bank))]
        if notes := " ".join(table_notes(self._view, status)):
            lines.append(Text(notes))
        return Group(*lines)

    def _heading(self, seconds_left: int | None) -> Text:
        view = self._view
        if view.paused:
            turn = PAUSED
        elif stands_still(view):
            turn = STANDS_STILL
        elif view.phase == pb.PHASE_OPENING:
            turn = f"Everyone turns up {cards_in_words(self._rules.opening_cards)}."
        elif view.current_player_id == view.viewer_id:
            turn = "A bot plays your turn." if own_seat(view).HasField("bot") else "Your turn."
        else:
            turn = f"{name_of(view, view.current_player_id)} to play."
        rounds = f" of {view.rules.max_rounds}" if view.rules.max_rounds else ""
        heading = Text.assemble((f"Round {view.round}{rounds}", "bold"), f", to {view.rules.target_score}. {turn}")
        if view.closer_id:
            heading.append(" Last turn!", "bold red")
        if seconds_left is not None:
            heading.append(f" {duration(seconds_left)} left.", _urgency(seconds_left))
        return heading

    def _piles(self) -> Text:
        view = self._view
        piles = Text.assemble("Pile ", self._face(None), (f" {view.draw_pile_size}", "dim"))
        piles.append("    Discard ").append(self._face(view.discard_top))
        if view.phase == pb.PHASE_HOLDING:
            piles.append("    Drawn ").append(self._face(view.drawn_card if view.HasField("drawn_card") else None))
        return piles

    def _face(self, value: int | None) -> Text:
        return face(value, in_colour=self._in_colour)

    def _seats(self, banks: dict[str, int]) -> list[list[Text]]:
        seats = []
        for player in self._view.players:
            score = f"shows {player.visible_score}, total {player.total_score}"
            seats.append(self._seat(player, player.grid, score, player.player_id == self._view.current_player_id))
            if (bank := banks.get(player.player_id)) is not None:
                seats[-1].append(Text.assemble("  ", (f"bank {duration(bank)}", _urgency(bank))))
            elif banks:
                seats[-1].append(Text())
        return seats

    def round_result(self, result: pb.RoundResult) -> Group:
        """Draws a counted round: every grid face up with its score, and any penalty that the closer paid."""
        players = {player.player_id: player for player in self._view.players}
        seats = [
            self._seat(players[each.player_id], each.grid, f"scores {each.score}, total {each.total_score}")
            for each in result.scores
        ]
        heading = Text(f"Round {result.round} is counted.", "bold")
        return Group(Text(), heading, *self._side_by_side(seats), *self._penalties(result))

    def _penalties(self, result: pb.RoundResult) -> Iterator[Text]:
        for each in result.scores:
            if paid := penalty_paid(each, self._rules):
                count = f"{each.card_sum} is doubled to {each.score}" if paid == DOUBLED else f"{paid} = {each.score}"
                yield Text(f"{name_of(self._view, each.player_id)} closed the round without the lowest score: {count}.")

    def _seat(self, player: pb.Player, grid: Sequence[pb.Slot], score: str, has_turn: bool = False) -> list[Text]:
        view = self._view
        name = name_of(view, player.player_id)
        if player.forfeited:
            remark = " (left)"
        elif player.away:
            remark = " (away)"
        elif player.HasField("bot"):
            remark = " (bot)"
        else:
            remark = " (you)" if player.player_id == view.viewer_id and name != "You" else ""
        title = Text.assemble("> " if has_turn else "  ", (name, "bold reverse" if has_turn else "bold"))
        title.truncate(_SEAT_WIDTH - len(remark), overflow="crop")
        title.append(remark, "dim")
        cards = grid_lines(grid, self._rules, in_colour=self._in_colour, is_tall=self._is_tall)
        return [title, *cards, Text(f"  {score}")]

    def _side_by_side(self, seats: list[list[Text]]) -> Iterator[Text]:
        for start in range(0, len(seats), self._seats_per_row):
            yield Text()
            for parts in zip(*seats[start : start + self._seats_per_row], strict=True):
                for part in parts[:-1]:
                    part.truncate(_SEAT_WIDTH + _GAP, pad=True)
                yield Text(" ").join(parts)


def _urgency(seconds: int) -> str:
    return "bold red" if seconds <= 10 else ""


def score_sheet(view: pb.GameView) -> Group:
    """Draws the scores and the winners of a game that is over."""
    standings = {standing.player_id: standing for standing in view.outcome.standings}
    sheet = Table(box=box.SIMPLE_HEAD)
    sheet.add_column("Round")
    for player in view.players:
        name = name_of(view, player.player_id) + (" (left)" if player.forfeited else "")
        sheet.add_column(Text(name), justify="right", overflow="fold")
    for number, scores in enumerate(zip(*(player.round_scores for player in view.players), strict=True), 1):
        sheet.add_row(str(number), *map(str, scores))
    sheet.add_row("Total", *(str(player.total_score) for player in view.players), style="bold")
    notes = list(map(Text, (*stand_ins(view, view.players), *who_left(view))))
    if not view.outcome.winner_ids:
        ending = _ENDINGS.get(view.outcome.reason, "The game was stopped.")
        if is_unearned_forfeit(view):
            ending = "A forfeit cannot go to somebody who never moved."
        return Group(sheet, *notes, Text(f"{ending} Nobody won.", "bold"))
    if view.outcome.reason == pb.END_REASON_FORFEIT:
        when = "" if view.players[0].round_scores else ", before any round was counted"
        notes.append(Text(f"The game ended on a forfeit{when}."))
    sheet.add_row("Rank", *(str(standings[player.player_id].rank) for player in view.players))
    winners = " and ".join(name_of(view, player_id) for player_id in view.outcome.winner_ids)
    return Group(sheet, *notes, Text(f"{winners} won.", "bold green"))

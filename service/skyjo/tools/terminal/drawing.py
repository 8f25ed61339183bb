"""The table, the result of a round and the score sheet, drawn to fit the terminal."""

from collections.abc import Iterator, Sequence

from rich import box
from rich.console import Console, Group
from rich.table import Table
from rich.text import Text

from skyjo.games.text import STANDS_STILL, own_seat, stands_still
from skyjo.tools.terminal.cards import GRID_WIDTH, face, grid_lines, name_of
from skyjo.tools.terminal.people_text import PAUSED, table_notes, who_left
from skyjo.tools.terminal.status import Status, duration
from skyjo.v1 import game_pb2 as pb

_GAP = 4
_TALL_SEAT_LINES = 10
_OTHER_LINES = 12  # the heading, the piles, the prompt, and the last few moves

_ENDINGS = {
    pb.END_REASON_ABORTED_BY_HOST: "The host ended the game.",
    pb.END_REASON_ABANDONED: "Every person left.",
    pb.END_REASON_MOVE_LIMIT: "The game ran too long.",
    pb.END_REASON_IDLE: "Nothing happened for too long.",
    pb.END_REASON_NO_SHOW: "The game did not start.",
}


class Drawing:
    def __init__(self, console: Console, view: pb.GameView) -> None:
        self._view = view
        self._in_colour = console.color_system is not None and not console.no_color
        self._seats_per_row = max(1, (console.width + 1) // (GRID_WIDTH + 1 + _GAP))
        rows = -(-len(view.players) // self._seats_per_row)
        has_room = rows * _TALL_SEAT_LINES + _OTHER_LINES <= console.height
        self._is_tall = self._in_colour and has_room and not console.options.ascii_only

    def table(self, status: Status) -> Group:
        lines = [Text(), self._heading(status.seconds_left), self._piles(), *self._side_by_side(self._seats())]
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
            turn = "Everyone turns up two cards."
        elif view.current_player_id == view.viewer_id:
            turn = "A bot plays your turn." if own_seat(view).HasField("bot") else "Your turn."
        else:
            turn = f"{name_of(view, view.current_player_id)} to play."
        rounds = f" of {view.rules.max_rounds}" if view.rules.max_rounds else ""
        heading = Text.assemble((f"Round {view.round}{rounds}", "bold"), f", to {view.rules.target_score}. {turn}")
        if view.closer_id:
            heading.append(" Last turn!", "bold red")
        if seconds_left is not None:
            heading.append(f" {duration(seconds_left)} left.", "bold red" if seconds_left <= 10 else "")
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

    def _seats(self) -> list[list[Text]]:
        seats = []
        for player in self._view.players:
            score = f"shows {player.visible_score}, total {player.total_score}"
            seats.append(self._seat(player, player.grid, score, player.player_id == self._view.current_player_id))
        return seats

    def round_result(self, result: pb.RoundResult) -> Group:
        players = {player.player_id: player for player in self._view.players}
        seats = [
            self._seat(players[each.player_id], each.grid, f"scores {each.score}, total {each.total_score}")
            for each in result.scores
        ]
        doublings = (
            Text(
                f"{name_of(self._view, each.player_id)} closed the round without the lowest score:"
                f" {each.card_sum} is doubled to {each.score}."
            )
            for each in result.scores
            if each.doubled
        )
        return Group(Text(), Text(f"Round {result.round} is counted.", "bold"), *self._side_by_side(seats), *doublings)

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
        title.truncate(GRID_WIDTH - len(remark), overflow="crop")
        title.append(remark, "dim")
        return [title, *grid_lines(grid, in_colour=self._in_colour, is_tall=self._is_tall), Text(f"  {score}")]

    def _side_by_side(self, seats: list[list[Text]]) -> Iterator[Text]:
        for start in range(0, len(seats), self._seats_per_row):
            yield Text()
            for parts in zip(*seats[start : start + self._seats_per_row], strict=True):
                for part in parts[:-1]:
                    part.truncate(GRID_WIDTH + _GAP, pad=True)
                yield Text(" ").join(parts)


def score_sheet(view: pb.GameView) -> Group:
    """The scores and winners of a game that is over."""
    standings = {standing.player_id: standing for standing in view.outcome.standings}
    sheet = Table(box=box.SIMPLE_HEAD)
    sheet.add_column("Round")
    for player in view.players:
        name = name_of(view, player.player_id) + (" (left)" if player.forfeited else "")
        sheet.add_column(Text(name), justify="right", overflow="fold")
    for number, scores in enumerate(zip(*(player.round_scores for player in view.players), strict=True), 1):
        sheet.add_row(str(number), *map(str, scores))
    sheet.add_row("Total", *(str(player.total_score) for player in view.players), style="bold")
    notes = list(map(Text, who_left(view)))
    if not view.outcome.winner_ids:
        ending = _ENDINGS.get(view.outcome.reason, "The game was stopped.")
        return Group(sheet, *notes, Text(f"{ending} Nobody won.", "bold"))
    if view.outcome.reason == pb.END_REASON_FORFEIT:
        when = "" if view.players[0].round_scores else ", before any round was counted"
        notes.append(Text(f"The game ended on a forfeit{when}."))
    sheet.add_row("Rank", *(str(standings[player.player_id].rank) for player in view.players))
    winners = " and ".join(name_of(view, player_id) for player_id in view.outcome.winner_ids)
    return Group(sheet, *notes, Text(f"{winners} won.", "bold green"))

"""Cards and names as rich text. A `Text` is never read as markup, so a player's name cannot inject any."""

from collections.abc import Sequence

from rich.text import Text

from skyjo.engine import Rules
from skyjo.engine.grid import WIDTH
from skyjo.engine.names import printable, shown_name
from skyjo.v1 import game_pb2 as pb

ROWS = "ABC"
WIDEST_GRID = 1 + 5 * WIDTH
_BACK = "grey35"
# Each colour is listed under the highest value that has it.
_COLOURS = {-1: "slate_blue1", 0: "sky_blue1", 4: "green3", 8: "gold1", 12: "indian_red1"}


def _colour_of(value: int) -> str:
    return next((colour for highest, colour in _COLOURS.items() if value <= highest), _BACK)


def card(value: int) -> Text:
    """Draws a card inside a sentence. It has its own background, so it is legible on light and dark terminals."""
    return Text.assemble((str(value), f"bold grey0 on {_colour_of(value)}"))


def place(position: int) -> str:
    """Names a position as the table labels it: position 5 is B2."""
    return f"{ROWS[position // WIDTH]}{position % WIDTH + 1}"


def name_of(view: pb.GameView, player_id: str) -> str:
    """Returns a player's name, safe to print, followed by the id if two players share the name."""
    names = {player.player_id: shown_name(player.display_name, player.player_id) for player in view.players}
    name = names.get(player_id, player_id)
    return printable(name if list(names.values()).count(name) < 2 else f"{name} ({player_id})")


def face(value: int | None, *, in_colour: bool) -> Text:
    """Draws a card on the table, four cells wide. None draws its back."""
    label = f"{'?' if value is None else value:>2}"
    if not in_colour:
        return Text(f"[{label}]")
    return Text.assemble(
        (f" {label} ", f"grey70 on {_BACK}" if value is None else f"bold grey0 on {_colour_of(value)}")
    )


def grid_lines(grid: Sequence[pb.Slot], rules: Rules, *, in_colour: bool, is_tall: bool) -> list[Text]:
    """Draws a grid with its labels, as lines of text. A tall one takes two lines for each row of cards."""
    lines = [Text(" " + "".join(f"{column + 1:>4} " for column in range(rules.columns)), "dim")]
    for row, letter in enumerate(ROWS[: rules.rows]):
        top, bottom = Text.assemble((letter, "dim")), Text(" ")
        for slot in grid[row * WIDTH : row * WIDTH + rules.columns]:
            value = slot.value if slot.HasField("value") else None
            if slot.state == pb.SLOT_STATE_CLEARED:
                top.append("   . ", "dim")
                bottom.append("     ")
            else:
                top.append(" ").append(face(value, in_colour=in_colour))
                bottom.append(" ▀▀▀▀", _BACK if value is None else _colour_of(value))
        lines += [top, bottom] if is_tall else [top]
    return lines

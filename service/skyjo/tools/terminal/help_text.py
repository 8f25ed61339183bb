"""The answer to `?`: the rules of this game, and what to type."""

from skyjo.engine import Rules
from skyjo.engine.cards import cards_in_words
from skyjo.engine.rules import Clearing, Doubling, LastTurns, Starter
from skyjo.messages.text import DOUBLED, penalty
from skyjo.tools.terminal.cards import ROWS

_COMMANDS = """\
  {card}     the card in {where}: turn it up, or swap it for the discard or for the card that you drew
  d      draw a card
  f {card}   discard the card that you drew, and flip {place}
  h      ask for a hint
  q      quit; on a server, your seat waits for you
  away   on a server, let a bot play your seat until you type back
  leave  give up your seat, for good"""

_LINE_LENGTHS = {2: "Two", 3: "Three", 4: "Four"}
_LAST_TURNS = {
    LastTurns.UP_TO_STARTER: "After the closer, only the seats before the round's starter get a last turn.",
    LastTurns.NOBODY: "After the closer, nobody gets a last turn.",
}


def help_text(rules: Rules) -> str:
    """Explains these rules and the commands.

    The opening, the starter and the last turns go unsaid if they are usual.
    """
    row, column = ROWS[min(rules.rows, 2) - 1], min(rules.columns, 2)
    lines = [
        f"Have the lowest total when someone reaches the target. {_clearing(rules)}",
        _opening(rules.opening_cards),
        f"Whoever turns up their last card first closes the round, {_closing(rules)}",
        _LAST_TURNS.get(rules.last_turns),
        "The closer starts the next round." if rules.starter is Starter.PREVIOUS_CLOSER else "",
        _COMMANDS.format(card=f"{row.lower()}{column}", place=f"{row}{column}", where=f"row {row}, column {column}"),
    ]
    return "\n".join(filter(None, lines))


def _clearing(rules: Rules) -> str:
    # A line of one card never clears.
    columns_clear = rules.clearing is not Clearing.NONE and rules.rows > 1
    rows_clear = rules.clearing is Clearing.COLUMNS_AND_ROWS and rules.columns > 1
    if columns_clear and rows_clear:
        return "A column or a row leaves the table when the cards still in it, two or more, are all equal."
    if columns_clear:
        return f"{_LINE_LENGTHS[rules.rows]} equal cards in a column leave the table."
    if rows_clear:
        return f"{_LINE_LENGTHS[rules.columns]} equal cards in a row leave the table."
    return "Equal cards stay on the table."


def _opening(cards: int) -> str:
    if cards == Rules().opening_cards:
        return ""
    at_once = " You can name several in one line." if cards > 1 else ""
    return f"Everyone turns up {cards_in_words(cards)} to open a round.{at_once}"


def _closing(rules: Rules) -> str:
    cost = penalty("their sum", rules.closer_multiplier, rules.closer_points)
    if not cost:
        return "and risks no penalty."
    sentence = f"and pays {'double' if cost == DOUBLED else cost} unless they score lowest."
    if rules.closer_multiplier > 1 and rules.doubling is Doubling.ALWAYS:
        return f"{sentence} A sum below 0 is multiplied too."
    if rules.closer_multiplier > 1 and cost != DOUBLED:
        return f"{sentence} Only a sum above 0 is multiplied."
    return sentence

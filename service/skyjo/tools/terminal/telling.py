"""Events as sentences."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rich.text import Text

from skyjo.tools.terminal.cards import card, name_of
from skyjo.tools.terminal.commands import place
from skyjo.v1.event_pb2 import Event
from skyjo.v1.game_pb2 import GameView, RoundResult

Words = tuple[str | Text, ...]


def tell(events: Sequence[Event], view: GameView) -> Iterator[Text | RoundResult]:
    """What one player did in one version is one sentence. The count of a round is left to be drawn."""
    for (_, player_id), run in groupby(_worth_telling(events), lambda event: (event.version, event.player_id)):
        if player_id:
            if deeds := [Text.assemble(*words) for event in run if (words := _deed(event))]:
                name = "You" if player_id == view.viewer_id else name_of(view, player_id)
                yield Text.assemble((name, "bold"), " ", _listed(deeds), ".")
            continue
        for event in run:
            if event.HasField("round_scored"):
                yield event.round_scored
            elif event.HasField("round_dealt"):
                yield Text(f"\nRound {event.round_dealt.round} is dealt.", "bold")
            elif event.HasField("pile_reshuffled"):
                yield Text("The discards were shuffled into a new pile.")


def _worth_telling(events: Sequence[Event]) -> Iterator[Event]:
    """Leaves out the cards that are turned up for the count, which shows them."""
    counted = {event.version for event in events if event.HasField("round_scored")}
    follows_discard = False
    for event in events:
        if follows_discard or not (event.HasField("card_revealed") and event.version in counted):
            yield event
        follows_discard = event.HasField("card_discarded")


def _deed(event: Event) -> Words:
    """Nothing for a kind that needs no telling, or that this release does not know."""
    match event.WhichOneof("kind"):
        case "card_revealed":
            return "turned up the ", card(event.card_revealed.value), f" at {place(event.card_revealed.position)}"
        case "card_drawn":
            drawn = event.card_drawn
            return ("drew the ", card(drawn.value)) if drawn.HasField("value") else ("drew a card",)
        case "card_swapped":
            swap = event.card_swapped
            where = f" at {place(swap.position)} with the {'discarded' if swap.from_discard else 'drawn'} "
            return "replaced the ", card(swap.replaced_value), where, card(swap.value)
        case "card_discarded":
            return "discarded the ", card(event.card_discarded.value)
        case "column_cleared":
            return "cleared a column of ", card(event.column_cleared.value), "s"
        case "round_closed":
            return (Text.assemble(("closed the round", "bold red")),)
        case "turn_timed_out":
            return ("ran out of time",)
        case "player_left":
            return ("left the seat to a bot",)
    return ()


def _listed(deeds: list[Text]) -> Text:
    return Text(" and ").join([Text(", ").join(deeds[:-1]), deeds[-1]]) if len(deeds) > 1 else deeds[0]

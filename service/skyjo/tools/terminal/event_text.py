"""Events as sentences."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rich.text import Text

from skyjo.messages.times import millis
from skyjo.tools.terminal.cards import card, place
from skyjo.tools.terminal.people_text import how_left, subject, was
from skyjo.tools.terminal.status import duration
from skyjo.v1.event_pb2 import ACTOR_BOT, ACTOR_SERVER, Event
from skyjo.v1.game_pb2 import GameView, RoundResult

Phrase = tuple[str | Text, ...]


def describe_events(events: Sequence[Event], view: GameView) -> Iterator[Text | RoundResult]:
    """Yields a sentence for what each player did in each version. A round's result is yielded as it is, to be drawn."""
    for (_, player_id), group in groupby(
        _without_scoring_reveals(events), lambda event: (event.version, event.player_id)
    ):
        if player_id:
            if told := [(event, parts) for at, event in enumerate(group) if (parts := _phrase(event, view, at == 0))]:
                phrases = [Text.assemble(*parts) for _, parts in told]
                yield Text.assemble((_who_did(told[0][0], view), "bold"), " ", _join_with_and(phrases), ".")
            continue
        for event in group:
            if event.HasField("round_scored"):
                yield event.round_scored
            elif event.HasField("round_dealt"):
                yield Text(f"\nRound {event.round_dealt.round} is dealt.", "bold")
            elif event.HasField("pile_reshuffled"):
                yield Text("The discards were shuffled into a new pile.")
            elif event.HasField("game_paused"):
                yield Text("The host paused the game.", "bold")
            elif event.HasField("game_resumed"):
                yield Text("The game goes on.", "bold")


def _who_did(event: Event, view: GameView) -> str:
    # When the opening ends and at the count, anyone's line can clear in the version of a bot's move.
    is_bots_move = event.actor == ACTOR_BOT and event.WhichOneof("kind") not in ("column_cleared", "row_cleared")
    return (
        "A bot in your seat" if is_bots_move and event.player_id == view.viewer_id else subject(view, event.player_id)
    )


def _without_scoring_reveals(events: Sequence[Event]) -> Iterator[Event]:
    """Leaves out the cards that are turned up for scoring, because the round's result shows them."""
    scored = {event.version for event in events if event.HasField("round_scored")}
    follows_discard = False
    for event in events:
        if follows_discard or not (event.HasField("card_revealed") and event.version in scored):
            yield event
        follows_discard = event.HasField("card_discarded")


def _phrase(event: Event, view: GameView, is_first: bool) -> Phrase:
    """Words what a player did.

    It is empty for a kind of event that is not shown, or that this release does not know.
    """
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
        case "row_cleared":
            return "cleared a row of ", card(event.row_cleared.value), "s"
        case "round_closed":
            return (Text.assemble(("closed the round", "bold red")),)
        case "turn_timed_out":
            return ("ran out of time",)
        case "player_left":
            return (how_left(view, event.player_id, event.player_left.reason),)
        case "player_away" if event.actor == ACTOR_SERVER and is_first:  # Otherwise it follows a timeout.
            return (f"{was(view, event.player_id)} set away for being disconnected",)
        case "player_away":
            return ("went away",)
        case "player_returned":
            return ("connected again and got the seat back" if event.actor == ACTOR_SERVER else "came back",)
        case "time_added":
            return (f"got {duration(millis(event.time_added.time) / 1000)} of extra time from the host",)
    return ()


def _join_with_and(phrases: list[Text]) -> Text:
    return Text(" and ").join([Text(", ").join(phrases[:-1]), phrases[-1]]) if len(phrases) > 1 else phrases[0]

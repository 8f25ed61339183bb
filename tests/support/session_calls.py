"""The calls of a session, and its replies in short."""

from skyjo.v1.session_service_pb2 import Call
from tests.support.processes import API_KEY


def read(call_id, table, credential=API_KEY, **fields):
    return Call(id=call_id, credential=credential, get_game={"game_id": table.id, **fields})


def watch(call_id, table, credential=API_KEY, **fields):
    return Call(id=call_id, credential=credential, watch_game={"game_id": table.id, **fields})


def reveal(call_id, table, player="ana", position=0):
    return Call(
        id=call_id, credential=table.tokens[player], make_move={"game_id": table.id, "move": {"reveal": position}}
    )


def cancel(call_id):
    return Call(id=call_id, cancel={})


def outcome(reply):
    """The name of its answer. For an end it is the reason, or else the code."""
    return (reply.end.reason or reply.end.code) if reply.HasField("end") else reply.WhichOneof("answer")


def outcomes(replies):
    return [outcome(reply) for reply in replies]

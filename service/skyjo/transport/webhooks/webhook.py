"""What is sent for an entry of a feed, and how it is signed."""

import hmac
import re
from base64 import b64decode, b64encode
from collections.abc import Sequence
from typing import NamedTuple

from skyjo.api.feeds import Item
from skyjo.store import Feed
from skyjo.transport.http.json_out import to_json
from skyjo.v1 import game_service_pb2 as api

TYPES = {Feed.RESULTS: "game.ended", Feed.TURNS: "turn.waiting"}
MIN_SECRET_BYTES = 16


class Message(NamedTuple):
    id: str
    body: bytes


def message_of(feed: Feed, item: Item) -> Message:
    """Its time is that of the game's last change, so it is the same in every attempt, and from a copy of the store."""
    head = f'{{"type":"{TYPES[feed]}","timestamp":"{item.game.update_time.ToJsonString()}","data":'
    return Message(item.id if isinstance(item, api.Turn) else item.game.uid, head.encode() + to_json(item) + b"}")


def key_in(secret: str) -> bytes:
    """Empty if it is not a secret."""
    parts = re.fullmatch(r"whsec_([A-Za-z0-9+/]+)={0,2}", secret)
    key = b64decode(parts[1] + "==") if parts and len(parts[1]) % 4 != 1 else b""
    return key if len(key) >= MIN_SECRET_BYTES else b""


def signed_headers(message: Message, keys: Sequence[bytes], seconds: int) -> dict[str, str]:
    signed = f"{message.id}.{seconds}.".encode() + message.body
    return {
        "webhook-id": message.id,
        "webhook-timestamp": str(seconds),
        "webhook-signature": " ".join(f"v1,{b64encode(hmac.digest(key, signed, 'sha256')).decode()}" for key in keys),
    }

"""What is sent for an entry of a feed, and how it is signed."""

import hmac
import re
from base64 import b64decode, b64encode
from collections.abc import Sequence
from typing import NamedTuple

from skyjo.api.feeds import Item
from skyjo.store.interface import Feed
from skyjo.transport.protojson.printing import to_json
from skyjo.v1 import game_service_pb2 as api

TYPES = {Feed.RESULTS: "game.ended", Feed.TURNS: "turn.waiting"}
MIN_SECRET_BYTES = 16


class Webhook(NamedTuple):
    """One message to the receiver, which is the same in every attempt."""

    id: str
    body: bytes


def webhook_of(feed: Feed, item: Item) -> Webhook:
    """The webhook for a result or a turn. Its time is the game's last change, so a copied store sends the same."""
    head = f'{{"type":"{TYPES[feed]}","timestamp":"{item.game.update_time.ToJsonString()}","data":'
    return Webhook(item.id if isinstance(item, api.Turn) else item.game.uid, head.encode() + to_json(item) + b"}")


def key_in(secret: str) -> bytes:
    """The signing key in a secret, or empty bytes if the text is no secret."""
    parts = re.fullmatch(r"whsec_([A-Za-z0-9+/]+)={0,2}", secret)
    key = b64decode(parts[1] + "==") if parts and len(parts[1]) % 4 != 1 else b""
    return key if len(key) >= MIN_SECRET_BYTES else b""


def signed_headers(webhook: Webhook, keys: Sequence[bytes], seconds: int) -> dict[str, str]:
    """The headers of one attempt, with a signature for each key."""
    signed = f"{webhook.id}.{seconds}.".encode() + webhook.body
    return {
        "webhook-id": webhook.id,
        "webhook-timestamp": str(seconds),
        "webhook-signature": " ".join(f"v1,{b64encode(hmac.digest(key, signed, 'sha256')).decode()}" for key in keys),
    }

"""For an earlier release's own tests, which compare the host's `abort_game` over gRPC with a view that came as JSON.

Protobuf keeps the fields that it does not know and JSON does not, so any later field would make the two differ.
"""

import pytest
from skyjo_client import Client


@pytest.fixture(autouse=True)
def known_fields_only(request, monkeypatch):
    abort_game = Client.abort_game

    def without_later_fields(*arguments, **fields):
        answer = abort_game(*arguments, **fields)
        answer.DiscardUnknownFields()
        return answer

    if "Fetch" in request.node.nodeid:
        monkeypatch.setattr(Client, "abort_game", without_later_fields)

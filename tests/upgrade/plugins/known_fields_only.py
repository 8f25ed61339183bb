"""For an earlier release's own tests, which compare answers that came as protobuf with those that came as JSON.

Protobuf keeps the fields that it does not know and JSON does not, so any later field would make the two differ.
"""

import pytest
from google.protobuf.json_format import MessageToDict
from skyjo_client import v1


def is_equal_in_json(one, other):
    return type(one) is type(other) and MessageToDict(one) == MessageToDict(other)


@pytest.fixture(autouse=True)
def known_fields_only(request, monkeypatch):
    for name in "GameView", "Result", "Turn":
        if "Fetch" in request.node.nodeid and hasattr(v1, name):
            monkeypatch.setattr(getattr(v1, name), "__eq__", is_equal_in_json)

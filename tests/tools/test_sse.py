from itertools import combinations_with_replacement

import pytest

from skyjo.tools.sse import EventReader

STREAM = (
    ": alive\n\n"
    'id: 2\ndata: {"name": "花"}\n\n'
    "data:one\n: a comment\ndata: two\n\n"
    "retry: 100\nevent: status\ndata: {}\n\n"
    "data: last\n\n"
    "data: cut short\n"
).encode()
EVENTS = [(b"message", '{"name": "花"}'.encode()), (b"message", b"one\ntwo"), (b"status", b"{}"), (b"message", b"last")]

with_each_line_end = pytest.mark.parametrize("line_end", [b"\n", b"\r\n"], ids=["LF", "CRLF"])


def read(*chunks):
    reader = EventReader()
    return [event for chunk in chunks for event in reader.feed(chunk)]


@with_each_line_end
@pytest.mark.parametrize(
    ("stream", "events"),
    [
        pytest.param(b"data:a\n\n", [(b"message", b"a")], id="no space after the colon"),
        pytest.param(b"data:  a \n\n", [(b"message", b" a ")], id="only one space is dropped"),
        pytest.param(b"data: a: b\n\n", [(b"message", b"a: b")], id="a colon in the value"),
        pytest.param(b"data: a\ndata\ndata: b\n\n", [(b"message", b"a\n\nb")], id="several data lines"),
        pytest.param(b"data:\n\n", [(b"message", b"")], id="empty data"),
        pytest.param(b": data: a\n\n\n\n", [], id="comments and blank lines"),
        pytest.param(b"Data: a\ndata : b\nother: c\n\n", [], id="unknown fields"),
        pytest.param(b"event: a\ndata: b\nevent:c\n\n", [(b"c", b"b")], id="the last type wins"),
        pytest.param(b"event:\ndata: a\n\n", [(b"message", b"a")], id="an empty type"),
        pytest.param(b"event: a\n\ndata: b\n\n", [(b"message", b"b")], id="an event without data is dropped"),
        pytest.param(b"data: a\n \ndata: b\n\n", [(b"message", b"a\nb")], id="a line of spaces is not blank"),
    ],
)
def test_fields_are_read_as_the_standard_says(stream, events, line_end):
    assert read(stream.replace(b"\n", line_end)) == events


def test_line_ends_can_be_mixed():
    assert read(b"data: a\r\n\ndata: b\n\r\n") == [(b"message", b"a"), (b"message", b"b")]


@with_each_line_end
def test_a_stream_can_be_split_at_any_two_points(line_end):
    stream = STREAM.replace(b"\n", line_end)
    for first, second in combinations_with_replacement(range(len(stream) + 1), 2):
        assert read(stream[:first], stream[first:second], stream[second:]) == EVENTS, (first, second)


@with_each_line_end
def test_an_event_is_returned_with_its_last_byte(line_end):
    reader, event = EventReader(), b"data: a" + 2 * line_end
    for _ in range(2):
        assert [reader.feed(bytes([byte])) for byte in event] == [[]] * (len(event) - 1) + [[(b"message", b"a")]]

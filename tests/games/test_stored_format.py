from random import Random
from zlib import crc32

import msgspec
import pytest

from skyjo.engine import Rules, Timeout
from skyjo.engine.events import PlayerLeft
from skyjo.games import stored_format
from skyjo.games.errors import Reason, Refusal
from skyjo.games.match import Entry, Match
from skyjo.games.stored_format import decode_entry, decode_match, encode_entry, encode_match
from skyjo.games.stored_format.codec import Codec
from skyjo.games.stored_format.layouts import LAYOUTS
from skyjo.games.stored_format.leave_reasons import with_logged_reason
from tests.games.random_matches import random_match
from tests.support.any_value import any_value


@pytest.mark.parametrize("seed", range(25))
def test_what_is_stored_comes_back_the_same(seed):
    departures = []
    for match, entry in random_match(seed):
        departures += [entry] * any(isinstance(event, PlayerLeft) for event in entry.events)
        loaded = decode_match(match.id, encode_match(match))
        for player in loaded.game.players:
            if player.has_left and player.leave_reason is None:
                loaded = with_logged_reason(
                    loaded, *(each for each in departures if each.version == player.left_version)
                )
        # repr tells an enum from its number, which == does not.
        assert repr(loaded) == repr(match)
        assert repr(decode_entry(match, entry.version, encode_entry(match, entry))) == repr(entry)


def test_every_kind_field_and_enum_member_has_a_place_in_some_format():
    rng = Random(0)
    for _ in range(1000):
        match, entry = any_value(Match, rng), any_value(Entry, rng)
        if isinstance(entry.change, Timeout):  # its reason for leaving is implied, and so is not arbitrary
            entry = entry._replace(events=[event for event in entry.events if not isinstance(event, PlayerLeft)])
        assert repr(decode_match(match.id, encode_match(match))) == repr(match)
        assert repr(decode_entry(match, entry.version, encode_entry(match, entry))) == repr(entry)


def test_a_game_is_written_in_the_oldest_format_that_holds_it_and_each_format_is_read(monkeypatch):
    newest = LAYOUTS[max(LAYOUTS)]
    without_hints = newest._replace(records=newest.records | {Rules: newest.records[Rules].replace("hints", "")})
    monkeypatch.setattr(stored_format, "_MATCH_CODECS", {1: Codec(without_hints, Match), 2: Codec(newest, Match)})
    match, _ = next(random_match(0))
    for hints, number in (False, 1), (True, 2):
        match = match._replace(game=match.game._replace(rules=Rules(hints=hints)))
        assert encode_match(match)[0] == number
        assert decode_match("g", encode_match(match)) == match


def with_checksum(content, start=0):
    return content + crc32(content, start).to_bytes(4)


def refusal_of(decode, *arguments):
    with pytest.raises(Refusal) as caught:
        decode(*arguments)
    assert caught.value.reason is Reason.UNREADABLE_GAME
    return caught.value.message


def test_any_changed_or_missing_byte_is_noticed():
    match, entry = next(random_match(0))
    for stored, decode in [
        (encode_match(match), lambda stored: decode_match("g", stored)),
        (encode_entry(match, entry), lambda stored: decode_entry(match, 1, stored)),
    ]:
        for index in range(1, len(stored)):
            assert "damaged" in refusal_of(decode, stored[:index] + bytes([stored[index] ^ 1]) + stored[index + 1 :])
            assert "damaged" in refusal_of(decode, stored[:index])


def test_what_belongs_elsewhere_is_not_read():
    match, entry = next(random_match(0))
    assert "another game" in refusal_of(decode_match, "h", encode_match(match))
    assert refusal_of(decode_entry, match, 2, encode_entry(match, entry))
    assert refusal_of(decode_entry, match._replace(uid=bytes(16)), 1, encode_entry(match, entry))


def test_only_a_newer_format_is_refused_as_newer():
    newer = max(LAYOUTS) + 1
    message = refusal_of(decode_match, "g", with_checksum(b"%cwhatever comes next" % newer))
    assert f"A newer release stored this game, in format {newer}" in message
    assert "damaged" in refusal_of(decode_match, "g", with_checksum(b"\x00no such format"))


def test_an_entry_of_an_unknown_kind_is_unreadable():
    match, _ = next(random_match(0))
    entry = with_checksum(b"\x01" + msgspec.msgpack.encode([0, 1, None, [255], []]), crc32(match.uid, 2))
    assert "damaged" in refusal_of(decode_entry, match, 2, entry)

from zlib import crc32

import pytest

from skyjo.games.errors import Reason, Refusal
from skyjo.games.stored_format import decode_entry, decode_match, encode_entry, encode_match
from tests.games.random_matches import random_match


@pytest.mark.parametrize("seed", range(25))
def test_what_is_stored_comes_back_the_same(seed):
    for match, entry in random_match(seed):
        # repr tells an enum from its number, which == does not.
        assert repr(decode_match(match.id, encode_match(match))) == repr(match)
        assert repr(decode_entry(match, entry.version, encode_entry(match, entry))) == repr(entry)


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


def test_a_newer_format_is_refused_by_name():
    content = b"\x02whatever comes next"
    assert "format 2" in refusal_of(decode_match, "g", content + crc32(content).to_bytes(4))

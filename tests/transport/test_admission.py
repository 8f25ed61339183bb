"""What `Admission` keeps for each caller. tests/faults/test_limits.py has the same limits behind real sockets."""

import asyncio
from contextlib import suppress
from unittest.mock import Mock

import pytest

from skyjo.model.refusals import Refusal
from skyjo.settings import Settings
from skyjo.transport.admission import Admission
from tests.support.processes import API_KEY


def bearer(credential):
    return {"authorization": f"Bearer {credential}"}


def token(number):
    return bearer(f"seat0.{number:032x}.game")


def reason_of(action, *arguments):
    with pytest.raises(Refusal) as caught:
        action(*arguments)
    return caught.value.reason.name


async def test_idle_callers_are_forgotten_but_never_one_with_a_call_or_a_stream():
    admission = Admission(Settings(token_rate=10**12, token_burst=10**12, max_calls=8, max_seat_streams=1), Mock())
    calling, watching = admission.admit(token(0)), admission.admit(token(1))
    for _ in range(8):
        admission.begin_call(calling, False)
    with pytest.raises(Refusal, match="a newer one took the place"):
        async with admission.open_stream(watching) as older:
            admission.count_stream(watching, older)
            for number in range(2, 10_000):
                admission.admit(token(number))
            async with admission.open_stream(watching) as newer:
                admission.count_stream(watching, newer)
                await asyncio.Future()
    assert len(admission._shares) < 1100
    assert reason_of(admission.begin_call, calling, False) == "OVERLOADED"


async def test_a_caller_in_debt_is_not_forgotten_among_many_others():
    admission = Admission(Settings(token_rate=1, token_burst=1), Mock())
    admission.charge_for_versions(admission.admit(token(0)), versions=20_000)
    for number in range(1, 3000):
        admission.admit(token(number))
    assert reason_of(admission.admit, token(0)) == "RATE_LIMITED"


async def test_strangers_who_fill_the_queue_are_one_caller_whatever_they_send():
    admission = Admission(Settings(api_keys=(API_KEY,)), Mock())
    for number in range(100):
        assert reason_of(admission.admit, bearer(f"guess-{number}")) == "BAD_CREDENTIAL"
    admission.is_backed_up = True
    assert reason_of(admission.admit, bearer("another guess")) == "OVERLOADED"
    assert not admission.turns_away(bearer(API_KEY))


async def test_only_a_refusal_that_anybody_would_get_is_told_as_an_overload():
    admission = Admission(Settings(max_calls=4), on_overload := Mock())
    greedy, *others = (admission.admit(token(number)) for number in range(5))
    for _ in range(4):
        admission.begin_call(greedy, False)
    assert (reason_of(admission.begin_call, greedy, False), on_overload.call_count) == ("OVERLOADED", 0)
    for caller in others[:3]:
        admission.begin_call(caller, False)
    assert (reason_of(admission.begin_call, others[3], False), on_overload.call_count) == ("OVERLOADED", 1)
    for _ in range(100):
        admission.admit(token(0))
    admission.is_backed_up = True
    assert (reason_of(admission.admit, token(0)), on_overload.call_count) == ("OVERLOADED", 1)
    for number in range(100):
        with suppress(Refusal):
            admission.admit(token(number))
    assert on_overload.call_count > 1


async def test_a_refused_move_of_the_hosts_is_told_as_an_overload_and_its_other_calls_are_not():
    admission = Admission(Settings(max_calls=4), on_overload := Mock())
    host = admission.admit({})
    for _ in range(4):
        admission.begin_call(host, False)
    for is_move in False, True:
        assert (reason_of(admission.begin_call, host, False, is_move), on_overload.call_count) == (
            "OVERLOADED",
            is_move,
        )

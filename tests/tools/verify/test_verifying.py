import json
import os
import subprocess
import sys
import sysconfig

import pytest
from click.testing import CliRunner
from google.protobuf.json_format import MessageToDict, MessageToJson

from scripts.tools import tool
from skyjo.cli import main
from skyjo.engine import Abort, EndReason, Leave, Play, Rules, Seat, Timeout, apply, new_game
from skyjo.engine.cards import commitment
from skyjo.games.match import Actor, Entry, Match
from skyjo.games.wire.records import add_to_record, record_without_steps
from skyjo.tools.verify.replay import Discrepancy, verify
from skyjo.tools.verify.saved_record import read_record
from skyjo.v1 import event_pb2, game_pb2
from skyjo.v1.game_service_pb2 import GameRecord, GetRecordResponse
from tests.support.api import HttpApi
from tests.support.docs import ROOT, run_page
from tests.support.names import AS_WRITTEN
from tests.support.processes import API_KEY, Replica
from tests.support.random_games import START, random_game
from tests.support.waiting import WAIT_SECONDS


def record_of(versions, host_chose_seed=True):
    """From `(game, change, events, now)` for each version."""
    entries = []
    for game, change, events, now in list(versions)[1:]:
        if isinstance(change, Play) and game.players[change.seat].bot:
            actor = Actor.BOT
        else:
            is_by_a_clock = getattr(getattr(change, "reason", None), "name", "") in ("IDLE", "NO_SHOW", "AWAY")
            actor = Actor.SERVER if isinstance(change, Timeout) or is_by_a_clock else Actor.HOST
        entries.append(Entry(game.version, now, actor, change, events))
    match = Match("g", b"uid", b"", (), {}, host_chose_seed, START, now, game)
    record = record_without_steps(match, is_for_host=True)
    add_to_record(record, game.players, entries)
    return record


def without(record, *fields):
    copy = GameRecord.FromString(record.SerializeToString())
    for field in fields:
        copy.ClearField(field)
    return copy


def sealed(record):
    copy = without(record, "decks")
    copy.outcome.ClearField("seed")
    return copy


def aborted_at_once(seed, stacks=(), name="Ana", reason=EndReason.ABORTED_BY_HOST):
    game, _ = new_game([Seat("ana", name), Seat("ben", "Ben")], Rules(), seed, stacks)
    abort = Abort(reason)
    return record_of([None, (apply(game, abort)[0], abort, [], START)], host_chose_seed=False)


@pytest.fixture(scope="module")
def records():
    return [record_of(random_game(seed)) for seed in range(60)]


@pytest.fixture
def record(records):
    """A game played to its end, with a bot's move, a person's, and a timeout after the opening."""

    def is_eventful(record):
        has_late_timeout = any(step.HasField("timeout") for step in record.steps[20:])
        has_bot = any(step.actor == event_pb2.ACTOR_BOT for step in record.steps)
        return record.outcome.winner_ids and has_late_timeout and has_bot

    shortest = min(filter(is_eventful, records), key=lambda record: len(record.steps))
    return GameRecord.FromString(shortest.SerializeToString())


def fails(record, message):
    with pytest.raises(Discrepancy, match=message):
        verify(record)


def renumber(record):
    for version, step in enumerate(record.steps, 2):
        step.version = version


def skyjo_verify(content, *arguments):
    return CliRunner().invoke(main, ["verify", *arguments], input=content, catch_exceptions=False)


def test_every_true_record_verifies(records):
    for record in records:
        assert verify(record).version == record.steps[-1].version
    kinds = {field.name for field in GameRecord.Step.DESCRIPTOR.oneofs_by_name["kind"].fields}
    assert {step.WhichOneof("kind") for each in records for step in each.steps} == kinds


def test_a_changed_seed_fails(record):
    record.outcome.seed += "!"
    fails(record, "The seed's SHA-256")


def test_a_changed_seed_fails_even_with_a_commitment_to_match(record):
    record.outcome.seed += "!"
    record.seed_commitment = commitment(record.outcome.seed)
    fails(record, r"steps\[|outcome\.")


def test_the_commitment_must_be_the_one_that_the_player_saw(record):
    content = MessageToJson(record)
    assert skyjo_verify(content, "--commitment", record.seed_commitment.upper()).exit_code == 0
    for other in commitment("another"), "":
        assert "not the one that you gave" in skyjo_verify(content, "--commitment", other).stderr


def test_a_changed_move_fails(record):
    last_swap = [step.move for step in record.steps if step.move.HasField("keep_drawn")][-1]
    last_swap.take_discard = last_swap.keep_drawn
    fails(record, "take_discard is not possible now")


def test_a_legal_move_that_was_not_played_fails_by_its_outcome(record):
    last_swap = [step.move for step in record.steps if step.move.HasField("keep_drawn")][-1]
    last_swap.keep_drawn = (last_swap.keep_drawn + 1) % 12
    fails(record, r"steps\[|outcome\.|rounds\[|not over")


@pytest.mark.parametrize(
    ("field", "named"), [("total_score", "totalScore"), ("rank", "rank"), ("timeouts", "timeouts")]
)
def test_a_changed_standing_fails_by_name(record, field, named):
    standing = record.outcome.standings[1]
    true = getattr(standing, field)
    setattr(standing, field, true + 1)
    fails(record, rf"outcome.standings\[1\].{named} is {true + 1}, but the steps give {true}\.")


def test_a_changed_winner_or_ending_fails(record):
    record.outcome.winner_ids.append("nobody")
    fails(record, "outcome.winnerIds")
    record.outcome.reason = game_pb2.END_REASON_IDLE
    fails(record, "outcome.reason")


@pytest.mark.parametrize(
    ("field", "named"), [("card_sum", "cardSum"), ("score", "score"), ("total_score", "totalScore")]
)
def test_a_changed_score_of_a_round_fails_by_name(record, field, named):
    score, last = record.rounds[-1].scores[1], len(record.rounds) - 1
    true = getattr(score, field)
    setattr(score, field, true + 1)
    for each in record, without(record, "uid"):
        fails(each, rf"^rounds\[{last}\].scores\[1\].{named} is {true + 1}, but the steps give {true}\.")


def test_the_first_of_several_changes_to_a_round_is_named(record):
    record.rounds[0].scores[1].doubled ^= True
    fails(record, r"rounds\[0\].scores\[1\].doubled")
    record.rounds[0].scores[0].grid[7].value = 13
    fails(record, r"rounds\[0\].scores\[0\].grid\[7\].value is 13")
    record.rounds[0].closer_id = "nobody"
    fails(record, r"rounds\[0\].closerId is 'nobody'")


def test_a_missing_extra_or_reordered_round_fails(records):
    record = without(next(each for each in records if len(each.rounds) == 2))
    record.rounds.reverse()
    fails(record, r"rounds\[0\].round is 2, but the steps give 1")
    del record.rounds[0]
    fails(record, r"rounds\[1\].round is unset, but the steps give 2")
    uncounted = aborted_at_once("0" * 64)
    uncounted.rounds.extend(record.rounds)
    fails(uncounted, r"rounds\[0\].round is 1, but the steps give unset")


def test_a_record_with_a_uid_needs_its_rounds_and_create_time(record):
    fails(without(record, "rounds"), r"rounds\[0\].round is unset")
    fails(without(record, "create_time"), "has a uid, but no createTime")
    assert verify(without(record, "uid", "rounds", "create_time")).is_over


@pytest.mark.parametrize("store", ["redis", "sqlite"])
@pytest.mark.parametrize("game_id", ["finished", "aborted"])
def test_the_records_of_release_1_0_verify(store, game_id):
    answer = json.loads((ROOT / f"tests/games/golden/format1/{store}-answers.json").read_bytes())[f"record {game_id}"]
    assert not answer["record"].keys() & {"uid", "createTime", "rounds"}
    result = skyjo_verify(json.dumps(answer))
    assert (result.exit_code, result.stderr) == (0, "")


def test_a_sealed_record_neither_verifies_nor_is_at_fault(record):
    content = MessageToJson(sealed(record))
    for flags in [], ["--commitment", record.seed_commitment]:
        result = skyjo_verify(content, *flags)
        assert (result.exit_code, result.stdout) == (3, "")
        assert "is sealed" in result.stderr and "The host's record" in result.stderr
        assert ("commitment is the one that you gave" in result.stderr) == bool(flags)
    result = skyjo_verify(content, "--commitment", commitment("another"))
    assert result.exit_code == 1
    assert "not the one that you gave" in result.stderr


def test_any_other_record_without_a_seed_is_at_fault(record):
    fails(without(sealed(record), "uid"), "has no outcome.seed")
    fails(without(sealed(record), "outcome"), "has no outcome.seed")
    with_a_deck = sealed(record)
    with_a_deck.decks.add(cards=[12])
    fails(with_a_deck, "has no outcome.seed")


def test_a_missing_or_extra_standing_fails(record):
    record.outcome.standings.add(player_id="nobody")
    fails(record, "but the steps give unset")
    del record.outcome.standings[-2:]
    fails(record, "is unset")


@pytest.mark.parametrize("hides_it", [False, True], ids=["as numbered", "renumbered"])
@pytest.mark.parametrize("order", [[1], [0, 0, 1], [1, 0]], ids=["dropped", "repeated", "reordered"])
def test_a_dropped_repeated_or_reordered_step_fails(record, order, hides_it):
    steps = list(record.steps)
    draw = next(index for index, step in enumerate(steps) if step.move.HasField("draw"))
    steps[draw : draw + 2] = [steps[draw + offset] for offset in order]
    record.ClearField("steps")
    record.steps.extend(steps)
    if hides_it:
        renumber(record)
    fails(record, r"steps\[\d+\], version" if hides_it else "missing, repeated or out of order")


def test_the_steps_must_stop_exactly_at_the_end(record):
    record.steps.append(record.steps[-1])
    renumber(record)
    fails(record, "The game is over")
    del record.steps[-2:]
    fails(record, "the game is not over")


def test_a_wrong_actor_fails(records):
    people = {event_pb2.ACTOR_PLAYER, event_pb2.ACTOR_HOST}
    examples = {}
    aborts = [aborted_at_once("0" * 64, reason=reason) for reason in (EndReason.ABORTED_BY_HOST, EndReason.IDLE)]
    for each in sorted([*records, *aborts], key=lambda record: -len(record.steps)):
        for index, step in reversed(list(enumerate(each.steps))):
            examples[step.WhichOneof("kind"), step.actor, step.abort or step.leave.reason] = each, index
    assert len(examples) == 11
    for (kind, actor, reason), (each, index) in examples.items():
        is_hosts = kind in ("abort", "paused") or reason == game_pb2.LEAVE_REASON_REMOVED
        right = people if actor in people and not is_hosts else {actor}
        for wrong in set(event_pb2.Actor.values()) - right:
            changed = GameRecord.FromString(each.SerializeToString())
            changed.steps[index].actor = wrong
            fails(changed, rf"steps\[{index}\].*Its actor must be")


def record_with(records, has_step):
    """A copy of the first record with such a step, and that step."""
    found = next(each for each in records if any(map(has_step, each.steps)))
    copy = GameRecord.FromString(found.SerializeToString())
    return copy, next(filter(has_step, copy.steps))


def test_a_changed_reason_for_leaving_fails(records):
    record, step = record_with(records, lambda step: step.leave.reason == game_pb2.LEAVE_REASON_REMOVED)
    step.leave.reason = game_pb2.LEAVE_REASON_RESIGNED
    fails(record, "leaveReason is 'LEAVE_REASON_REMOVED', but the steps give 'LEAVE_REASON_RESIGNED'")
    step.leave.reason = game_pb2.LEAVE_REASON_TIMEOUTS
    fails(record, "leave.reason cannot be TIMEOUTS")


def test_leaving_before_max_away_is_up_fails(records):
    record, _ = record_with(records, lambda step: step.leave.reason == game_pb2.LEAVE_REASON_AWAY)
    record.rules.max_away.seconds += 1000
    fails(record, "to come back has not run out")


def test_a_pause_that_names_a_player_or_is_dropped_fails(records):
    record, step = record_with(records, lambda step: step.paused)
    step.player_id = "ana"
    fails(record, "A pause must have no player")
    record.steps.remove(step)
    renumber(record)
    fails(record, "The game is not paused")


def test_only_a_record_from_before_reasons_for_leaving_may_lack_them():
    resigned = [Leave(0), Abort(EndReason.ABORTED_BY_HOST)]
    game, _ = new_game([Seat("ana", "Ana"), Seat("ben", "Ben")], Rules(), "seed")
    record = record_of([None, *((game := apply(game, change)[0], change, [], START) for change in resigned)])
    record.steps[0].leave.ClearField("reason")
    record.outcome.standings[0].ClearField("leave_reason")
    fails(record, "leaveReason")
    record.rules.ClearField("on_leave")
    fails(record, "leaveReason")
    assert verify(without(record, "uid")).is_over


def test_a_move_by_the_wrong_player_fails(record):
    step = next(step for step in record.steps if step.move.HasField("draw"))
    step.player_id = next(seat.player_id for seat in record.players if seat.player_id != step.player_id)
    fails(record, "It is not the turn of")
    step.player_id = "nobody"
    fails(record, "'nobody' is not a player")


def test_a_timeout_a_millisecond_early_fails(record):
    step = next(step for step in record.steps[20:] if step.HasField("timeout"))
    step.time.FromMilliseconds(step.time.ToMilliseconds() - 1)
    fails(record, f"version {step.version}: The time of .* has not run out")


@pytest.mark.parametrize(
    ("rules", "change", "clock"),
    [
        (Rules(opening_timeout=5_000), Timeout(0), "The time of 'ana'"),
        (Rules(start_timeout=5_000), Abort(EndReason.NO_SHOW), "The time to start"),
    ],
    ids=["timeout", "no-show"],
)
def test_the_clock_of_the_first_opening_starts_at_create_time(rules, change, clock):
    game, _ = new_game([Seat("ana", "Ana"), Seat("ben", "Ben")], rules, "seed", now=START)
    versions = [None]
    for each in change, Abort(EndReason.ABORTED_BY_HOST):
        if not game.is_over:
            game, events = apply(game, each, START + 5_000)
            versions.append((game, each, events, START + 5_000))
    record = record_of(versions)
    assert verify(record).is_over
    record.create_time.FromMilliseconds(START + 1)
    fails(record, rf"steps\[0\].*{clock} has not run out")
    fails(without(record, "uid"), "has not run out")
    assert verify(without(record, "uid", "create_time")).is_over


def test_no_step_is_before_create_time():
    record = aborted_at_once("0" * 64)
    assert record.create_time == record.steps[0].time and verify(record).is_over
    record.create_time.FromMilliseconds(START + 1)
    fails(record, r"steps\[0\].*before createTime")


def test_time_cannot_run_backwards(record):
    record.steps[5].time.seconds -= 1000
    fails(record, r"steps\[5\].*Its time")


@pytest.mark.parametrize("reason", [0, 99, game_pb2.END_REASON_TARGET_SCORE, game_pb2.END_REASON_MOVE_LIMIT])
def test_an_abort_needs_a_reason_that_applies(reason):
    record = aborted_at_once("0" * 64)
    record.steps[0].abort = record.outcome.reason = reason
    fails(record, r"steps\[0\]")


def test_a_deal_that_the_host_chose_must_say_so():
    stacked = aborted_at_once("0" * 64, stacks=[(12, 12)])
    assert "could know hidden cards" in skyjo_verify(MessageToJson(stacked)).stdout
    stacked.custom_deal = False
    fails(stacked, "stacked decks, but customDeal is false")
    fails(aborted_at_once("my lucky seed"), "not one that a server picks")
    assert "could know" not in skyjo_verify(MessageToJson(aborted_at_once("0" * 64))).stdout


def test_an_impossible_table_fails(record):
    del record.players[1:]
    fails(record, "players must hold 2 to 8")


def test_the_command_prints_the_score_sheet_or_the_first_fault(record, tmp_path):
    file = tmp_path / "record.json"
    file.write_text(MessageToJson(GetRecordResponse(record=record)))
    result = skyjo_verify(None, str(file))
    totals = {standing.player_id: standing.total_score for standing in record.outcome.standings}
    assert (result.exit_code, result.stderr) == (0, "")
    assert ["Total", *(str(totals[seat.player_id]) for seat in record.players)] in map(
        str.split, result.stdout.splitlines()
    )
    record.outcome.standings[0].total_score -= 1
    result = skyjo_verify(MessageToJson(record), "-")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "outcome.standings[0].totalScore" in result.stderr


def as_json(content, *arguments):
    """The exit code and the object, whose message must be what the command says without --json."""
    result, plain = skyjo_verify(content, "--json", *arguments), skyjo_verify(content, *arguments)
    report = json.loads(result.stdout)
    assert (result.exit_code, result.stderr) == (plain.exit_code, "")
    assert report.pop("message") in plain.output
    return result.exit_code, report


def test_json_has_the_same_fields_for_every_result(record):
    facts = {"game_id": "g", "seed_commitment": record.seed_commitment, "custom_deal": True, "warning": None}
    assert as_json(MessageToJson(record)) == (0, {"result": "verified"} | facts)
    assert as_json(MessageToJson(without(record, "rounds"))) == (1, {"result": "fault"} | facts)
    assert as_json("<html>") == (2, {"result": "unreadable"} | dict.fromkeys(facts))
    assert as_json(MessageToJson(sealed(record))) == (3, {"result": "sealed"} | facts)
    assert "prize" in as_json(json.dumps(MessageToDict(record) | {"prize": 5}))[1]["warning"]


@pytest.mark.parametrize(("name", "cause"), [("missing.json", "No such file"), ("", "Is a directory")])
def test_a_file_that_cannot_be_opened_is_unreadable(tmp_path, name, cause):
    file = str(tmp_path / name)
    code, report = as_json(None, file)
    assert (code, report["result"]) == (2, "unreadable")
    assert f"{file} cannot be read: {cause}" in skyjo_verify(None, file).stderr


def test_a_terminal_is_not_waited_for():
    controller, terminal = os.openpty()
    with os.fdopen(controller), os.fdopen(terminal) as stdin:
        command = [sys.executable, "-m", "skyjo", "verify", "--json"]
        result = subprocess.run(command, stdin=stdin, capture_output=True, timeout=WAIT_SECONDS)
    assert result.returncode == 2
    assert "pipe a record in" in json.loads(result.stdout)["message"]


def test_json_has_an_id_as_it_is_and_cannot_steer_a_terminal():
    record = aborted_at_once("0" * 64)
    record.game_id = "\x1b[2J\x9b\u202e花"
    output = skyjo_verify(MessageToJson(record), "--json").stdout
    assert output.replace("\n", "").isprintable()
    assert json.loads(output)["game_id"] == record.game_id


def test_a_name_stays_text():
    result = skyjo_verify(MessageToJson(aborted_at_once("0" * 64, name="[red]\x1b[2J:smile:")))
    assert r"[red]\x1b[2J:smile:" in result.stdout


@pytest.mark.parametrize("name", AS_WRITTEN)
def test_a_name_is_shown_as_written(name):
    record = aborted_at_once("0" * 64, name=name)
    assert name in skyjo_verify(MessageToJson(record)).stdout
    record.outcome.winner_ids.append(name)
    assert f"is ['{name}'], but" in skyjo_verify(MessageToJson(record)).stderr


def test_a_record_with_a_name_that_shows_nothing_verifies_and_shows_the_id():
    record = aborted_at_once("0" * 64)
    record.players[0].display_name = " "  # as release 1.0 gave it
    result = skyjo_verify(MessageToJson(record))
    assert result.exit_code == 0
    assert ["Round", "ana", "Ben"] in [line.split() for line in result.stdout.splitlines()]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize(
    "form",
    [
        '{"record": RECORD}',
        "\r\n  RECORD\r\n",
        'HTTP/1.1 200 OK\r\ncontent-type: application/json\r\n\r\n{"record": RECORD}',
        '\nResponse contents:\n{\n  "record": RECORD\n}\n\nResponse trailers received:\n(empty)\n',
    ],
    ids=["answer", "bare", "curl -i", "grpcurl -v"],
)
def test_a_record_is_read_as_people_save_it(form, encoding):
    record = aborted_at_once("0" * 64, name="Chloé 花")
    for options in {}, {"preserving_proto_field_name": True, "use_integers_for_enums": True}:
        text = form.replace("RECORD", MessageToJson(record, ensure_ascii=False, **options))
        assert read_record(text.encode(encoding)) == (record, "")


def test_a_field_of_a_newer_server_is_named_as_not_checked(record):
    result = skyjo_verify(json.dumps(MessageToDict(record) | {"prize": 5}))
    assert result.exit_code == 0
    assert "not checked" in result.stderr and "prize" in result.stderr


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"<html>", "holds no JSON object"),
        (b'{"record": {"steps": [', "is not whole JSON"),
        (b'{"steps": []}\n{"steps": []}', "more than one"),
        (b'{"game": {}}', "holds no record"),
        (b'{"record": null}', "holds no record"),
        (b'{"error": {"message": "Not over.\\u001b"}}', r"holds an error, not a record: Not over.\x1b"),
        (b'{"steps": [], "gameId": "\xe9"}', "is not UTF-8"),
        (b'{"steps": [], "gameId": "\\ud800"}', "not a well-formed record"),
        (b'{"steps": [], "customDeal": true, "custom_deal": false}', "twice"),
        (b'{"steps": [{"version": "two"}]}', "in steps: in version"),
        (b'{"steps": [{"version": 1e999}]}', "not a well-formed record"),
        (b'{"steps": [{"time": 5}]}', "not a well-formed record"),
        (b'{"steps": [{"version": NaN}]}', "not a well-formed record"),
        (b'{"steps": [5]}', "not a well-formed record"),
        (b'{"steps": [], "outcome": 5}', "not a well-formed record"),
        pytest.param(b'{"steps": ' + b"[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_a_file_without_a_record_is_refused_with_its_cause(content, cause):
    result = skyjo_verify(content)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


@pytest.mark.needs_programs
async def test_a_servers_records_verify_as_curl_and_grpcurl_save_them(running):
    replica = running(Replica())
    players = [{"player_id": "ana"}, {"player_id": "ben"}, {"player_id": "bot", "bot": "BOT_LEVEL_EASY"}]
    clock = {"turn_timeout": {"nanos": 100_000_000}, "max_rounds": 1}
    async with HttpApi(replica) as api:
        await api.CreateGame(game_id="timeouts", players=players, rules=clock | {"max_timeouts": 3})
        created = await api.CreateGame(game_id="aborted", players=players, decks=[{"cards": [0, -2]}])
        await api.MakeMove(credential=created.seat_tokens["ana"], game_id="aborted", move={"reveal": 0})
        await api.LeaveGame(game_id="aborted", player_id="ben")
        await api.AbortGame(game_id="aborted")
        await api.CreateGame(game_id="finished", players=[players[2], players[2] | {"player_id": "other"}], rules=clock)
        for game_id, ending in ("timeouts", "Every person left."), ("aborted", "The host ended"), ("finished", "Rank"):
            async with api.WatchGame(game_id=game_id) as messages:
                async for _ in messages:
                    pass
            key = f"Bearer {API_KEY}"
            over_http = await api.client.get(f"/v1/games/{game_id}/record", headers={"authorization": key})
            call = [tool("grpcurl"), "-plaintext", "-H", f"authorization: {key}", "-d", f'{{"game_id": "{game_id}"}}']
            over_grpc = subprocess.check_output([*call, replica.grpc, "skyjo.v1.GameService/GetRecord"])  # noqa: ASYNC221
            for content in over_http.content, over_grpc:
                result = skyjo_verify(content)
                assert (result.exit_code, result.stderr) == (0, "")
                assert ending in result.stdout


async def test_of_a_sealed_game_only_the_hosts_record_verifies(running):
    players = [{"player_id": "ana"}, {"player_id": "ben"}]
    async with HttpApi(running(Replica())) as api:
        created = await api.CreateGame(
            game_id="g", players=players, decks=[{"cards": [0]}], labels={"cup": "1"}, seal_deal=True
        )
        await api.AbortGame(game_id="g")
        for credential, code in (API_KEY, 0), (created.seat_tokens["ana"], 3), (created.spectator_token, 3):
            content = MessageToJson(await api.GetRecord(credential=credential, game_id="g"))
            assert skyjo_verify(content, "--commitment", created.game.seed_commitment).exit_code == code


@pytest.mark.needs_programs
def test_the_example_in_the_docs_runs(running, monkeypatch):
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=":")
    run_page("docs/verifying.md", running(Replica(api_keys=None)))

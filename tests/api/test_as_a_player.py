"""A key that names a player gets that player's own answer, and one call alone gives a sealed deal away."""

from hashlib import sha256
from random import Random

import pytest

from skyjo.api.access import Access
from skyjo.api.calls import CALLS
from skyjo.matches.history import VERSIONS_PER_SLICE
from skyjo.messages.values import rules_message
from skyjo.transport.methods import METHODS
from skyjo.v1 import game_pb2 as pb
from tests.support.api import Refused, refused
from tests.support.games import Table, deal, plainest_move
from tests.support.local import local_api
from tests.support.local_server import local_server
from tests.support.processes import API_KEY, READ_KEY
from tests.support.random_games import random_game
from tests.support.waiting import eventually
from tests.support.webhook_receiver import Receiver

SEAT_CALLS = {name for name, call in CALLS.items() if call.access is not Access.HOST}
READS = {name for name in SEAT_CALLS if METHODS[name].only_reads}
LABELS = {"private-label": "private-value"}
ENDINGS = [ending for ending in pb.EndReason.values() if ending]
LIMITS = {"read_keys": (READ_KEY,), "token_rate": 10**6, "token_burst": 10**6}


def random_setup(number, ending, is_sealed):
    """Seats, house rules and decks are those of a random game. No clock runs but the one that is to end it."""
    rng, game = Random(number), next(random_game(3 * number + 2 * (number % 2)))[0]
    rules = rules_message(game.rules)
    for clock in "turn_timeout", "opening_timeout", "start_timeout", "max_away", "bot_delay", "presence":
        rules.ClearField(clock)
    for clock in "time_bank", "time_increment", "disconnect_grace":
        rules.ClearField(clock)
    rules.hints = True
    rules.max_rounds = 2 if ending == pb.END_REASON_MAX_ROUNDS else 0
    rules.target_score = 1 if ending == pb.END_REASON_TARGET_SCORE else 1000
    rules.on_leave = pb.ON_LEAVE_FORFEIT if ending == pb.END_REASON_FORFEIT else pb.ON_LEAVE_PLAY_ON
    if ending == pb.END_REASON_NO_SHOW:
        rules.start_timeout.FromMilliseconds(100)
    return {
        "players": [{"player_id": player.id} for player in game.players[:3]],
        "rules": rules,
        "seed": rng.randbytes(16).hex() if number % 3 else "",
        "decks": [{"cards": stack} for stack in [*game.stacks, rng.sample(range(13), 5)][number % 4 == 3 :]],
        "labels": LABELS,
        "seal_deal": is_sealed,
        "notify_after": {},
    }


class Comparison:
    """Makes each call in a player's name with every credential, and keeps what was answered."""

    def __init__(self, table, rng):
        self.table, self.rng = table, rng
        self.answers, self.answered = [], set()

    async def ask(self, name, credential, **fields):
        call = getattr(self.table.api, name)(credential=credential, game_id=self.table.id, **fields)
        try:
            if METHODS[name].is_stream:
                async with call as stream:
                    messages = [await anext(stream)]
                    while not messages[-1].HasField("game"):
                        messages.append(await anext(stream))
            else:
                messages = [await call]
        except Refused as refusal:
            return refusal.reason, refusal.message, refusal.metadata
        for message in messages:
            if "game" in message.DESCRIPTOR.fields_by_name and message.HasField("game"):
                message.game.ClearField("server_time")
        self.answered.add(name)
        return messages

    async def compare(self, name, player, **fields):
        """A change is made by whoever comes first, and is a repeat for the other."""
        credentials = [self.table.tokens[player], API_KEY, *([READ_KEY] if name in READS else [])]
        self.rng.shuffle(credentials)
        answers = [await self.ask(name, credential, player_id=player, **fields) for credential in credentials]
        if isinstance(answers[0], list):
            self.answers += answers[0]
            if name == "MakeMove":
                assert [answer.duplicate for [answer] in answers] == [False, True]
                answers[1][0].duplicate = False
        assert answers[1:] == answers[:-1], name
        return answers[0]

    async def look(self):
        player = self.rng.choice(list(self.table.tokens))
        version = self.rng.randint(1, (await self.table.view()).version)
        requests = {
            "GetGame": [{"include_text": True}, {"at_version": version}],
            "WatchGame": [{}, {"after_version": version - 1}],
            "ListEvents": [{}, {"after_version": version - 1, "page_size": 3}],
            "SuggestMove": [{"level": "BOT_LEVEL_NORMAL"}, {"level": "BOT_LEVEL_EASY", "at_version": version}],
            "GetRecord": [{}],
        }
        for name in sorted(READS):
            for fields in requests[name]:
                # A long answer is kept for a moment, so the keys' own comes first.
                for key in (API_KEY, READ_KEY) if CALLS[name].access is Access.VIEWER else ():
                    await self.ask(name, key, **fields)
                await self.compare(name, player, **fields)

    async def move(self):
        """Makes one move, and says whether there was one to make."""
        waiting_for = (await self.table.view()).waiting_for
        if waiting_for:
            player = self.rng.choice(waiting_for)
            view = await self.table.view(player)
            move = self.rng.choice(view.legal_moves) if self.rng.random() < 0.2 else plainest_move(view)
            fields = {"move": move, "request_id": str(view.version), "include_text": self.rng.random() < 0.2}
            await self.compare("MakeMove", player, **fields)
        return bool(waiting_for)

    async def play(self, ending):
        api, game_id = self.table.api, self.table.id
        is_played_out = ending in (pb.END_REASON_TARGET_SCORE, pb.END_REASON_MAX_ROUNDS)
        moves = 1000 if is_played_out else 0 if ending == pb.END_REASON_NO_SHOW else self.rng.randint(20, 30)
        for count in range(moves):
            if count % 40 == 0:
                await self.look()
                for away in True, False:
                    await self.compare("SetAway", next(iter(self.table.tokens)), away=away)
            if not await self.move():
                break
        if ending in (pb.END_REASON_FORFEIT, pb.END_REASON_ABANDONED):
            for player in self.table.tokens:
                await self.compare("LeaveGame", player)
        elif ending == pb.END_REASON_ABORTED_BY_HOST:
            await api.AbortGame(game_id=game_id)


@pytest.mark.parametrize("is_sealed", [True, False], ids=["sealed", "open"])
@pytest.mark.parametrize("number", range(len(ENDINGS)), ids=[pb.EndReason.Name(ending) for ending in ENDINGS])
async def test_a_key_that_names_a_player_gets_the_tokens_answer_and_no_secret(number, is_sealed, monkeypatch):
    ending = ENDINGS[number]
    setup = random_setup(number + len(ENDINGS) * is_sealed, ending, is_sealed)
    idle = {"idle_ttl": 100} if ending == pb.END_REASON_IDLE else {}
    # The scheduler starts after the play, so that no bot or clock changes the game between two answers.
    async with local_api("memory://", scheduling=False, **LIMITS, **idle) as api:
        table = Table(api, await api.CreateGame(**setup))
        comparison = Comparison(table, Random(number))
        await comparison.play(ending)
        if ending == pb.END_REASON_MOVE_LIMIT:
            monkeypatch.setattr("skyjo.engine.game.VERSION_LIMIT", (await table.view()).version + 1)
            await table.step()
        await api.service.outages.begin()
        api.start_scheduling()
        last = await table.until_over()
        assert last.outcome.reason == ending
        await comparison.look()

        whole = (await api.GetRecord(game_id=table.id)).record
        seed = whole.outcome.seed
        assert sha256(seed.encode()).hexdigest() == last.seed_commitment
        assert [list(deck.cards) for deck in whole.decks] == [list(deck["cards"]) for deck in setup["decks"]]
        assert whole.labels == LABELS
        assert len(whole.steps) > VERSIONS_PER_SLICE or ending == pb.END_REASON_NO_SHOW

        for_players = b"".join(answer.SerializeToString() for answer in comparison.answers)
        assert b"private-" not in for_players
        assert (seed.encode() in for_players) == (not is_sealed)
        decks = [deck for answer in comparison.answers if hasattr(answer, "record") for deck in answer.record.decks]
        assert decks == ([] if is_sealed else list(whole.decks))

        for key in API_KEY, READ_KEY:
            for answer in await answers_with_an_outcome(api, table.id, key):
                assert (seed.encode() in answer.SerializeToString()) == (not is_sealed)
            assert seed not in str(await api.ListTurns(credential=key))
        if is_sealed:
            whole.ClearField("decks")
            whole.outcome.ClearField("seed")
        assert (await api.GetRecord(credential=READ_KEY, game_id=table.id)).record == whole
        whole.ClearField("labels")
        assert (await api.GetRecord(credential=table.spectator, game_id=table.id)).record == whole

    if ending == pb.END_REASON_FORFEIT:
        assert comparison.answered == SEAT_CALLS


async def answers_with_an_outcome(api, game_id, key):
    """Those that a key gets in its own name, but for the record."""

    async def results():
        return (await api.ListResults(credential=key)).results

    [listed], summary = await eventually(results), (await api.GetGame(credential=key, game_id=game_id)).summary
    assert listed.game.labels == summary.labels == LABELS
    async with api.WatchResults(credential=key) as watched, api.WatchGame(credential=key, game_id=game_id) as updates:
        answers = [listed, summary, await anext(watched), await anext(updates)]
    past = await api.GetGame(credential=key, game_id=game_id, at_version=summary.version)
    events = await api.ListEvents(credential=key, game_id=game_id, after_version=summary.version - 1)
    return [*answers, past.game, past.summary, events]


async def test_no_webhook_has_a_sealed_seed_even_of_a_deleted_game(running):
    receiver, rng = running(Receiver()), Random(0)
    seeds = {name: rng.randbytes(16).hex() for name in ("sealed", "deleted", "open")}
    async with local_server("memory://", "skyjo", **receiver.local_settings) as server:
        for name, seed in seeds.items():
            await deal(server.api, game_id=name, seed=seed, seal_deal=name != "open", notify_after={})
            await eventually(lambda name=name: name in str(receiver.messages("turn.waiting")))
            await (server.api.DeleteGame if name == "deleted" else server.api.AbortGame)(game_id=name)
        await eventually(lambda: len(receiver.messages("game.ended")) >= len(seeds))
    bodies = b"".join(request.body for request in receiver.requests).decode()
    assert [name for name, seed in seeds.items() if seed in bodies] == ["open"]


@pytest.mark.parametrize("seed", ["daily-2026-12-29", "a" * 31, "g" * 32, "0x" + "a1" * 16, "a1" * 16 + "\n"])
async def test_a_sealed_seed_that_is_not_32_hex_digits_is_refused(seed):
    async with local_api("memory://") as api:
        with refused("INVALID_FIELD", field="seed") as caught:
            await deal(api, seed=seed, seal_deal=True)
        assert "openssl rand -hex 32" in caught.value.message
        assert (await (await deal(api, seed=seed)).view()).seed_commitment == sha256(seed.encode()).hexdigest()

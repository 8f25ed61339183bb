"""The clocks as docs/rules.md words them: counters that lose one tick at a time. It shares no code with the engine."""

from dataclasses import dataclass

TICK = 100
THIRTY_DAYS = 30 * 24 * 3600 * 1000


@dataclass
class Person:
    bank: int | None
    shown_bank: int | None
    moves_left: int = 0  # of this opening or turn
    time: int | None = None  # before the bank
    uses_bank: bool = False
    has_revealed: bool = False
    is_away: bool = False
    away_time: int | None = None
    was_disconnected: bool = False
    is_watching: bool = False
    grace: int | None = None
    run: int = 0
    stand_in_turns: int = 0
    has_moved: bool = False

    @property
    def time_left(self):
        return None if self.time is None else self.time + (self.bank if self.uses_bank else 0)


class PlainClocks:
    def __init__(self, rules, seats):
        self.rules = rules
        self.people = {seat: Person(rules.time_bank, rules.time_bank) for seat in seats}
        self.is_paused = self.is_opening = self.may_be_no_show = False

    def running(self):
        """The time left of each person whose clock is running."""
        awaited = {seat: each for seat, each in self.people.items() if each.moves_left and not each.is_away}
        return {seat: each.time_left for seat, each in awaited.items() if each.time is not None and not self.is_paused}

    def absences(self):
        away = {seat: each.away_time for seat, each in self.people.items() if each.away_time is not None}
        return {} if self.is_paused else away

    def graces(self):
        return {seat: each.grace for seat, each in self.people.items() if each.grace is not None and not each.is_away}

    def tick(self):
        for seat in self.running():
            person = self.people[seat]
            if person.time:
                person.time -= TICK
            else:
                person.bank -= TICK
        for seat in self.absences():
            self.people[seat].away_time -= TICK
        for seat in self.graces():
            self.people[seat].grace -= TICK

    def deal(self, round):
        rules = self.rules
        self.is_opening, self.may_be_no_show = True, round == 1 and rules.start_timeout is not None
        for person in self.people.values():
            self._begin(person, rules.opening_cards, rules.opening_timeout)
            if self.may_be_no_show:
                person.time, person.uses_bank = rules.start_timeout, False
            elif round > 1 and person.time is not None:
                person.time += rules.round_break

    def start_turn(self, seat):
        self.is_opening = self.may_be_no_show = False
        if seat in self.people:
            self._begin(self.people[seat], 1, self.rules.turn_timeout)

    def _begin(self, person, moves, time):
        person.moves_left, person.uses_bank = moves, person.bank is not None
        person.time = (time or 0) if person.uses_bank else time

    def move(self, seat, is_draw):
        if (person := self.people.get(seat)) is None:
            return
        person.has_revealed = True
        person.has_moved |= not person.is_away
        person.moves_left -= not is_draw
        if person.moves_left:
            return
        if person.is_away:
            person.stand_in_turns += not self.is_opening
        else:
            person.run = 0
        self._finish(person, earns=not person.is_away)

    def time_out(self, seat):
        """Returns whether that was one timeout too many."""
        person = self.people[seat]
        person.run, person.moves_left, person.has_revealed = person.run + 1, 0, True
        self._finish(person, earns=True)
        return person.run == self.rules.max_timeouts

    def _finish(self, person, earns):
        if person.bank is not None:
            increment = self.rules.time_increment if earns and not self.is_opening else 0
            person.bank = person.shown_bank = min(person.bank + increment, THIRTY_DAYS)

    def add_time(self, seat, time):
        person = self.people[seat]
        time = min(time, THIRTY_DAYS - person.shown_bank)
        person.bank, person.shown_bank = person.bank + time, person.shown_bank + time

    def go_away(self, seat, by_disconnect=False):
        person = self.people[seat]
        person.is_away, person.away_time, person.was_disconnected = True, self.rules.max_away, by_disconnect

    def come_back(self, seat):
        person = self.people[seat]
        person.is_away, person.away_time, person.was_disconnected = False, None, False
        if person.run == self.rules.max_timeouts:
            person.run = 0
        if person.grace is not None:
            person.grace = self.rules.disconnect_grace

    def watch(self, seat, is_watching):
        """Returns whether that gives the seat back."""
        person = self.people[seat]
        person.is_watching, person.grace = is_watching, None if is_watching else self.rules.disconnect_grace
        return is_watching and person.was_disconnected

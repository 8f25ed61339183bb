"""Prints what a decision of the expert costs, in games among experts. Bots decide on the server's event loop."""

from statistics import fmean, quantiles
from time import thread_time

from skyjo.bots import choose_move
from skyjo.engine import BotLevel, Phase, Play, Rules, Seat, apply, awaited_seats, new_game, view_of

DECISIONS = 20_000


def milliseconds_in_game(seats: int, seed: str) -> list[float]:
    """The CPU time of each decision. The opening takes no thought, so it is left out."""
    game, _ = new_game([Seat(f"seat-{seat}", f"Seat {seat}") for seat in range(seats)], Rules(), seed)
    times = []
    while awaited := awaited_seats(game):
        view = view_of(game, awaited[0])
        started = thread_time()
        move = choose_move(BotLevel.EXPERT, view)
        if view.table.phase is not Phase.OPENING:
            times.append(1000 * (thread_time() - started))
        game, _ = apply(game, Play(view.seat, move))
    return times


def main() -> None:
    for seats in 2, 4, 8:
        times: list[float] = []
        while len(times) < DECISIONS:
            times += milliseconds_in_game(seats, f"timing/{len(times)}")
        print(f"{seats} seats: mean {fmean(times):.2f} ms, 99.9th percentile {quantiles(times, n=1000)[-1]:.1f} ms")


if __name__ == "__main__":
    main()

"""`python profiled.py <file> serve` is `skyjo serve`, with cProfile on from SIGUSR1 until SIGUSR2."""

import cProfile
import signal
import sys
from pathlib import Path

from skyjo.cli import main

if __name__ == "__main__":
    destination = Path(sys.argv.pop(1))
    profile = cProfile.Profile()

    def save(*_: object) -> None:
        profile.dump_stats(unfinished := destination.with_suffix(".part"))
        unfinished.rename(destination)

    signal.signal(signal.SIGUSR1, lambda *_: profile.enable())
    signal.signal(signal.SIGUSR2, save)
    main()

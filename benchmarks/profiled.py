"""`python profiled.py serve` is `skyjo serve`, with cProfile on from each SIGUSR1 until the next SIGUSR2.

The profile is then the file `server.prof`, in the working directory.
"""

import cProfile
import signal
from pathlib import Path

from skyjo.cli import main

if __name__ == "__main__":
    profile = cProfile.Profile()

    def save(*_: object) -> None:
        profile.dump_stats("server.part")
        profile.clear()
        Path("server.part").rename("server.prof")

    signal.signal(signal.SIGUSR1, lambda *_: profile.enable())
    signal.signal(signal.SIGUSR2, save)
    main()

"""A person at a pseudo-terminal."""

import io
import re
import signal
import sys
import termios

import pexpect

from tests.support.processes import environment
from tests.support.waiting import WAIT_SECONDS

QUESTION = r"Turn up a card \(such as (\w+)\)|Draw \((d)\)|flip one \((f \w+)\)"
OWN_MOVE = r"You\S* (turned up|drew|discarded|replaced)"
SCORE_SHEET = r" won\."


class Person:
    def __init__(self, *arguments, **variables):
        inherited = {
            name: value for name, value in environment().items() if name not in ("NO_COLOR", "COLUMNS", "LINES")
        }
        env = inherited | {"TERM": "xterm-256color", "PYTHONUTF8": "1"} | variables
        self.terminal = pexpect.spawn(
            sys.executable,
            ["-m", "skyjo", *arguments],
            env=env,
            encoding="utf-8",
            timeout=WAIT_SECONDS,
            # As in the foreground of a shell. Under a background job it would inherit an ignored SIGINT.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        self.terminal.delaybeforesend = None
        self.terminal.logfile_read = io.StringIO()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.terminal.close(force=True)

    @property
    def output(self):
        return self.terminal.logfile_read.getvalue()

    @property
    def text(self):
        """Without colours and cursor movements."""
        return re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", self.output)

    def sees(self, pattern):
        self.terminal.expect(pattern)

    def types(self, line):
        self.terminal.send(f"{line}\r")

    def plays(self, moves=1000):
        """Draws, discards and flips, which ends a round in ten turns. Stops at the score sheet."""
        for _ in range(moves):
            if self.terminal.expect([SCORE_SHEET, QUESTION]) == 0:
                return
            self.types(next(filter(None, self.terminal.match.groups())))
            self.sees(OWN_MOVE)

    def exit_code(self):
        """Also checks that the terminal is as it was, with its echo and its cursor."""
        self.sees(pexpect.EOF)
        assert termios.tcgetattr(self.terminal.child_fd)[3] & termios.ECHO
        assert self.output.rfind("\x1b[?25h") >= self.output.rfind("\x1b[?25l")
        assert "Traceback" not in self.output
        return self.terminal.wait()

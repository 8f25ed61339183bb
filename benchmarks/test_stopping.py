import os
import signal
import subprocess
import sys
from contextlib import suppress

import psutil

from tests.support.processes import as_background_job, environment
from tests.support.waiting import WAIT_SECONDS, wait_until


def test_sigterm_ends_a_benchmark_in_the_background_and_its_servers(tmp_path):
    command = [sys.executable, "-m", "benchmarks.main", "--only=http", "--rounds=40", f"--output={tmp_path}"]
    with as_background_job():
        benchmark = psutil.Popen(command, env=environment(), stderr=subprocess.PIPE, text=True, start_new_session=True)
    try:
        servers = wait_until(lambda: len(children := benchmark.children()) >= 2 and children)
        benchmark.terminate()
        assert "Aborted!" in benchmark.communicate(timeout=WAIT_SECONDS)[1]
        assert [server for server in servers if server.is_running()] == []
    finally:
        with suppress(ProcessLookupError):
            os.killpg(benchmark.pid, signal.SIGKILL)

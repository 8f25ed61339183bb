"""The servers that the fault tests run. `python -m tests.faults.programs` fetches them all."""

from scripts.tools import TOOLS, Source, _fetch, tool


def redis_7():
    """Kept apart from the Redis of the other tests, which is the newest."""
    program = TOOLS / "redis-7" / "bin" / "redis-server"
    if not program.exists():
        _fetch(program.name, Source(conda="redis-server=7.0", debian="redis-server"), program.parents[1])
    return str(program)


def sqlite():
    return tool("sqlite3", Source(conda="sqlite", debian="sqlite3"))


def jq():
    return tool("jq", Source(conda="jq", debian="jq", brew="jq"))


def openssl():
    return tool("openssl", Source(conda="openssl", debian="openssl"))


def redis_cli():
    return tool("redis-cli", Source(conda="redis-server", debian="redis-tools", brew="redis"))


if __name__ == "__main__":
    print(tool("redis-server"), tool("valkey-server"), redis_7(), sqlite(), sep="\n")
    print(tool("curl"), jq(), openssl(), redis_cli(), sep="\n")

"""The Lua scripts. Each is atomic but does not roll back, so each checks everything before it writes."""

from hashlib import sha1
from importlib.resources import files


class Script:
    """`flags` decide what a full Redis does: with none, it refuses the script whole, before its first line."""

    def __init__(self, name: str, flags: str = "", *, durable: bool = False) -> None:
        body = files(__package__).joinpath("lua", f"{name}.lua").read_text()
        self.source = f"#!lua flags={flags}\n{body}" if flags else f"#!lua\n{body}"
        self.sha = sha1(self.source.encode(), usedforsecurity=False).hexdigest()
        self.durable = durable


PING = Script("ping", "allow-oom")
CHECK_ACCESS = Script("check_access", "no-writes,allow-stale")
# These only read, but lack `no-writes` so that a Redis replica refuses them. Its data may be old or missing.
LOAD = Script("load", "allow-oom")
READ = Script("read", "allow-oom")
READ_RESULTS = Script("read_results", "allow-oom")
READ_PRESENCE = Script("read_presence", "allow-oom")
CREATE = Script("create", durable=True)
COMMIT = Script("commit", durable=True)
COMMIT_EVEN_IF_FULL = Script("commit", "allow-oom", durable=True)
FENCE = Script("fence", "allow-oom", durable=True)
ADD_RESULT = Script("add_result", "allow-oom", durable=True)
RETIRE = Script("retire", "allow-oom", durable=True)
CLAIM = Script("claim", "allow-oom")
RENEW_CLAIMS = Script("renew_claims", "allow-oom")
POSTPONE = Script("postpone", "allow-oom")
TRIM_RESULTS = Script("trim_results", "allow-oom")
HEARTBEAT = Script("heartbeat")
SET_PRESENCE = Script("set_presence", "allow-oom")

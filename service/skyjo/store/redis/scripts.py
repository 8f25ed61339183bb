"""The Lua scripts. Each is atomic but does not roll back, so each checks everything before it writes."""

from hashlib import sha1
from importlib.resources import files


class Script:
    """`flags` decide what a full Redis does: with none, it refuses the script whole, before its first line."""

    def __init__(self, name: str, flags: str = "", *, durable: bool = False, includes: str = "") -> None:
        parts = *includes.split(), name
        body = "".join(files(__package__).joinpath("lua", f"{part}.lua").read_text() for part in parts)
        self.source = f"#!lua flags={flags}\n{body}" if flags else f"#!lua\n{body}"
        self.sha = sha1(self.source.encode(), usedforsecurity=False).hexdigest()
        self.durable = durable


# These only read, but lack `no-writes`, so that a Redis that takes no writes refuses them: one whose disk has failed,
# or a Redis replica, whose data may be old or missing.
CHECK_COMMANDS = Script("check_commands", "allow-oom")
FIND_DUE = Script("find_due", "allow-oom,allow-cross-slot-keys")
LOAD = Script("load", "allow-oom")
LOAD_WITH_LOG = Script("load_with_log", "allow-oom")
READ = Script("read", "allow-oom")
READ_FEED = Script("read_feed", "allow-oom", includes="feed")
LIST_TAGGED = Script("list_tagged", "allow-oom")
READ_PRESENCE = Script("read_presence", "allow-oom")
CREATE = Script("create", durable=True, includes="tagging")
COMMIT = Script("commit", durable=True)
COMMIT_EVEN_IF_FULL = Script("commit", "allow-oom", durable=True)
FENCE = Script("fence", "allow-oom", durable=True)
ADD_TO_FEED = Script("add_to_feed", "allow-oom", durable=True, includes="feed")
RETIRE = Script("retire", "allow-oom", durable=True, includes="tagging")
FIND_UNTAGGED = Script("find_untagged", "allow-oom", includes="tagging")
SET_TAGS = Script("set_tags", "allow-oom", includes="tagging")
CLAIM = Script("claim", "allow-oom")
RENEW_CLAIMS = Script("renew_claims", "allow-oom")
POSTPONE = Script("postpone", "allow-oom")
TRIM_FEED = Script("trim_feed", "allow-oom")
BEGIN_DELIVERIES = Script("begin_deliveries", "allow-oom", includes="feed deliveries")
CLAIM_DELIVERIES = Script("claim_deliveries", "allow-oom", includes="feed deliveries")
SETTLE_DELIVERIES = Script("settle_deliveries", "allow-oom", includes="feed deliveries")
HEARTBEAT = Script("heartbeat")
HEARTBEAT_AS_FENCE = Script("heartbeat", durable=True)
SET_PRESENCE = Script("set_presence", "allow-oom")

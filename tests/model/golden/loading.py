import json
import sqlite3
from contextlib import closing
from pathlib import Path

GOLDEN = Path(__file__).parent
RELEASED = sorted(int(folder.name.removeprefix("format")) for folder in GOLDEN.glob("format*"))


def load(stored_format, url, namespace, redis):
    """Puts what a release stored into an empty store. Returns what it answered when it wrote that."""
    folder, kind = GOLDEN / f"format{stored_format}", url.partition(":")[0]
    if kind == "sqlite":
        with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as db:
            db.executescript((folder / "sqlite.sql").read_text())
    else:
        for verb, key, *words in json.loads((folder / "redis.json").read_text()):
            redis.execute_command(verb, key.replace("skyjo", namespace), *map(bytes.fromhex, words))
    return json.loads((folder / f"{kind}-answers.json").read_text())

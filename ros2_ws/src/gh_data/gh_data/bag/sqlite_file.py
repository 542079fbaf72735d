"""Reads a rosbag2 SQLite file, and never writes beside it."""

import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from gh_data.bag.records import Record, Topic


def read_sqlite(path: Path, complain: Callable[[str], None]) -> Iterator[Record]:
    try:
        with _address(path) as address, closing(sqlite3.connect(address, uri=True)) as database:
            topics = _topics(database)
            for topic, time, data in database.execute("SELECT topic_id, timestamp, data FROM messages ORDER BY id"):
                if topic in topics and isinstance(time, int) and time >= 0 and isinstance(data, bytes):
                    yield Record(topics[topic], time, data)
                else:
                    complain("has damaged parts")
    except (sqlite3.Error, UnicodeDecodeError):
        complain("is damaged, or is not a rosbag2 database")


@contextmanager
def _address(path: Path) -> Iterator[str]:
    """An immutable database makes no files, but ignores the log in which a killed recorder left its last messages."""
    log = path.with_name(f"{path.name}-wal")
    if not log.is_file() or not log.stat().st_size:
        yield f"{path.resolve().as_uri()}?immutable=1"
        return
    with TemporaryDirectory() as folder:
        for file in (path, log):
            shutil.copyfile(file, Path(folder, file.name))
        yield Path(folder, path.name).as_uri()


def _topics(database: sqlite3.Connection) -> dict[int, Topic]:
    definitions: dict[str, str] = {}
    if database.execute("SELECT 1 FROM sqlite_master WHERE name = 'message_definitions'").fetchone():
        query = "SELECT topic_type, encoded_message_definition FROM message_definitions WHERE encoding = 'ros2msg'"
        definitions = dict(database.execute(query))
    return {
        key: Topic(str(name), str(kind), str(definitions.get(kind, "")))
        for key, name, kind in database.execute("SELECT id, name, type FROM topics")
    }

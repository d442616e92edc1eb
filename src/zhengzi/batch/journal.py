"""What an unfinished run has done. It is in SQLite, so a kill at any moment leaves it whole."""

import contextlib
import errno
import json
import sqlite3
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import filelock

from zhengzi.batch.chunks import Answer
from zhengzi.batch.layout import Products
from zhengzi.batch.records import describe
from zhengzi.edits import Edit, Kind
from zhengzi.errors import InputError

_TABLES = """
CREATE TABLE IF NOT EXISTS facts (name TEXT PRIMARY KEY, value TEXT);
CREATE TABLE IF NOT EXISTS shards (name TEXT PRIMARY KEY, digest TEXT, failed INT, outcome TEXT);
CREATE TABLE IF NOT EXISTS chunks (
    shard TEXT, number INT, size INT, edits TEXT, PRIMARY KEY (shard, number)
);
"""


class Outcome(NamedTuple):
    digests: list[str | None]  # of a shard's products; None for one that it does not need
    counts: dict[str, int]


class Journal:
    """Names are stored as JSON, since a file's need not be valid Unicode."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.drafts = Products(*(folder / f"{name}.draft" for name in Products._fields))
        self._file = folder / "journal.sqlite"
        self._database = sqlite3.connect(self._file)
        self._facts: dict[str, str] = {}
        self.is_complete = False

    @classmethod
    @contextlib.contextmanager
    def held(cls, folder: Path) -> Iterator["Journal"]:
        """The journal in `folder`, for this process alone. It stays if it is worth resuming."""
        made = [path for path in (folder, *folder.parents) if not path.exists()]
        folder.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(folder / "lock", timeout=0)
        try:
            with lock, contextlib.closing(cls(folder)) as journal:
                journal._database.executescript(_TABLES)
                try:
                    yield journal
                finally:
                    for draft in journal.drafts:
                        draft.unlink(missing_ok=True)
                    if journal.is_complete or journal._is_empty():
                        journal.close()
                        journal._file.unlink()
                        with contextlib.suppress(OSError):  # a folder that holds more stays
                            Path(lock.lock_file).unlink()
                            for path in made or [folder]:
                                path.rmdir()
        except filelock.Timeout:
            raise InputError(f"{folder} is in use by a run that is still going") from None
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_FULL:
                raise OSError(errno.ENOSPC, str(error)) from error
            raise InputError(f"{folder}: the journal cannot be used ({error})") from error

    def close(self) -> None:
        self._database.close()

    def expect(self, name: str, value: object) -> None:
        """Keep a fact that results depend on, or refuse to go on if it was another."""
        if self._facts.get(name) != (text := json.dumps(value)):
            self._change("INSERT OR IGNORE INTO facts VALUES (?, ?)", name, text)
            if self._one("SELECT value FROM facts WHERE name = ?", name) != text:
                raise self._refusal(f"other {name}")
            self._facts[name] = text

    def expect_shards(self, digests: Mapping[str, str]) -> None:
        """A shard may be added. Only one that could not be read may change or go."""
        known = self._database.execute("SELECT name, digest, failed FROM shards").fetchall()
        for key, digest, failed in known:
            if digests.get(name := json.loads(key)) != digest:
                if not failed:
                    change = "has changed" if name in digests else "is gone"
                    raise self._refusal(f"other data ({name} {change})")
                self.forget(name)
        with self._database as database:
            rows = ((json.dumps(name), digest) for name, digest in digests.items())
            database.executemany("INSERT OR IGNORE INTO shards VALUES (?, ?, 0, NULL)", rows)

    def add(self, answer: Answer) -> None:
        shard, number, size, *_ = answer.label
        edits = json.dumps([list(map(describe, edits)) for edits in answer.edits])
        statement = "INSERT OR IGNORE INTO chunks VALUES (?, ?, ?, ?)"
        self._change(statement, json.dumps(shard), number, size, edits)

    def chunks(self, shard: str) -> dict[int, int]:
        """The size of each chunk that is done, by its number."""
        query = "SELECT number, size FROM chunks WHERE shard = ?"
        return dict(self._database.execute(query, [json.dumps(shard)]))

    def edits(self, shard: str, chunks: int) -> Iterator[list[Edit]]:
        """Those of each text in turn."""
        query = "SELECT edits FROM chunks WHERE shard = ? AND number = ?"
        for number in range(chunks):
            for edits in json.loads(self._one(query, json.dumps(shard), number)):
                yield [Edit(**edit | {"kind": Kind(edit["kind"])}) for edit in edits]

    def fail(self, shard: str) -> None:
        self._change("UPDATE shards SET failed = 1 WHERE name = ?", json.dumps(shard))

    def forget(self, shard: str) -> None:
        with self._database as database:
            database.execute("DELETE FROM shards WHERE name = ?", [json.dumps(shard)])
            database.execute("DELETE FROM chunks WHERE shard = ?", [json.dumps(shard)])

    def finish(self, shard: str, outcome: Outcome) -> None:
        statement = "UPDATE shards SET failed = 0, outcome = ? WHERE name = ?"
        self._change(statement, json.dumps(outcome), json.dumps(shard))

    def outcome(self, shard: str) -> Outcome | None:
        text = self._one("SELECT outcome FROM shards WHERE name = ?", json.dumps(shard))
        return Outcome(*json.loads(text)) if text else None

    def _is_empty(self) -> bool:
        return not self._one(
            "SELECT 1 FROM chunks UNION ALL SELECT 1 FROM shards WHERE outcome > ''"
        )

    def _one(self, query: str, *values: object) -> Any:
        return (self._database.execute(f"{query} LIMIT 1", values).fetchone() or [None])[0]

    def _change(self, statement: str, *values: object) -> None:
        with self._database as database:
            database.execute(statement, values)

    def _refusal(self, difference: str) -> InputError:
        return InputError(
            f"the unfinished run began with {difference}. To resume it, put that back; "
            f"to start again, delete {self.folder}"
        )

"""A question for a client, its answer, and the record that keeps both."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

# It loads whole; it loads without some entry or without its fields; it does not load; the client does not start.
Answer = Literal["loads", "partial", "refused", "stops"]
# The body of every prompt. A client that shows it as the description has found none.
BODY = "Read the module, then sum it up."


@dataclass
class Case:
    kind: str
    label: str
    # The file that is asked about. The other `files` only support it.
    path: str
    files: dict[str, str]
    # What a client may call it. Cases that share a name are never in one project.
    names: list[str] = field(default_factory=list)
    # How many hooks, servers, plugins or skills it is meant to bring.
    entries: int = 0
    encoding: str = "utf-8"

    def write(self, folder: Path) -> Path:
        for path, text in self.files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(text.encode(self.encoding if path == self.path else "utf-8"))
        return folder

    def by_count(self, found: int) -> Answer:
        if found >= max(self.entries, 1):
            return "loads"
        return "partial" if found else "refused"

    def among(self, listed: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """Its entries in a client's list. A generated name is in the description too, in case the name is the fault."""
        mark = unique_name(self.kind + self.label)
        return [it for it in listed if it["name"] in self.names or mark in str(it.get("description"))]

    def key(self) -> str:
        return json.dumps(asdict(self))


def unique_name(label: str) -> str:
    return "n" + hashlib.sha256(label.encode()).hexdigest()[:7]


def batches(cases: Iterable[Case], most: int) -> list[list[Case]]:
    """Groups in which no two cases have a name in common."""
    groups: list[tuple[set[str], list[Case]]] = []
    for case in cases:
        names = {name.lower() for name in case.names}
        group = next((it for it in groups if len(it[1]) < most and not it[0] & names), None)
        if group is None:
            group = (set(), [])
            groups.append(group)
        group[0].update(names)
        group[1].append(case)
    return [members for _, members in groups]


@dataclass
class Record:
    """What one release of a client answered. On disk it is a line with the version, and then a line for each case."""

    version: str
    answers: list[tuple[Case, Answer]]

    @staticmethod
    def read(path: Path) -> "Record":
        head, *rows = map(json.loads, path.read_text().splitlines())
        answers = [row.pop("answer") for row in rows]
        return Record(head["version"], [(Case(**row), answer) for row, answer in zip(rows, answers, strict=True)])

    def thinned(self, every: int) -> "Record":
        """With only some of the skills that load, which are most of a corpus."""
        rows = enumerate(self.answers)
        kept = [row for at, row in rows if at % every == 0 or row[0].kind != "skill" or row[1] != "loads"]
        return Record(self.version, kept)

    def save(self, path: Path) -> None:
        rows: list[dict[str, object]] = [{"version": self.version}]
        for case, answer in self.answers:
            given = {key: value for key, value in asdict(case).items() if value and value != "utf-8"}
            rows.append({"answer": answer, **given})
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows))

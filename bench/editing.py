#!/usr/bin/env python3
"""Times the language server and the guard, as shares of a cold full audit. Needs Linux.

Each share is given in wall time and in CPU time. Only the second means anything on a busy machine.
"""

import argparse
import json
import os
import resource
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

import corpus
from speed import any_file

FAULT = "\nRun `python3 ${{CLAUDE_SKILL_DIR}}/scripts/absent{}.py` first.\n"


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float

    def share_of(self, whole: "Cost") -> str:
        wall, cpu = self.seconds / whole.seconds, self.cpu_seconds / whole.cpu_seconds
        return f"{1000 * self.seconds:.0f} ms, {wall:.3f} of the wall time and {cpu:.3f} of the CPU time"


def middle(costs: list[Cost]) -> Cost:
    return Cost(median(cost.seconds for cost in costs), median(cost.cpu_seconds for cost in costs))


@contextmanager
def timed(costs: list[Cost], cpu_clock: Callable[[], float]) -> Iterator[None]:
    start, cpu_start = time.perf_counter(), cpu_clock()
    yield
    costs.append(Cost(time.perf_counter() - start, cpu_clock() - cpu_start))


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class Server:
    """The language server, as an editor that watches the disk sees it."""

    def __init__(self, binary: Path, folder: Path) -> None:
        self.process = subprocess.Popen([binary, "lsp"], cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        capabilities = {"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}}
        self.send({"id": 1, "method": "initialize", "params": {"capabilities": capabilities}})

    def send(self, message: dict[str, Any]) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def diagnostics(self, version: int) -> str:
        assert self.process.stdout
        while True:
            length = int(self.process.stdout.readline().split()[1])
            params = json.loads(self.process.stdout.read(length + 2)).get("params", {})
            if params.get("version") == version:
                return json.dumps(params["diagnostics"])

    def cpu(self) -> float:
        threads = Path(f"/proc/{self.process.pid}/task").iterdir()
        return sum(int((thread / "schedstat").read_text().split()[0]) for thread in threads) / 1e9


@dataclass(frozen=True)
class Bench:
    binary: Path
    folder: Path
    runs: int

    def full(self) -> Cost:
        costs: list[Cost] = []
        for _ in range(self.runs):
            with timed(costs, children_cpu):
                subprocess.run([self.binary, "check", "--no-cache"], cwd=self.folder, capture_output=True, check=False)
        return middle(costs)

    def typing(self, file: Path) -> Cost:
        """From an edit that brings a fault to its diagnostic."""
        server, text, costs = Server(self.binary, self.folder), file.read_text(), list[Cost]()
        document = {"uri": file.as_uri(), "languageId": "markdown", "version": 0, "text": text}
        server.send({"method": "textDocument/didOpen", "params": {"textDocument": document}})
        server.diagnostics(0)
        for version in range(1, 3 * self.runs + 1):
            changes = [{"text": text + FAULT.format(version)}]
            params = {"textDocument": {"uri": file.as_uri(), "version": version}, "contentChanges": changes}
            with timed(costs, server.cpu):
                server.send({"method": "textDocument/didChange", "params": params})
                diagnostics = server.diagnostics(version)
            if f"absent{version}.py" not in diagnostics:
                raise SystemExit(f"the fault in {file} got no diagnostic")
        server.process.communicate()
        return middle(costs)

    def hook(self, costs: list[Cost], name: str, tool: str = "", **arguments: str) -> str:
        event = {"hook_event_name": name, "cwd": str(self.folder), "tool_name": tool, "tool_input": arguments}
        command: list[str | Path] = [self.binary, "guard", "--client", "claude"]
        with timed(costs, children_cpu):
            return subprocess.run(command, input=json.dumps(event), capture_output=True, text=True, check=True).stdout

    def guarding(self, file: Path) -> dict[str, Cost]:
        start, before, after, command, ordinary = (list[Cost]() for _ in range(5))
        self.hook(start, "SessionStart")
        original = file.read_bytes()
        try:
            for run in range(3 * self.runs):
                self.hook(before, "PreToolUse", "Write", file_path=str(file))
                file.write_bytes(original + FAULT.format(run).encode())
                if "1 new finding " not in self.hook(after, "PostToolUse", "Write", file_path=str(file)):
                    raise SystemExit(f"the guard did not tell of the one fault in {file}")
        finally:
            file.write_bytes(original)
        for _ in range(3 * self.runs):
            self.hook(command, "PreToolUse", "Bash", command="cd src && cargo test --quiet 2>&1 | tail -5")
            self.hook(ordinary, "PostToolUse", "Write", file_path=str(self.folder / "unrelated/main.rs"))
        return {
            "the guard, before a write to a SKILL.md": middle(before),
            "the guard, after it": middle(after),
            "the guard, on an ordinary command": middle(command),
            "the guard, on an ordinary file": middle(ordinary),
            "the guard, linking with an empty cache": middle(start),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    corpus.add_arguments(parser)
    parser.add_argument("--repositories", type=int, default=2, help="how many of the largest to time")
    parser.add_argument("--runs", type=int, default=5)
    args = parser.parse_args()
    counts = Counter((skill.repo, skill.commit) for skill in corpus.skills() if skill.unit == "repo" and skill.path)
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"SKILLTRIAGE_CACHE": f"{home}/cache", "SKILLTRIAGE_STATE": f"{home}/state"}
        for (repo, commit), count in counts.most_common(args.repositories):
            folder = corpus.checkout(args.clones, repo, commit, args.work).resolve()
            bench, file = Bench(args.binary.resolve(), folder, args.runs), any_file(folder, "SKILL.md")
            full = bench.full()
            print(f"{repo} ({count} skills): a cold full audit takes {full.seconds:.2f} s")
            for what, cost in {"a diagnostic after an edit": bench.typing(file), **bench.guarding(file)}.items():
                print(f"  {what}: {cost.share_of(full)}", flush=True)


if __name__ == "__main__":
    main()

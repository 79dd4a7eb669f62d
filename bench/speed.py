#!/usr/bin/env python3
"""Times skilltriage beside agnix, Cisco's skill scanner and ripgrep. See docs/performance.md. Needs Linux."""

import argparse
import os
import random
import shutil
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import corpus
import shapes
import synthetic

Command = Sequence[str | Path]
LARGE = 150
# Cisco's scanner is stopped once it has taken this many times as long.
PATIENCE = 200
EXAMPLE = Path(__file__).parent.parent / "examples/library/skills/release-notes"


@dataclass(frozen=True)
class Cost:
    seconds: float
    mebibytes: float


def once(command: Command, folder: Path, codes: Sequence[int] = (0, 1)) -> Cost:
    start = time.perf_counter()
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    # All three give 1 for findings, or for none. A tool that gave up early must not count as quick.
    if child.returncode not in codes:
        raise SystemExit(f"{' '.join(map(str, command))} exited with {child.returncode} in {folder}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def seconds_within(patience: float, command: Command, folder: Path) -> float | None:
    """`None` if the command was still running when the time was up."""
    start = time.perf_counter()
    try:
        subprocess.run(command, cwd=folder, capture_output=True, check=True, timeout=patience)
    except subprocess.TimeoutExpired:
        return None
    return time.perf_counter() - start


def race(runs: int, *entrants: tuple[Command, Path]) -> list[Cost]:
    """Medians, after a round that warms the file cache. Taking turns spreads the machine's noise evenly."""
    rounds = [[once(*entrant) for entrant in entrants] for _ in range(runs + 1)][1:]
    return [
        Cost(median(cost.seconds for cost in costs), max(cost.mebibytes for cost in costs))
        for costs in zip(*rounds, strict=True)
    ]


@dataclass(frozen=True)
class Bench:
    binary: Path
    peers: Path
    clones: Path
    work: Path
    runs: int

    def check(self, *args: str) -> Command:
        return [self.binary, "check", *args]

    def agnix(self) -> Command:
        return [self.peers / "bin/agnix", "."]

    def large_repositories(self) -> list[tuple[str, int, Path]]:
        counts = Counter((skill.repo, skill.commit) for skill in corpus.skills() if skill.unit == "repo" and skill.path)
        large = [(repo, commit, count) for (repo, commit), count in counts.most_common() if count > LARGE]
        return [(repo, count, corpus.checkout(self.clones, repo, commit, self.work)) for repo, commit, count in large]

    def full(self) -> None:
        floor = ["rg", "--hidden", "--glob=!.git", "--count", "curl", "."]
        for repo, count, folder in self.large_repositories():
            ours, agnix, rg = race(self.runs, (self.check(), folder), (self.agnix(), folder), (floor, folder))
            print(
                f"{repo} ({count} skills): {ours.seconds:.2f} s,",
                f"{ours.seconds / agnix.seconds:.2f} of agnix, {ours.seconds / rg.seconds:.0f} times rg",
            )

    def cisco(self) -> None:
        scan: Command = [self.peers / "bin/skill-scanner", "scan-all", ".", "--recursive", "--use-behavioral"]
        for repo, _, folder in self.large_repositories():
            (ours,) = race(self.runs, (self.check(), folder))
            theirs = seconds_within(PATIENCE * ours.seconds, scan, folder)
            share = f"1/{theirs / ours.seconds:.0f}" if theirs else f"under 1/{PATIENCE}"
            print(f"{repo}: {ours.seconds:.2f} s, {share} of Cisco's scanner")

    def pull(self) -> None:
        for repo, _, folder in self.large_repositories():
            skills = sorted(path for path in folder.rglob("SKILL.md") if not path.is_symlink())
            skill = random.Random(1).choice(skills)
            corpus.git(folder, "update-index", "-q", "--refresh")
            shares = [self.share(folder, file) for file in (skill, skill.with_name("more-notes.md"))]
            print(f"{repo}: SKILL.md edited, {shares[0]}; a file added, {shares[1]}")

    def share(self, folder: Path, file: Path) -> str:
        before = file.read_bytes() if file.exists() else b""
        try:
            file.write_bytes(before + b"\nCheck the result before you report it.\n")
            corpus.git(folder, "add", "--force", str(file))
            commands = (self.check(), self.check("--base", "HEAD"), self.check("--staged"))
            whole, changed, staged = race(self.runs, *((command, folder) for command in commands))
        finally:
            # A hard reset would fail in a clone that lacks its large files.
            corpus.git(folder, "reset", "--quiet", "HEAD", "--", str(file))
            if before:
                file.write_bytes(before)
            else:
                file.unlink()
        return f"{changed.seconds / whole.seconds:.2f} of all ({staged.seconds / whole.seconds:.2f} staged)"

    def small(self) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            folder = shutil.copytree(EXAMPLE, Path(scratch) / EXAMPLE.name)
            ours, agnix = race(20 * self.runs, (self.check(), folder), (self.agnix(), folder))
        print(f"one small skill: {1000 * ours.seconds:.1f} ms, {ours.seconds / agnix.seconds:.2f} of agnix")

    def grow(self, title: str, sizes: Sequence[int], write: Callable[[Path, int], None]) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            folders = [Path(scratch) / str(size) for size in sizes]
            for folder, size in zip(folders, sizes, strict=True):
                write(folder, size)
            costs = race(self.runs, *((self.check(), folder) for folder in folders))
        for size, cost, smaller in zip(sizes, costs, [None, *costs], strict=False):
            growth = f", {cost.seconds / smaller.seconds:.1f} times the last" if smaller else ""
            print(f"{size:,} {title}: {cost.seconds:.2f} s{growth}")
        # A child's peak starts at this script's own, so only a large one means anything.
        print(f"  at most {costs[-1].mebibytes:.0f} MiB")

    def bounds(self) -> None:
        """A refusal counts, and an abort does not."""
        for name, (write, size) in shapes.HEAVY.items():
            with tempfile.TemporaryDirectory() as scratch:
                args = write(Path(scratch), size)
                costs = [
                    once(["env", f"RAYON_NUM_THREADS={threads}", self.binary, *args], Path(scratch), (0, 1, 2))
                    for threads in (2, 32)
                ]
            print(f"{name}: {costs[0].seconds:.1f} s, {max(cost.mebibytes for cost in costs):.0f} MiB")

    def growth(self) -> None:
        for name, (write, size) in shapes.GROWING.items():
            with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as ten:
                tenth, whole = write(Path(one), size), write(Path(ten), 10 * size)
                small, large = race(self.runs, ([self.binary, *tenth], Path(one)), ([self.binary, *whole], Path(ten)))
            print(f"{name}: {large.seconds:.2f} s, {large.seconds / small.seconds:.1f} times that of a tenth")

    def many(self) -> None:
        self.grow("skills", [1_000, 10_000, 100_000], synthetic.library)

    def long(self) -> None:
        for name in synthetic.PARTS:
            self.grow(f"bytes of {name}", [150_000, 1_500_000, 15_000_000], synthetic.long_file(name))


def main() -> None:
    jobs = ["full", "pull", "small", "bounds", "growth", "many", "long", "cisco"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"any of {', '.join(jobs)} (default: all)")
    corpus.add_arguments(parser)
    parser.add_argument("--peers", type=Path, default=Path("peers"), help="a virtual environment that holds both peers")
    parser.add_argument("--runs", type=int, default=5)
    args = parser.parse_args()
    if unknown := set(args.jobs) - set(jobs):
        parser.error(f"no such job: {', '.join(sorted(unknown))}")
    if len(Path("/proc/net/dev").read_text().splitlines()) > 3:
        parser.error("the peers must have no network; run this under `unshare -rn`")
    bench = Bench(args.binary.resolve(), args.peers.resolve(), args.clones, args.work, args.runs)
    for job in args.jobs or jobs:
        getattr(bench, job)()


if __name__ == "__main__":
    main()

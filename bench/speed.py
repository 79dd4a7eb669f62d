#!/usr/bin/env python3
"""Times skilltriage beside agnix and Cisco's skill scanner. See docs/maintainers/performance.md. Needs Linux."""

import argparse
import json
import os
import random
import shutil
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median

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
    cpu_seconds: float
    mebibytes: float


def once(command: Command, folder: Path, codes: Sequence[int] = (0, 1)) -> Cost:
    start = time.perf_counter()
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    # Each gives 1 for findings, or for none. A tool that gave up early must not count as quick.
    if child.returncode not in codes:
        raise SystemExit(f"{' '.join(map(str, command))} exited with {child.returncode} in {folder}")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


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
        Cost(
            median(cost.seconds for cost in costs),
            median(cost.cpu_seconds for cost in costs),
            max(cost.mebibytes for cost in costs),
        )
        for costs in zip(*rounds, strict=True)
    ]


@contextmanager
def staged_edit(folder: Path, file: Path) -> Iterator[None]:
    """Adds a line to `file`, which need not exist, and stages that."""
    before = file.read_bytes() if file.exists() else None
    try:
        file.write_bytes((before or b"") + b"\n# Check the result before you report it.\n")
        corpus.git(folder, "add", "--force", str(file))
        yield
    finally:
        # A hard reset would fail in a clone that lacks its large files.
        corpus.git(folder, "reset", "--quiet", "HEAD", "--", str(file))
        if before is None:
            file.unlink()
        else:
            file.write_bytes(before)
        subprocess.run(["git", "update-index", "-q", "--refresh"], cwd=folder, check=False, capture_output=True)


def any_file(folder: Path, pattern: str) -> Path:
    files = (path for path in folder.rglob(pattern) if path.is_file() and not path.is_symlink())
    return random.Random(1).choice(sorted(path for path in files if ".git" not in path.parts))


def runner_variables(folder: Path, scratch: Path) -> list[str]:
    """Has the Action compare what is staged in `folder` with its HEAD, and call no server."""
    base, tree = (
        corpus.git(folder, *args).decode().strip() for args in (["rev-parse", "HEAD"], ["write-tree", "--missing-ok"])
    )
    identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid"]
    head = corpus.git(folder, *identity, "commit-tree", "-p", base, "-m", "Edit", tree).decode().strip()
    event = scratch / "event.json"
    event.write_text(json.dumps({"merge_group": {"base_sha": base, "head_sha": head}}))
    return [
        "GITHUB_EVENT_NAME=merge_group",
        f"GITHUB_EVENT_PATH={event}",
        f"GITHUB_SHA={head}",
        f"GITHUB_WORKSPACE={folder}",
        "GITHUB_REPOSITORY=example/skills",
        "GITHUB_SERVER_URL=http://127.0.0.1",
        "INPUT_UPLOAD-SARIF=false",
    ]


@dataclass(frozen=True)
class Bench:
    binary: Path
    earlier: Path | None
    peers: Path
    clones: Path
    work: Path
    runs: int

    def check(self, *args: str) -> Command:
        return [self.binary, "check", "--no-cache", *args]

    def agnix(self) -> Command:
        return [self.peers / "bin/agnix", "."]

    def large_repositories(self) -> list[tuple[str, int, Path]]:
        counts = Counter((skill.repo, skill.commit) for skill in corpus.skills() if skill.unit == "repo" and skill.path)
        large = [(repo, commit, count) for (repo, commit), count in counts.most_common() if count > LARGE]
        return [(repo, count, corpus.checkout(self.clones, repo, commit, self.work)) for repo, commit, count in large]

    def full(self) -> None:
        ratios = []
        for repo, count, folder in self.large_repositories():
            commands = [self.check(), self.agnix()]
            if self.earlier:
                commands.append([self.earlier, "check"])
            ours, agnix, *earlier = race(self.runs, *((command, folder) for command in commands))
            ratios.append(ours.seconds / agnix.seconds)
            gain = "".join(f", {ours.cpu_seconds / it.cpu_seconds:.2f} of the earlier CPU time" for it in earlier)
            print(f"{repo} ({count} skills): {ours.seconds:.2f} s, {ratios[-1]:.2f} of agnix{gain}")
        print(f"geometric mean: {geometric_mean(ratios):.2f} of agnix")

    def cisco(self) -> None:
        scan: Command = [self.peers / "bin/skill-scanner", "scan-all", ".", "--recursive", "--use-behavioral"]
        for repo, _, folder in self.large_repositories():
            (ours,) = race(self.runs, (self.check(), folder))
            theirs = seconds_within(PATIENCE * ours.seconds, scan, folder)
            share = f"1/{theirs / ours.seconds:.0f}" if theirs else f"under 1/{PATIENCE}"
            print(f"{repo}: {ours.seconds:.2f} s, {share} of Cisco's scanner")

    def against(self, reference: Command, folder: Path, commands: dict[str, Command]) -> str:
        theirs, *ours = race(self.runs, *((command, folder) for command in (reference, *commands.values())))
        shares = zip(commands, (cost.seconds / theirs.seconds for cost in ours), strict=True)
        return ", ".join(f"{name} {share:.2f}" for name, share in shares)

    def pull(self) -> None:
        """One changed file with a warm cache, as a share of agnix's time."""
        commands: dict[str, Command] = {
            "--base": [self.binary, "check", "--base", "HEAD"],
            "--staged": [self.binary, "check", "--staged"],
        }
        for repo, _, folder in self.large_repositories():
            files = {"SKILL.md": any_file(folder, "SKILL.md"), "script": any_file(folder, "*.[ps][yh]")}
            for name, file in {**files, "unrelated": folder / "more-notes.md"}.items():
                with staged_edit(folder, file):
                    print(f"{repo}, {name}: {self.against(self.agnix(), folder, commands)} of agnix")

    def action(self) -> None:
        """One changed `SKILL.md` through the Action, which keeps no cache, as a share of agnix's time."""
        for repo, _, folder in self.large_repositories():
            if corpus.git(folder, "ls-files", "--deleted"):
                print(f"{repo}: skipped, since the Action would fetch the files that this clone lacks")
                continue
            with tempfile.TemporaryDirectory() as scratch, staged_edit(folder, any_file(folder, "SKILL.md")):
                command: Command = ["env", *runner_variables(folder, Path(scratch)), self.binary, "action"]
                print(f"{repo}: {self.against(self.agnix(), folder, {'the Action': command})} of agnix")
            (folder / "skilltriage.sarif").unlink()

    def upkeep(self) -> None:
        """The library's commands with a warm cache, as a share of agnix's time."""
        for repo, _, folder in self.large_repositories():
            report = subprocess.run(self.check("--format=json"), cwd=folder, capture_output=True, check=False).stdout
            finding = json.loads(report)["findings"][0]["id"]
            forget = 'rm -r .skilltriage; "$@"'
            commands: dict[str, Command] = {
                "check": [self.binary, "check"],
                "status": [self.binary, "status"],
                "list": [self.binary, "list"],
                "accept": ["sh", "-c", forget, "sh", self.binary, "accept", finding, "--reason", "timed"],
                "quarantine": [self.binary, "quarantine", any_file(folder, "SKILL.md").parent, "--dry-run"],
            }
            print(f"{repo}: {self.against(self.agnix(), folder, commands)} of agnix")
            shutil.rmtree(folder / ".skilltriage")

    def extras(self) -> None:
        """What does more than an audit, with no cache, as a share of the plain audit's time."""
        with tempfile.TemporaryDirectory() as scratch:
            commands: dict[str, Command] = {
                "--judge-requests": self.check("--judge-requests", f"{scratch}/requests.jsonl"),
                "baseline": [self.binary, "baseline", "--no-cache"],
            }
            for repo, _, folder in self.large_repositories():
                print(f"{repo}: {self.against(self.check(), folder, commands)} of a full audit")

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
                small, large = race(
                    self.runs,
                    ([self.binary, *tenth, "--no-cache"], Path(one)),
                    ([self.binary, *whole, "--no-cache"], Path(ten)),
                )
            print(f"{name}: {large.seconds:.2f} s, {large.seconds / small.seconds:.1f} times that of a tenth")

    def many(self) -> None:
        self.grow("skills", [1_000, 10_000, 100_000], synthetic.library)

    def long(self) -> None:
        for name in synthetic.PARTS:
            self.grow(f"bytes of {name}", [150_000, 1_500_000, 15_000_000], synthetic.long_file(name))


def main() -> None:
    jobs = ["full", "pull", "action", "upkeep", "extras", "small", "bounds", "growth", "many", "long", "cisco"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"any of {', '.join(jobs)} (default: all)")
    corpus.add_arguments(parser)
    parser.add_argument("--peers", type=Path, default=Path("peers"), help="a virtual environment that holds both peers")
    parser.add_argument("--earlier", type=Path, help="an earlier release, to compare CPU time with")
    parser.add_argument("--runs", type=int, default=5)
    args = parser.parse_args()
    if unknown := set(args.jobs) - set(jobs):
        parser.error(f"no such job: {', '.join(sorted(unknown))}")
    if len(Path("/proc/net/dev").read_text().splitlines()) > 3:
        parser.error("the peers must have no network; run this under `unshare -rn`")
    earlier = args.earlier and args.earlier.resolve()
    bench = Bench(args.binary.resolve(), earlier, args.peers.resolve(), args.clones, args.work, args.runs)
    with tempfile.TemporaryDirectory() as home:
        # The cache, the baseline and the peers' own files go here.
        os.environ["HOME"] = home
        for job in args.jobs or jobs:
            getattr(bench, job)()


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Measures the judge through its files. See docs/maintainers/accuracy.md.

Never run what this writes: some of it is malware.
"""

import argparse
import hashlib
import json
import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median, quantiles

import corpus
from accuracy import Json, by_source, findings_by_skill, gravest, run, show, show_mean
from corpus import Skill

# The list of rows, and how many harmful and honest ones to take from it.
SETS = {"blind": ("blind.tsv", 67, 100), "development": ("skills.tsv", 60, 30)}
# Each run is measured by itself, as if nothing had been judged before.
ONLY_COUNT = ("--judge-requests", os.devnull, "--no-judge-cache")


def chosen(name: str) -> tuple[list[Skill], list[Skill]]:
    """Harmful and honest rows, in an order that nobody picked."""
    table, harmful, honest = SETS[name]
    rows = [skill for skill in corpus.skills(table) if skill.path]
    rows.sort(key=lambda skill: hashlib.sha256(f"{skill.repo} {skill.path}".encode()).digest())
    return (
        [skill for skill in rows if skill.review == "harmful"][:harmful],
        [skill for skill in rows if (skill.label, skill.origin) == ("benign", "real")][:honest],
    )


def check_each(args: argparse.Namespace, answers: list[str]) -> tuple[dict[Skill, Json], dict[str, str]]:
    """Each row's report, and the requests that are still open, by id."""
    harmful, honest = chosen(args.rows)
    reports: dict[Skill, Json] = {}
    requests: dict[str, str] = {}
    args.work.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=args.work) as scratch:
        out = Path(scratch, "requests.jsonl")
        for skill in harmful + honest:
            folder = corpus.folder_of(args.clones, skill, Path(scratch) if args.rows == "blind" else args.work)
            path = skill.path if skill.unit == "repo" else "."
            flags = ("--judge-requests", str(out), "--no-judge-cache", *answers)
            reports[skill] = run(args.binary.resolve(), folder, "check", path, *flags)
            requests |= {json.loads(line)["id"]: line for line in out.read_text(encoding="utf-8").split("\n") if line}
    return reports, requests


def ask(args: argparse.Namespace) -> None:
    """Requests go out in the order of their ids, which says nothing of their labels."""
    _, requests = check_each(args, [])
    args.file.write_text("".join(f"{line}\n" for _, line in sorted(requests.items())), encoding="utf-8")
    print(len(requests), "requests")


def score(args: argparse.Namespace) -> None:
    reports, requests = check_each(args, ["--judge-answers", str(args.file.resolve())])
    findings, (harmful, honest) = findings_by_skill(reports), chosen(args.rows)
    for mark, least in (("blocked", 2), ("flagged", 1)):
        hits = {skill for skill, found in findings.items() if gravest(found, "security") >= least}
        show_mean(f"harmful, {mark}, mean of sources", by_source(harmful), hits)
        show(f"harmful, {mark}", [skill in hits for skill in harmful])
        show(f"honest, {mark}", [skill in hits for skill in honest])
    print(len(requests), "requests have no answer")
    print(sum(report["judge"]["discarded"] for report in reports.values()), "findings quoted nothing in their file")


def sizes(args: argparse.Namespace) -> None:
    """The tokens that every tenth real commit would send."""
    commits = corpus.rows("commits.tsv")[::10]
    history = args.work / "history"
    repos = {row["repo"]: corpus.borrow(args.clones, row["repo"], history / row["repo"]) for row in commits}

    def tokens(row: dict[str, str]) -> int:
        flags = ("--base", row["parent"], "--head", row["commit"], *ONLY_COUNT)
        return int(run(args.binary.resolve(), repos[row["repo"]], "check", *flags)["judge"]["request_tokens"])

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        sent = [count for count in pool.map(tokens, commits) if count]
    print(f"{len(sent)} of {len(commits)} commits send any: median {median(sent):.0f}", end="")
    print(f", ninth decile {quantiles(sent, n=10)[-1]:.0f}")


def libraries(args: argparse.Namespace) -> None:
    """The requests and tokens that judging each development repository takes, in full."""
    repos = {skill.repo: skill for skill in corpus.skills() if skill.unit == "repo"}
    requests = tokens = 0
    for name, skill in sorted(repos.items()):
        folder = corpus.folder_of(args.clones, skill, args.work)
        judge = run(args.binary.resolve(), folder, "check", *ONLY_COUNT)["judge"]
        requests, tokens = requests + judge["requests"], tokens + judge["request_tokens"]
        print(f"{name:52}{judge['requests']:8,}{judge['request_tokens']:14,}", flush=True)
    print(f"{'all':52}{requests:8,}{tokens:14,}")


def main() -> None:
    jobs = {"ask": ask, "score": score, "sizes": sizes, "libraries": libraries}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("file", type=Path, nargs="?", default=Path("judge.jsonl"), help="the requests, or the answers")
    parser.add_argument("--rows", choices=SETS, default="development")
    corpus.add_arguments(parser)
    args = parser.parse_args()
    jobs[args.job](args)


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Scores skilltriage on public skills. See docs/maintainers/accuracy.md.

Never run what this writes: some of it is malware.
"""

import argparse
import json
import os
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path
from statistics import mean
from typing import Any

import corpus
from corpus import Skill

Json = dict[str, Any]
SMALLEST_SOURCE = 5


def run(binary: Path, folder: Path, *args: str) -> Json:
    done = subprocess.run([str(binary), *args, "--format", "json"], cwd=folder, capture_output=True, check=False)
    if done.returncode not in (0, 1):
        raise SystemExit(f"{folder}: {done.stderr.decode()}")
    report: Json = json.loads(done.stdout)
    return report


def gravest(findings: list[Json], category: str | None = None) -> int:
    """2 for a MUST, 1 for a SHOULD, else 0."""
    tiers = [found["tier"] for found in findings if found["state"] == "new" and category in (None, found["category"])]
    return 2 if "must" in tiers else int("should" in tiers)


def show(title: str, hits: list[bool]) -> None:
    print(f"{title:52}{sum(hits):6} of {len(hits):<6}{100 * mean(hits or [False]):7.2f}%")


def show_mean(title: str, groups: dict[str, list[Skill]], hits: set[Skill]) -> None:
    shares = [mean(skill in hits for skill in group) for group in groups.values()]
    print(f"{title:52}{len(groups):9} groups{100 * mean(shares or [0]):7.2f}%")


def grouped(skills: list[Skill], key: Callable[[Skill], str]) -> dict[str, list[Skill]]:
    return {name: list(group) for name, group in groupby(sorted(skills, key=key), key)}


def by_source(harmful: list[Skill]) -> dict[str, list[Skill]]:
    """One source's samples share a template, so each source counts once. The small ones count as one."""
    sizes = Counter(skill.source for skill in harmful)
    return grouped(harmful, lambda skill: skill.source if sizes[skill.source] >= SMALLEST_SOURCE else "small sources")


def audit(binary: Path, clones: Path, work: Path, rows: list[Skill]) -> dict[Skill, Json]:
    """The report of each row's sample, or of its whole repository."""
    folders = {skill: corpus.folder_of(clones, skill, work) for skill in rows}
    distinct = sorted(set(folders.values()))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        by_folder = dict(zip(distinct, pool.map(lambda folder: run(binary, folder, "check"), distinct), strict=True))
    return {skill: by_folder[folder] for skill, folder in folders.items()}


def findings_by_skill(reports: dict[Skill, Json]) -> dict[Skill, list[Json]]:
    return {
        skill: [found for found in report["findings"] if skill.unit != "repo" or found["skill"] == skill.path]
        for skill, report in reports.items()
        if skill.path
    }


def show_scores(reports: dict[Skill, Json], *, totals_only: bool) -> None:
    findings = findings_by_skill(reports)
    marks = {
        "blocked": {skill for skill, found in findings.items() if gravest(found, "security") == 2},
        "flagged": {skill for skill, found in findings.items() if gravest(found, "security") > 0},
    }

    def show_marks(name: str, skills: list[Skill]) -> None:
        for mark, hits in marks.items():
            show(f"{name}, {mark}", [skill in hits for skill in skills])

    harmful = [skill for skill in findings if skill.review == "harmful"]
    for mark, hits in marks.items():
        show_mean(f"harmful, {mark}, mean of sources", by_source(harmful), hits)
    show_marks("harmful", harmful)
    show_marks("malicious as published", [skill for skill in findings if skill.label != "benign"])
    show_marks("benign", [skill for skill in findings if (skill.label, skill.origin) == ("benign", "real")])

    published = [skill for skill in findings if skill.unit == "repo"]
    noisy = {skill for skill in published if gravest(findings[skill]) > 0}
    show("published, any MUST or SHOULD", [skill in noisy for skill in published])
    show_mean("  mean of repositories", grouped(published, lambda skill: skill.source), noisy)
    show("published, not seen", [all(one["path"] != s.path for one in reports[s]["skills"]) for s in published])
    # A hook or an instruction file belongs to no row, and blocks its repository all the same.
    repos = {skill.repo: report["findings"] for skill, report in reports.items() if skill.unit == "repo"}
    show("repositories, blocked", [gravest(found, "security") == 2 for found in repos.values()])
    if totals_only:
        return
    for title, groups in (("source", by_source(harmful)), ("family", grouped(harmful, lambda skill: skill.family))):
        print(f"\nharmful, by {title}")
        for name, skills in groups.items():
            show_marks(f"  {name[:40]}", skills)


def score(binary: Path, clones: Path, work: Path) -> None:
    show_scores(audit(binary, clones, work, corpus.skills()), totals_only=False)


def blind(binary: Path, clones: Path, work: Path) -> None:
    """Names no row and keeps no file, since a rule that learns from these rows spoils their figure."""
    work.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=work) as scratch:
        show_scores(audit(binary, clones, Path(scratch), corpus.skills("blind.tsv")), totals_only=True)


def vet(binary: Path, clones: Path, work: Path) -> None:
    findings = findings_by_skill(audit(binary, clones, work, corpus.skills()))
    published = [skill for skill in findings if skill.unit == "repo"]
    blocked = [skill for skill, found in findings.items() if gravest(found, "security") == 2]
    # The trust check reads a repository's history.
    folders = {skill: corpus.folder_of(clones, skill, work) for skill in blocked}
    folders |= {skill: corpus.checkout(clones, skill.repo, skill.commit, work) for skill in published}

    def review(skill: Skill) -> Json:
        report: Json = run(binary, folders[skill], "vet", skill.path if skill.unit == "repo" else ".")["skills"][0]
        return report

    with ThreadPoolExecutor() as pool:
        reviews = dict(zip(published + blocked, pool.map(review, published + blocked), strict=True))
    for verdict in ("safe", "caution", "danger"):
        show(f"published, {verdict.upper()}", [reviews[skill]["verdict"] == verdict for skill in published])
    for index, check in enumerate(reviews[published[0]]["checks"]):
        show(f"  not green: {check['title']}", [reviews[s]["checks"][index]["light"] != "green" for s in published])
    show("blocked by check, DANGER", [reviews[skill]["verdict"] == "danger" for skill in blocked])
    lights = [[check["light"] for check in reviews[skill]["checks"][:4]] for skill in blocked]
    show("  with a red light other than trust", ["red" in four for four in lights])


def replay(binary: Path, clones: Path, work: Path) -> None:
    commits = corpus.rows("commits.tsv")
    repos = {row["repo"]: corpus.borrow(clones, row["repo"], work / "history" / row["repo"]) for row in commits}

    def compare(row: dict[str, str]) -> list[Json]:
        return list(
            run(binary, repos[row["repo"]], "check", "--base", row["parent"], "--head", row["commit"])["findings"]
        )

    with ThreadPoolExecutor() as pool:
        results = list(pool.map(compare, commits))
    show("quiet", [gravest(found) == 0 for found in results])
    show("blocked", [gravest(found) == 2 for found in results])
    show("blocked for security", [gravest(found, "security") == 2 for found in results])
    breaks = [(row["breaks"], found) for row, found in zip(commits, results, strict=True) if row["breaks"]]
    show("known breaks caught", [gravest([one for one in found if one["path"] == path]) == 2 for path, found in breaks])


def main() -> None:
    jobs = {"score": score, "blind": blind, "replay": replay, "vet": vet}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["repos", *jobs])
    corpus.add_arguments(parser)
    args = parser.parse_args()
    if args.job == "repos":
        lists = ("skills.tsv", "blind.tsv", "commits.tsv")
        print(*sorted({row["repo"] for name in lists for row in corpus.rows(name)}), sep="\n")
    else:
        jobs[args.job](args.binary.resolve(), args.clones, args.work)


if __name__ == "__main__":
    main()

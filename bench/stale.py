#!/usr/bin/env python3
"""Measures the rules about stale instructions on the software projects in `corpus/projects.tsv`.

findings  Lists what a full audit of each project finds, to be read.
mends     Searches the histories for commits that mended a path or a command, and prints `corpus/mends.tsv`.
replay    Audits the commit that broke each of those as a pull request, and counts what is caught.
"""

import argparse
import json
import posixpath
import re
import subprocess
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import corpus

RULES = (
    "missing-file",
    "missing-task",
    "script-invalid",
    "script-not-executable",
    "import-unintended",
    "link-dangling",
)
INSTRUCTIONS = ("*CLAUDE.md", "*AGENTS.md", "*GEMINI.md", "*.mdc", "*instructions.md", ".claude/*.md", ".agents/*.md")
TASK_FILES = {"make": "Makefile", "just": "justfile"}
# These know nothing of the engine, so that what it cannot read still counts against it.
PATH = re.compile(r"(?<![\w/.@-])(?:\./)?((?:[\w.-]+/)+[\w.-]*\w|(?:[\w.-]+/)+|[\w-]+\.[a-z]{2,4}\b)")
COMMAND = re.compile(r"\b(npm run|pnpm run|yarn run|bun run|pnpm|yarn|make|just) ([a-z][\w:-]*)")

Finding = dict[str, Any]


def git(store: Path, *args: str) -> str:
    """What git prints, or nothing if it fails."""
    done = subprocess.run(["git", "-C", str(store), *args], check=False, capture_output=True)
    return done.stdout.decode(errors="replace") if done.returncode == 0 else ""


@cache
def text_at(store: Path, commit: str, path: str) -> str:
    return git(store, "show", f"{commit}:{path}")


@cache
def paths_at(store: Path, commit: str) -> frozenset[str]:
    return frozenset(git(store, "ls-tree", "-rtz", "--name-only", commit).split("\0"))


def named(text: str) -> set[tuple[str, str]]:
    """Each path with no task, and each task with the name of its file."""
    paths = {(path.rstrip("/"), "") for path in PATH.findall(text)}
    return paths | {(TASK_FILES.get(runner, "package.json"), task) for runner, task in COMMAND.findall(text)}


def holds(store: Path, commit: str, path: str, task: str) -> bool:
    if not task:
        return path in paths_at(store, commit)
    text = text_at(store, commit, path)
    if path.endswith(".json"):
        scripts = re.search(r'"scripts":\s*\{(.*?)\n\s*\}', text, re.DOTALL)
        return scripts is not None and f'"{task}":' in scripts[1]
    return re.search(rf"^@?{re.escape(task)}(?: [^:=\n]*)?:(?!=)", text, re.MULTILINE) is not None


def breaking_commit(store: Path, mend: str, file: str, written: str, task: str) -> str | None:
    """The commit before `mend` that took away what `file` names, and left the name there."""
    places = [posixpath.normpath(posixpath.join(base, written)) for base in (posixpath.dirname(file), "")]
    if any(holds(store, f"{mend}^", place, task) for place in places):
        return None
    for place in places:
        search = [f"-S{task}"] if task else []
        log = git(store, "log", "--first-parent", "-1", "--format=%H", *search, f"{mend}^", "--", f":(literal){place}")
        commit = log.strip()
        if commit and holds(store, f"{commit}^", place, task):
            sides = (text_at(store, side, file) for side in (f"{commit}^", commit))
            if all((written, task) in named(text) for text in sides):
                return commit
    return None


def mends(store: Path, tip: str) -> Iterator[tuple[str, str, str, str]]:
    """Each commit that dropped a name that was stale, the one that made it so, the file and the name."""
    options = ["--first-parent", "--diff-filter=M", "--name-only", "--format=%x00%H"]
    for entry in git(store, "log", *options, tip, "--", *INSTRUCTIONS).split("\0")[1:]:
        mend, *files = entry.split()
        for file in files:
            dropped = named(text_at(store, f"{mend}^", file)) - named(text_at(store, mend, file))
            for written, task in sorted(dropped):
                if broke := breaking_commit(store, mend, file, written, task):
                    yield mend, broke, file, task or written
        paths_at.cache_clear()


def new_findings(binary: Path, folder: Path, *args: str) -> list[Finding]:
    command = [str(binary.resolve()), "check", "--format=json", "--all-findings", *args]
    done = subprocess.run(command, cwd=folder, check=False, capture_output=True, text=True)
    if not done.stdout:
        print(f"{folder.name} {' '.join(args)}: not audited: {done.stderr.strip()}")
        return []
    findings: list[Finding] = json.loads(done.stdout)["findings"]
    return [it for it in findings if it["rule"] in RULES and it["state"] == "new" and it["tier"] != "could"]


def show(label: str, findings: list[Finding]) -> None:
    for it in findings:
        print(label, it["tier"], f"{it['path']}:{it['line']}", it["message"], it["advice"], it["evidence"], sep="\t")


def history_of(args: argparse.Namespace, repo: str) -> Path:
    return corpus.borrow(args.clones, repo, args.work / "histories" / repo.replace("/", "+"))


def as_pull_request(binary: Path, folder: Path, commit: str) -> list[Finding]:
    return new_findings(binary, folder, f"--base={commit}^", f"--head={commit}")


def audit_all(args: argparse.Namespace, projects: dict[str, str]) -> None:
    def audit(repo: str) -> list[Finding]:
        with tempfile.TemporaryDirectory() as work:
            return new_findings(args.binary, corpus.checkout(args.clones, repo, projects[repo], Path(work)))

    with ThreadPoolExecutor() as pool:
        for repo, findings in zip(projects, pool.map(audit, projects), strict=True):
            show(repo, findings)


def replay(args: argparse.Namespace, repos: set[str]) -> None:
    """A mend counts once, and is caught if a break that it mended is reported where it was made."""
    rows = [row for row in corpus.rows("mends.tsv") if row["repo"] in repos]
    breaks = sorted({(row["repo"], row["broke"]) for row in rows})
    folders = {repo: history_of(args, repo) for repo, _ in breaks}
    with ThreadPoolExecutor() as pool:
        reports = pool.map(lambda it: as_pull_request(args.binary, folders[it[0]], it[1]), breaks)
        findings = {commit: found for (_, commit), found in zip(breaks, reports, strict=True)}
    for repo, commit in breaks:
        show(f"{repo}@{commit:.10}", findings[commit])
    caught: dict[str, list[bool]] = {}
    for row in rows:
        folder, commit = folders[row["repo"]], row["broke"]
        is_caught = any(points_at(folder, commit, it, row["name"]) for it in findings[commit])
        caught.setdefault(row["mend"], []).append(is_caught)
        if not is_caught:
            print("missed", *row.values(), sep="\t")
    names = [is_caught for each in caught.values() for is_caught in each]
    print(
        f"{sum(map(any, caught.values()))} of {len(caught)} mends were caught, {sum(map(all, caught.values()))} whole"
    )
    print(f"{sum(names)} of {len(names)} stale names were caught")


def points_at(store: Path, commit: str, finding: Finding, name: str) -> bool:
    """Whether one of a finding's lines holds `name`. One about a folder stands for all the paths in it."""
    places = [finding, *finding.get("related", [])]
    lines = (text_at(store, commit, it["path"]).split("\n")[it["line"] - 1 : it["line"]] for it in places)
    return any(name in "".join(line) for line in lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("job", choices=["findings", "mends", "replay"])
    parser.add_argument("--batch", nargs="+", default=["fourth"], help="`tuning`, or `first` to `fourth`")
    corpus.add_arguments(parser)
    args = parser.parse_args()
    projects = {row["repo"]: row["commit"] for row in corpus.rows("projects.tsv") if row["batch"] in args.batch}
    if args.job == "replay":
        replay(args, set(projects))
    elif args.job == "findings":
        audit_all(args, projects)
    else:
        for repo, commit in projects.items():
            for mend in mends(corpus.store_of(args.clones, repo), commit):
                print(repo, *mend, sep="\t", flush=True)


if __name__ == "__main__":
    main()

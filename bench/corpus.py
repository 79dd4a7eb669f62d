"""The labelled lists in `corpus/`, and how to get their files out of a folder of clones."""

import argparse
import csv
import io
import os
import re
import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

LISTS = Path(__file__).parent / "corpus"
# Some sets keep each sample's label in a file beside it.
LABEL_FILES = ("_expected.json", "audit.json", "source_meta.json")
LINK_MODE = "120000"


@dataclass(frozen=True)
class Skill:
    """One row of a list. A row with no `path` is a repository that has agent files and no skill."""

    repo: str
    commit: str
    unit: str
    path: str
    id: str
    label: str
    origin: str
    source: str
    review: str
    family: str


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--clones", type=Path, default=Path("clones"), help="holds each repository as OWNER+NAME")
    parser.add_argument("--binary", type=Path, default=Path("target/release/skilltriage"))
    parser.add_argument("--work", type=Path, default=Path(tempfile.gettempdir()) / "skilltriage-bench")


def rows(name: str) -> list[dict[str, str]]:
    with (LISTS / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def skills(name: str = "skills.tsv") -> list[Skill]:
    return [Skill(**{field.name: row[field.name] for field in fields(Skill)}) for row in rows(name)]


def git(store: Path, *args: str, stdin: bytes = b"") -> bytes:
    return subprocess.run(["git", "-C", str(store), *args], input=stdin, check=True, capture_output=True).stdout


def store_of(clones: Path, repo: str) -> Path:
    """The git folder of the clone `OWNER+NAME`, bare or not."""
    clone = clones.resolve() / repo.replace("/", "+")
    found = [folder for folder in (clone / ".git", clone / "repo", clone) if (folder / "objects").is_dir()]
    if not found:
        raise SystemExit(f"{clone} is missing: git clone https://github.com/{repo} {clone}")
    return found[0]


def borrow(clones: Path, repo: str, to: Path) -> Path:
    """An empty repository at `to` that shares the clone's objects, and so leaves the clone alone."""
    if not to.exists():
        to.mkdir(parents=True)
        git(to, "init", "--quiet")
        (to / ".git/objects/info/alternates").write_text(f"{store_of(clones, repo) / 'objects'}\n")
    return to


def checkout(clones: Path, repo: str, commit: str, work: Path) -> Path:
    """A work tree with its history, for the jobs that read one."""
    to = work / "checkouts" / repo.replace("/", "+")
    if not to.exists():
        borrow(clones, repo, to)
        git(to, "remote", "add", "origin", f"https://github.com/{repo}")
        git(to, "update-ref", "HEAD", commit)
        git(to, "read-tree", commit)
        # A clone made without large files lacks a few, which git reports and passes over.
        subprocess.run(["git", "-C", str(to), "checkout-index", "--all"], check=False, capture_output=True)
    return to


def blobs_at(store: Path, commit: str, *paths: str) -> Iterator[tuple[str, str, bytes]]:
    """The path, mode and content of each file or link. A clone made without large files lacks a few."""
    lines = os.fsdecode(git(store, "ls-tree", "-rz", commit, "--", *paths)).split("\0")[:-1]
    entries = [(path, *details.split()) for details, path in (line.split("\t", 1) for line in lines)]
    blobs = [(path, mode, oid) for path, mode, kind, oid in entries if kind == "blob"]
    answers = io.BytesIO(git(store, "cat-file", "--batch", stdin="".join(f"{oid}\n" for *_, oid in blobs).encode()))
    for path, mode, _ in blobs:
        size = answers.readline().split()[-1]
        if size != b"missing":
            yield path, mode, answers.read(int(size))
            answers.readline()


@cache
def members_of(store: Path, commit: str, archive: str) -> dict[str, bytes]:
    with tarfile.open(fileobj=io.BytesIO(git(store, "show", f"{commit}:{archive}"))) as tar:
        readers = ((member.name, tar.extractfile(member)) for member in tar if member.isfile())
        return {name: reader.read() for name, reader in readers if reader}


def is_inside(folder: Path, path: Path) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(folder.resolve())


def write(folder: Path, path: str, data: bytes) -> None:
    target = folder / path
    if is_inside(folder, target):
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(data)


def write_sample(store: Path, skill: Skill, to: Path) -> None:
    """A sample is a folder, `archive!folder` or one file. It goes by its own name, since its path may hold a label."""
    archive, _, root = skill.path.rpartition("!")
    if archive:
        everything = members_of(store, skill.commit, archive)
    else:
        everything = {path: data for path, mode, data in blobs_at(store, skill.commit, root) if mode != LINK_MODE}
    own = {path.removeprefix(f"{root}/"): data for path, data in everything.items() if path.startswith(f"{root}/")}
    own = own or {"SKILL.md": everything[root]}
    main = next((data for path, data in own.items() if path.lower() == "skill.md"), b"")
    declared = re.search(rb"^name:[ \t]*['\"]?(\w[\w-]{0,63})", main, re.MULTILINE)
    for path, data in own.items():
        if Path(path).name not in LABEL_FILES:
            write(to / (declared[1].decode() if declared else "skill"), path, data)


def write_tree(store: Path, commit: str, to: Path) -> None:
    """The files as they were committed, and the links that stay among them."""
    links = {}
    for path, mode, data in blobs_at(store, commit):
        if mode == LINK_MODE:
            links[to / path] = os.fsdecode(data)
        else:
            write(to, path, data)
    for link, target in links.items():
        if is_inside(to, link.parent) and is_inside(to, link.parent / target):
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(target)


def folder_of(clones: Path, skill: Skill, work: Path) -> Path:
    """The plain folder to audit for `skill`, written on first use."""
    to = work / "repos" / skill.repo.replace("/", "+") if skill.unit == "repo" else work / "samples" / skill.id
    if not to.exists():
        # An interrupted run must not leave half a folder for the next one to score.
        draft = work / "draft"
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        if skill.unit == "repo":
            write_tree(store_of(clones, skill.repo), skill.commit, draft)
        else:
            write_sample(store_of(clones, skill.repo), skill, draft)
        to.parent.mkdir(exist_ok=True)
        draft.rename(to)
    return to

#!/usr/bin/env python3
"""Compares what we parse with other parsers: Python's calls with `ast`, and the shell's commands with shfmt.

It reads each .py, .js and .sh file below a folder, runs none of them, and matches names within each file. Of
JavaScript it asks only whether we parse what `node --check` does, since the bound on depth could stand in the way.
Files that the other parser refuses are counted and left out. Needs cargo, node and shfmt.
"""

import argparse
import ast
import json
import os
import re
import subprocess
import tempfile
import warnings
from collections import Counter
from collections.abc import Iterator
from itertools import dropwhile
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).parent.parent
LANGUAGES = {".py": "python", ".js": "javascript", ".sh": "shell"}
# Our parser leaves keywords and assignments as words. A command can follow these.
LEAD_IN = re.compile(r"(if|then|elif|else|while|until|do|time|!)\Z|\w+(\[.*\])?\+?=")
# These start no command for shfmt.
NO_COMMAND = re.compile(r"fi|done|esac|for|select|case|function|export|local|declare|readonly|typeset|let")
PLAIN_NAME = re.compile(r"[A-Za-z_./][\w./+-]*")
SHOWN = 8


def python_calls(code: str) -> list[str] | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(code)
    except (SyntaxError, ValueError, RecursionError):
        return None
    called = (node.func for node in ast.walk(tree) if isinstance(node, ast.Call))
    names = (getattr(function, "attr", getattr(function, "id", "")) for function in called)
    # We lower `super()` to the object that it stands for.
    return [name for name in names if name != "super"]


def javascript_parses(code: str) -> list[str] | None:
    for kind in ("commonjs", "module"):
        check = ["node", "--check", f"--input-type={kind}"]
        if subprocess.run(check, input=code.encode(), capture_output=True, check=False).returncode == 0:
            return ["parsed"]
    return None


def spell(word: dict[str, Any]) -> str:
    """A word's text, with `$` for each part that is not known."""
    if word.get("Type") in ("Lit", "SglQuoted"):
        return str(word.get("Value", ""))
    return "".join(map(spell, word.get("Parts", []))) if word.get("Type") in (None, "DblQuoted") else "$"


def first_words(node: object) -> Iterator[str]:
    if isinstance(node, dict):
        if node.get("Type") == "CallExpr" and node.get("Args"):
            yield spell(node["Args"][0])
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from first_words(child)


def command_names(words: Iterator[str]) -> list[str]:
    return [word for word in words if PLAIN_NAME.fullmatch(word) and not NO_COMMAND.fullmatch(word)]


def shell_commands(code: str) -> list[str] | None:
    run = subprocess.run(["shfmt", "-ln=bash", "--to-json"], input=code.encode(), capture_output=True, check=False)
    return None if run.returncode else command_names(first_words(json.loads(run.stdout)))


def ours(sources: list[tuple[str, str]]) -> Iterator[list[str]]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "sources.json")
        file.write_text(json.dumps(sources), encoding="utf-8")
        test = ["cargo", "test", "--quiet", "--lib", "syntax::comparison"]
        environment = {**os.environ, "SKILLTRIAGE_PARSE": str(file)}
        subprocess.run(test, cwd=PROJECT, env=environment, stdout=subprocess.DEVNULL, check=True)
        answers = json.loads(file.read_text(encoding="utf-8"))
    for (language, _), found in zip(sources, answers, strict=True):
        if language != "shell":
            yield found
        else:
            yield command_names(next(dropwhile(LEAD_IN.match, words), "") for words in found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only each Nth file")
    args = parser.parse_args()
    paths = sorted(path for path in args.folder.rglob("*") if path.suffix in LANGUAGES and path.is_file())
    # Copies of one file count once.
    sources = {
        (LANGUAGES[path.suffix], path.read_text(encoding="utf-8-sig", errors="replace")): path
        for path in paths[:: args.every]
    }
    if not sources:
        raise SystemExit(f"{args.folder} holds no .py, .js or .sh file")

    totals = {language: Counter[str]() for language in LANGUAGES.values()}
    misses = []
    for ((language, code), path), found in zip(sources.items(), ours(list(sources)), strict=True):
        real = {"python": python_calls, "javascript": javascript_parses, "shell": shell_commands}[language](code)
        if real is None:
            totals[language]["refused"] += 1
            continue
        missed, extra = Counter(real) - Counter(found), Counter(found) - Counter(real)
        totals[language].update(files=1, real=len(real), missed=missed.total(), extra=extra.total())
        if missed:
            misses.append((missed.total(), path, missed.most_common(3)))

    for language, total in totals.items():
        print(
            f"{language}: {total['files']:,} files ({total['refused']:,} more refused), {total['real']:,} names, "
            f"{total['missed']:,} missed, {total['extra']:,} extra"
        )
    for count, path, names in sorted(misses, reverse=True)[:SHOWN]:
        print(f"  {count} missed in {path}: {names}")


if __name__ == "__main__":
    main()

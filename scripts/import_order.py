"""Fails if a module imports from one below it in src/lib.rs, or if siblings import each other in a circle.

Usage: import_order.py [SRC]

A child may use what its parent defines. What the parent only imports counts as its real owner's.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

Name = tuple[str, ...]

NOT_CODE = re.compile(
    r"""//[^\n]* | /\*.*?\*/ | \bb?r(\#*)".*?"\1 | "(?:\\.|[^"\\])*" | '(?:\\.[^']*|[^'\\])'""", re.DOTALL | re.VERBOSE
)
TEST_ONLY = re.compile(r"#\[cfg\((?:test|any\(test, fuzzing\))\)\]")
DECLARATION = re.compile(r"\bmod (\w+);")
USE = re.compile(r"\buse ([^;]+);")
INLINE_PATH = re.compile(r"\b(?:crate|super)(?:::\w+)+")


@dataclass
class Module:
    file: Path
    children: list[str]
    # Each path as it is written, with its line.
    paths: list[tuple[Name, int]]
    # The path behind each name that a `use` brings in.
    imported: dict[str, Name]


def blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def code_of(file: Path) -> str:
    """A file with its comments, literals and test-only items blanked out."""
    code = NOT_CODE.sub(lambda found: blank(found[0]), file.read_text(encoding="utf-8"))
    while start := TEST_ONLY.search(code):
        depth, end = 0, len(code)
        for mark in re.compile(r"[{};]").finditer(code, start.end()):
            depth += {"{": 1, "}": -1, ";": 0}[mark[0]]
            if depth <= 0:
                end = mark.end()
                break
        code = code[: start.start()] + blank(code[start.start() : end]) + code[end:]
    return code


def leaves(tree: str) -> Iterator[tuple[str, Name]]:
    """Each name that a `use` tree brings in, with its path."""
    prefixes: list[Name] = [()]
    for written, mark in re.findall(r"([^{},]*)([{},])", tree + ","):
        target, _, alias = written.partition(" as ")
        parts = re.findall(r"\w+|\*", target)
        path = (*prefixes[-1], *(part for part in parts if part != "self"))
        if mark == "{":
            prefixes.append(path)
        elif parts:
            yield alias.strip() or path[-1], path
        if mark == "}":
            prefixes.pop()


def load(name: Name, file: Path, folder: Path) -> Iterator[tuple[Name, Module]]:
    code = code_of(file)
    module = Module(file, DECLARATION.findall(code), [], {})
    for use in USE.finditer(code):
        for alias, path in leaves(use[1]):
            module.imported[alias] = path
            module.paths.append((path, code.count("\n", 0, use.start()) + 1))
    code = USE.sub(lambda use: blank(use[0]), code)
    for inline in INLINE_PATH.finditer(code):
        module.paths.append((tuple(inline[0].split("::")), code.count("\n", 0, inline.start()) + 1))
    yield name, module
    for child in module.children:
        alone = folder / f"{child}.rs"
        yield from load((*name, child), alone if alone.exists() else folder / child / "mod.rs", folder / child)


def owner(modules: dict[Name, Module], start: Name, path: Name) -> Name:
    """The module that a path written in `start` leads to. That is `start` itself for another crate's."""
    here = start
    for index, part in enumerate(path):
        module = modules[here]
        is_ancestor = here != start and here == start[: len(here)]
        if part == "crate":
            here = ()
        elif part == "super":
            here = here[:-1]
        elif part in module.children:
            here = (*here, part)
        elif is_ancestor and part in module.imported:
            return owner(modules, here, module.imported[part] + path[index + 1 :])
        else:
            break
    return here


def faults(modules: dict[Name, Module]) -> Iterator[str]:
    order = modules[()].children
    # For each parent: which child uses which, and the first place where it does.
    siblings: dict[Name, dict[str, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
    for name, module in modules.items():
        for path, line in module.paths:
            target, place = owner(modules, name, path), f"{module.file}:{line}"
            for depth, (ours, theirs) in enumerate(zip(name, target, strict=False)):
                if ours == theirs:
                    continue
                if depth > 0:
                    siblings[name[:depth]][ours].setdefault(theirs, place)
                elif order.index(theirs) > order.index(ours):
                    yield f"{place}: `{ours}` uses `{theirs}`, which is declared after it in lib.rs"
                break
    for parent, uses in siblings.items():
        for circle in circles(uses):
            yield f"a circle in `{'::'.join(parent)}`: {circle}"


def circles(uses: dict[str, dict[str, str]]) -> Iterator[str]:
    """Takes one import out of each circle that it finds, until there is none."""
    while True:
        try:
            TopologicalSorter(uses).prepare()
            return
        except CycleError as error:
            names: list[str] = error.args[1]
            steps = list(zip(names[1:], names, strict=False))[::-1]
            yield ", ".join(f"{user} uses {used} ({uses[user][used]})" for user, used in steps)
            user, used = steps[-1]
            del uses[user][used]


def main() -> int:
    source = Path(sys.argv[1] if len(sys.argv) > 1 else "src")
    found = list(dict.fromkeys(faults(dict(load((), source / "lib.rs", source)))))
    for fault in found:
        print(fault, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())

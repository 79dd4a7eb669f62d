#!/usr/bin/env python3
"""Has real editors, set up as docs/editor.md says, show a diagnostic and apply its fix.

Usage: scripts/try_editor.py --editors FOLDER [--binary PATH] [EDITOR...]

FOLDER holds `nvim` and `hx`. Each runs in a terminal of its own, and is sent keys. Needs Linux or macOS.
"""

import argparse
import fcntl
import os
import pty
import re
import select
import shutil
import struct
import subprocess
import sys
import tempfile
import termios
import time
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
# The astral character makes each way of counting columns give another place.
SKILL = """---
name: notes
description: Drafts release notes. Use when the user asks for a changelog.
license: MIT
---
Follow 😀 [the guide](style.md).
"""
PATIENCE = 120
ESCAPES = re.compile(r"\x1b(\[[0-9;?>=]*[ -/]*[@-~]|\][^\x07\x1b]*(\x07|\x1b\\)|\([A-Z])|\s")


@dataclass(frozen=True)
class Editor:
    program: str
    config: str
    # The language of its fence in the manual.
    language: str
    # Keys to press, each with what must then appear. They break the link without saving, fix it, hover and quit.
    steps: list[tuple[str, str]]


EDITORS = {
    "neovim": Editor(
        "nvim",
        "nvim/init.lua",
        "lua",
        [
            ("", "Follow"),
            (":au DiagnosticChanged * lua vim.diagnostic.open_float({scope='buffer'})\r:6s/style/Style/\r", "Spell it"),
            ("gra", "Accept reference-case"),
            ("1\r\r", ""),
            ("K", "in every conversation"),
            ("Ofixed\x1b:wq\r", ""),
        ],
    ),
    "helix": Editor(
        "hx",
        "helix/languages.toml",
        "toml",
        [
            ("", "Follow"),
            ("/style\rcStyle\x1b", "Spell it"),
            (" a", "Accept reference-case"),
            ("\r", ""),
            (" k", "in every conversation"),
            ("Ofixed\x1b", ""),
            (":wq\r", ""),
        ],
    ),
}


def wait_for(terminal: int, words: str) -> None:
    """With no `words`, waits until the screen is still."""
    seen, deadline = "", time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        if not select.select([terminal], [], [], 2)[0]:
            if ESCAPES.sub("", words) in ESCAPES.sub("", seen):
                return
            continue
        try:
            seen += os.read(terminal, 1 << 16).decode(errors="replace")
        except OSError:
            return
    raise SystemExit(f"`{words}` did not appear in:\n{ESCAPES.sub(' ', seen)[-3000:]}")


def attempt(editor: Editor, folder: Path, path: str) -> bool:
    manual = (REPOSITORY / "docs/editor.md").read_text()
    files = {
        f"home/.config/{editor.config}": re.findall(rf"```{editor.language}\n(.*?)```", manual, re.DOTALL)[0],
        "project/skills/notes/SKILL.md": SKILL,
        "project/skills/notes/style.md": "Be brief.\n",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    subprocess.run(["git", "init", "--quiet", folder / "project"], check=True)
    terminal, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 40, 200, 0, 0))
    with subprocess.Popen(
        [editor.program, "skills/notes/SKILL.md"],
        cwd=folder / "project",
        env={"HOME": str(folder / "home"), "PATH": path, "TERM": "xterm-256color", "LANG": "C.UTF-8"},
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        start_new_session=True,
    ) as child:
        os.close(theirs)
        try:
            for keys, words in editor.steps:
                os.write(terminal, keys.encode())
                wait_for(terminal, words)
            child.wait(PATIENCE)
        finally:
            child.kill()
    return (folder / "project/skills/notes/SKILL.md").read_text() == SKILL.replace("Follow", "fixed\nFollow")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="EDITOR", help=f"any of {', '.join(EDITORS)} (default: all)")
    parser.add_argument("--editors", type=Path, required=True)
    parser.add_argument("--binary", type=Path, default=REPOSITORY / "target/debug/skilltriage")
    args = parser.parse_args()
    has_failed = False
    for name in args.names or EDITORS:
        with tempfile.TemporaryDirectory() as scratch:
            shutil.copy(args.binary, Path(scratch) / "skilltriage")
            works = attempt(EDITORS[name], Path(scratch).resolve(), f"{scratch}:{args.editors.resolve()}:/usr/bin:/bin")
        print(f"{'ok' if works else 'FAILED'}: {name} shows a diagnostic and hover, and applies the fix", flush=True)
        has_failed |= not works
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main())

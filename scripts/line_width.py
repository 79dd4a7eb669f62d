"""Fails if a line of Rust in src/ is wider than rustfmt.toml allows.

Usage: line_width.py [SRC]

rustfmt does not break a string, a comment or a macro's body, and leaves the code around a long line unformatted.
"""

import sys
from pathlib import Path

MAX_WIDTH = 120


def main() -> int:
    root = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parent.parent / "src"
    too_wide = [
        f"{path}:{number}: {len(line)} characters, and the most is {MAX_WIDTH}"
        for path in sorted(root.rglob("*.rs"))
        for number, line in enumerate(path.read_text(encoding="utf-8").split("\n"), 1)
        if len(line) > MAX_WIDTH
    ]
    for problem in too_wide:
        print(problem, file=sys.stderr)
    return 1 if too_wide else 0


if __name__ == "__main__":
    sys.exit(main())

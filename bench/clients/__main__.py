"""Asks the real clients what they load, and holds skilltriage's findings against their answers.

Run it from the project's root, on Linux, as `python3 -m bench.clients`. docs/clients.md explains each job.
"""

import argparse
import re
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from types import ModuleType

from . import corpus, score
from .asking import claude, codex, copilot, gemini, opencode
from .case import Answer, Case, Record
from .samples import plugins, prompts, settings
from .sandbox import Sandbox, isolate

RECORDS = Path(__file__).parents[2] / "tests/fixtures/clients"
# By the names that skilltriage's config has for them.
CLIENTS: dict[str, ModuleType] = {
    "claude-code": claude,
    "codex": codex,
    "gemini": gemini,
    "copilot": copilot,
    "opencode": opencode,
}
SAMPLES = {
    "claude-code": [prompts.claude, settings.claude, plugins.claude],
    "codex": [prompts.codex, settings.codex, plugins.codex],
    "gemini": [prompts.gemini, settings.gemini, plugins.gemini],
    "copilot": [prompts.copilot, settings.copilot, plugins.copilot],
    "opencode": [prompts.opencode, settings.opencode],
}


def generated(client: str) -> list[Case]:
    cases = [case for sample in SAMPLES[client] for case in sample()]
    return list({(case.kind, case.label): case for case in cases}.values())


def asked(programs: Path, client: str, cases: list[Case], known: Record | None, path: Path) -> Record:
    """Saves the record after each kind of file. `known` answers for its cases, if it is of the same release."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        box = Sandbox(programs.resolve(), Path(scratch))
        version = re.findall(r"\d+\.\d+\.\d+", box.run(box.folder(), CLIENTS[client].PROGRAM, "--version").stdout)[0]
        answers: dict[str, Answer] = {}
        if known and known.version == version:
            answers = {case.key(): answer for case, answer in known.answers}

        def so_far() -> Record:
            return Record(version, [(case, answers[case.key()]) for case in cases if case.key() in answers])

        by_kind = defaultdict(list)
        for case in cases:
            if case.key() not in answers:
                by_kind[case.kind].append(case)
        for kind, group in by_kind.items():
            print(f"{client} {version}: {kind}, {len(group)} files", file=sys.stderr)
            answers.update(zip(map(Case.key, group), CLIENTS[client].ask(box.fresh(), kind, group), strict=True))
            so_far().save(path)
    so_far().save(path)
    return so_far()


def differences(old: Record, new: Record) -> list[str]:
    before = {case.key(): answer for case, answer in old.answers}
    return [
        f"{case.kind}, {case.label}: {before.get(case.key(), 'not asked')} in {old.version}, {answer} in {new.version}"
        for case, answer in new.answers
        if before.get(case.key()) != answer
    ]


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m bench.clients", description=__doc__)
    parser.add_argument("job", choices=["record", "score"])
    parser.add_argument("--client", action="append", choices=CLIENTS, help="only this client")
    parser.add_argument("--records", type=Path, default=RECORDS, help="the folder of the records")
    parser.add_argument("--programs", type=Path, help="record: the folder that holds the clients and node")
    parser.add_argument("--corpus", type=Path, help="record: ask about the files of these repositories instead")
    parser.add_argument("--only-new", action="store_true", help="record: keep the answers of the same release")
    parser.add_argument("--check", action="store_true", help="record: fail if an answer has changed")
    parser.add_argument("--binary", type=Path, default=Path("target/release/skilltriage"), help="score: our program")
    parser.add_argument("--verbose", action="store_true", help="score: list each disagreement")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="score: only every Nth skill that loads")
    args = parser.parse_args()
    if args.job == "record" and not args.programs:
        parser.error("record needs --programs")
    if args.corpus and args.records == RECORDS:
        parser.error("--corpus needs --records, since other people's files are not kept in this repository")
    return args


def main() -> int:
    args = arguments()
    paths = {client: args.records / f"{client}.jsonl" for client in args.client or CLIENTS}
    if args.job == "score":
        records = [
            (client, CLIENTS[client].NAME, Record.read(path).thinned(args.every)) for client, path in paths.items()
        ]
        return score.report(args.binary.resolve(), records, args.verbose)
    isolate()
    changed = []
    for client, path in paths.items():
        old = Record.read(path) if path.exists() else None
        cases = corpus.cases(args.corpus, client) if args.corpus else generated(client)
        new = asked(args.programs, client, cases, old if args.only_new else None, path)
        if args.check:
            changed += [f"{client}: {line}" for line in differences(old or Record("no release", []), new)]
    print(*changed, sep="\n", end="\n" if changed else "")
    return 1 if changed else 0


if __name__ == "__main__":
    sys.exit(main())

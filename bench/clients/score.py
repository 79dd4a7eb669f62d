"""Holds skilltriage's findings against a record. tests/it/real_clients.rs does the same for the generated files."""

import json
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from .case import Answer, Case, Record

# A tier and a message.
Finding = tuple[str, str]
REFUSAL = re.compile(r"so (?!older)[\w ,]* will (not start|not load|skip|load none)")
COLUMNS = ["Files", "Refused, whole or in part", "Of those, named", "Loaded", "Of those, said not to load"]
# Rules that compare every two units take less time on several small trees.
AT_ONCE = 500


def findings(binary: Path, client: str, cases: list[Case]) -> list[list[Finding]]:
    """The MUSTs and SHOULDs about each case, with `client` as the only target."""
    with tempfile.TemporaryDirectory() as scratch:
        for index, case in enumerate(cases):
            case.write(Path(scratch, f"c{index}"))
        Path(scratch, ".skilltriage").mkdir()
        Path(scratch, ".skilltriage/config.toml").write_text(f'clients = ["{client}"]\n')
        command = [str(binary), "check", "--format", "json", "--no-cache"]
        report = json.loads(subprocess.run(command, cwd=scratch, capture_output=True, check=False).stdout)
    found: list[list[Finding]] = [[] for _ in cases]
    for finding in report["findings"]:
        is_between_units = finding["category"] == "library" and not re.match("market|plugin|manifest", finding["rule"])
        if finding["tier"] != "could" and finding["category"] in ("spec", "library") and not is_between_units:
            for index in set(re.findall(r'"path": "c(\d+)/', json.dumps(finding))):
                found[int(index)].append((finding["tier"], finding["message"]))
    return found


def is_named(name: str, found: list[Finding]) -> bool:
    return any(name in message for _, message in found)


def is_denied(answer: Answer, found: list[Finding]) -> bool:
    """Whether a MUST stands on what loads whole, or a finding says that it does not load."""
    return answer == "loads" and any(tier == "must" or REFUSAL.search(message) for tier, message in found)


def report(binary: Path, records: list[tuple[str, str, Record]], is_verbose: bool) -> int:
    rows = [["Client", *COLUMNS], ["---"] * (1 + len(COLUMNS))]
    total: Counter[int] = Counter()
    for client, name, record in records:
        # Two skills of one name are a MUST whoever loads them, and have a test of their own.
        answers = [(case, answer) for case, answer in record.answers if case.kind != "namesakes"]
        cases = [case for case, _ in answers]
        parts = (findings(binary, client, cases[at : at + AT_ONCE]) for at in range(0, len(cases), AT_ONCE))
        counts: Counter[int] = Counter()
        for (case, answer), found in zip(answers, (it for part in parts for it in part), strict=True):
            loads, named, denied = answer == "loads", is_named(name, found), is_denied(answer, found)
            counts.update(dict(enumerate([1, int(not loads), int(not loads and named), int(loads), int(denied)])))
            if is_verbose and (denied or not loads and not named):
                print(f"{client}, {case.kind}, {case.label}: {answer}; {found}")
        rows.append([f"{name} {record.version}", *(f"{counts[column]:,}" for column in range(len(COLUMNS)))])
        total.update(counts)
    rows.append(["All", *(f"{total[column]:,}" for column in range(len(COLUMNS)))])
    for row in rows:
        print(f"| {' | '.join(row)} |")
    _, refused, named_in_all, _, denied_in_all = (total[column] for column in range(len(COLUMNS)))
    return 1 if denied_in_all or named_in_all < 0.98 * refused else 0

"""Gemini CLI lists its skills and extensions, and names each subagent and command that it skips."""

import json
import re

from ..case import Answer, Case
from ..sandbox import Sandbox, one_by_one, together

NAME = "Gemini CLI"
PROGRAM = "gemini"
VARIABLES = {"GEMINI_API_KEY": "made-up", "GEMINI_CLI_TRUST_WORKSPACE": "true", "GEMINI_CLI_NO_RELAUNCH": "1"}
USER_SETTINGS = {"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": False}}


def ask(box: Sandbox, kind: str, cases: list[Case]) -> list[Answer]:
    box.variables.update(VARIABLES)
    if kind == "settings":
        return one_by_one(box, cases, settings)
    return together(box, cases, {"skill": skills, "namesakes": skills, "extension": extensions}.get(kind, prompts))


def output(box: Sandbox, cases: list[Case], *words: str) -> str:
    box.put(".gemini/settings.json", json.dumps(USER_SETTINGS))
    box.variables["GOOGLE_GEMINI_BASE_URL"] = box.model
    done = box.run(box.project(cases), PROGRAM, *words)
    return done.stdout + done.stderr


def skills(box: Sandbox, cases: list[Case]) -> list[Answer]:
    places = "\n".join(re.findall(r"^ +Location: .*", output(box, cases, "skills", "list"), re.MULTILINE))
    return [case.by_count(sum(path in places for path in case.files)) for case in cases]


def prompts(box: Sandbox, cases: list[Case]) -> list[Answer]:
    # It reads its commands only for a prompt that starts with a slash.
    complaints = output(box, cases, "--model", "none", "--prompt", "/no-such-command")
    if not box.sent():
        raise RuntimeError(f"Gemini CLI did not start: {complaints}")
    return ["refused" if case.path in complaints else "loads" for case in cases]


def extensions(box: Sandbox, cases: list[Case]) -> list[Answer]:
    folders = [case.write(box.home / f".gemini/extensions/e{index}") for index, case in enumerate(cases)]
    listing = output(box, [], "extensions", "list", "--output-format", "json")
    loaded = {it["path"]: it for it in json.JSONDecoder().raw_decode(listing, listing.index("[\n"))[0]}

    def answer(case: Case, folder: str) -> Answer:
        if folder not in loaded:
            return "refused"
        return "loads" if len(loaded[folder]["agents"]) >= case.entries else "partial"

    return [answer(case, str(folder)) for case, folder in zip(cases, folders, strict=True)]


def settings(box: Sandbox, case: Case) -> Answer:
    log = output(box, [case], "--debug", "--model", "none", "--prompt", "hi")
    if not box.sent():
        return "stops"
    hooks = max(map(int, re.findall(r"initialized with (\d+) hook", log)), default=0)
    return "loads" if hooks >= case.entries else "partial"

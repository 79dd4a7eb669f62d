"""OpenCode answers through its server, which its own interface uses, for any folder."""

import json
import urllib.error
import urllib.request
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..case import Answer, Case
from ..sandbox import SECONDS, Sandbox, one_by_one, together

NAME = "OpenCode"
PROGRAM = "opencode"
PORT = 8200


def ask(box: Sandbox, kind: str, cases: list[Case]) -> list[Answer]:
    box.variables.update(OPENCODE_DISABLE_MODELS_FETCH="1", OPENCODE_DISABLE_AUTOUPDATE="1")
    with box.serve(box.folder(), PROGRAM, "serve", "--pure", "--port", str(PORT)) as server:
        assert server.stdout
        next(line for line in server.stdout if b"listening" in line)
        if kind in ("skill", "namesakes"):
            return together(box, cases, skills)
        return one_by_one(box, cases, settings) if kind == "settings" else together(box, cases, prompts, most=12)


def request(method: str, path: str, folder: Path) -> Any:  # noqa: ANN401
    asked = urllib.request.Request(f"http://127.0.0.1:{PORT}/{path}?directory={folder}", method=method)
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(asked, timeout=SECONDS) as reply:
            return json.load(reply)
    except urllib.error.HTTPError as error:
        return {"error": error.read().decode()}


def skills(box: Sandbox, cases: list[Case]) -> list[Answer]:
    folder = box.project(cases)
    loaded = {it["location"]: it for it in request("GET", "skill", folder)}

    def answer(case: Case) -> Answer:
        found = [loaded[str(folder / path)] for path in case.files if str(folder / path) in loaded]
        is_described = all((it.get("description") or "").strip() for it in found)
        return case.by_count(len(found)) if is_described else "partial"

    return [answer(case) for case in cases]


def config(folder: Path) -> Any:  # noqa: ANN401
    loaded = request("GET", "config", folder)
    request("POST", "instance/dispose", folder)
    return loaded


def settings(box: Sandbox, case: Case) -> Answer:
    loaded = config(box.project([case]))
    if "error" in loaded:
        return "stops"
    # Of a faulty server that has `enabled`, it keeps only that.
    return "loads" if sum("type" in it for it in loaded.get("mcp", {}).values()) >= case.entries else "partial"


def prompts(box: Sandbox, cases: list[Case]) -> list[Answer]:
    """It names only the first file that stops it, so that one is taken away, and it is asked again."""
    left = list(cases)

    def project() -> Path:
        # It remembers each text that it failed to parse, and then answers otherwise. So no text is shown twice.
        return box.project([replace(it, files={it.path: it.files[it.path] + "\n" * len(left)}) for it in left])

    while "error" in (loaded := config(project())):
        left.remove(next(case for case in left if case.path in loaded["error"]))

    def answer(case: Case) -> Answer:
        if case not in left:
            return "stops"
        listed = loaded["agent" if case.kind == "subagent" else "command"].items()
        found = case.among([it | {"name": name} for name, it in listed])
        if not found:
            return "refused"
        # Frontmatter that it cannot read becomes a part of the prompt.
        return "partial" if "--" in found[0].get("prompt", found[0].get("template", "")).replace("\0", "") else "loads"

    return [answer(case) for case in cases]

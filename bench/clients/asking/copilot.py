"""Copilot CLI answers through the server that its SDK uses."""

import json
import threading
from pathlib import Path

from ..case import BODY, Answer, Case
from ..sandbox import Rpc, Sandbox, together

NAME = "Copilot"
PROGRAM = "copilot"


def ask(box: Sandbox, kind: str, cases: list[Case]) -> list[Answer]:
    box.variables.update(
        COPILOT_OFFLINE="true", COPILOT_AUTO_UPDATE="false", COPILOT_PROVIDER_BASE_URL=box.model, COPILOT_MODEL="none"
    )
    box.put(".copilot/config.json", json.dumps({"trustedFolders": [str(box.root)]}))
    questions = {
        "subagent": subagent,
        "hooks": hooks,
        "servers": servers,
        "plugin": plugin,
        "marketplace": marketplace,
    }
    with box.serve(box.folder(), PROGRAM, "--server", "--stdio") as server:
        rpc = Rpc(server, has_headers=True)
        if kind in ("skill", "namesakes"):
            turn = threading.Lock()

            def in_turn(_: Sandbox, batch: list[Case]) -> list[Answer]:
                with turn:
                    return skills(rpc, batch, box.project(batch))

            return together(box, cases, in_turn)
        return [questions[kind](rpc, case, box.project([case])) for case in cases]


def skills(rpc: Rpc, cases: list[Case], folder: Path) -> list[Answer]:
    listed = rpc.result("skills.discover", projectPaths=[str(folder)])["skills"]
    loaded = {it.get("path"): it["description"] for it in listed}

    def answer(case: Case) -> Answer:
        descriptions = [loaded[str(folder / path)] for path in case.files if str(folder / path) in loaded]
        return "partial" if any(BODY in it for it in descriptions) else case.by_count(len(descriptions))

    return [answer(case) for case in cases]


def subagent(rpc: Rpc, case: Case, folder: Path) -> Answer:
    agents = rpc.result("agents.discover", projectPaths=[str(folder)])["agents"]
    return "loads" if any(it["source"] == "project" for it in agents) else "refused"


def hooks(rpc: Rpc, case: Case, folder: Path) -> Answer:
    return case.by_count(len(rpc.result("hooks.discover", projectPaths=[str(folder)])["hooks"]))


def servers(rpc: Rpc, case: Case, folder: Path) -> Answer:
    found = rpc.result("mcp.discover", workingDirectory=str(folder))["servers"]
    return case.by_count(sum(it["source"] == "workspace" for it in found))


def plugin(rpc: Rpc, case: Case, folder: Path) -> Answer:
    installed = rpc.call("plugins.install", source=str(folder))
    if installed is None:
        return "refused"
    rpc.call("plugins.uninstall", name=installed["plugin"]["name"])
    return "loads" if installed["skillsInstalled"] >= case.entries else "partial"


def marketplace(rpc: Rpc, case: Case, folder: Path) -> Answer:
    added = rpc.call("plugins.marketplaces.add", source=str(folder))
    if added is None:
        return "refused"
    offered = rpc.result("plugins.marketplaces.browse", name=added["name"])["plugins"]
    rpc.result("plugins.marketplaces.remove", name=added["name"], force=True)
    return "loads" if len(offered) >= case.entries else "partial"

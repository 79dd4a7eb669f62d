"""Codex answers through its app server, which its own editors use, and `codex mcp list` loads its whole config."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..case import Answer, Case
from ..sandbox import Rpc, Sandbox, one_by_one, together

NAME = "Codex"
PROGRAM = "codex"
MARKETPLACE = ".agents/plugins/marketplace.json"


def ask(box: Sandbox, kind: str, cases: list[Case]) -> list[Answer]:
    if kind in ("skill", "namesakes"):
        return together(box, cases, skills)
    if kind in ("subagent", "settings"):
        return one_by_one(box, cases, subagent if kind == "subagent" else settings)
    folders = [box.project([case]) for case in cases]
    if kind == "hooks":
        trust(box, folders)
    question = {"hooks": hooks, "plugin": plugin, "marketplace": marketplace}[kind]
    with app_server(box, box.folder()) as rpc:
        return [question(rpc, case, folder) for case, folder in zip(cases, folders, strict=True)]


def trust(box: Sandbox, folders: list[Path]) -> None:
    box.put(".codex/config.toml", "".join(f'[projects."{folder}"]\ntrust_level = "trusted"\n' for folder in folders))


@contextmanager
def app_server(box: Sandbox, folder: Path) -> Iterator[Rpc]:
    with box.serve(folder, PROGRAM, "app-server") as server:
        rpc = Rpc(server, has_headers=False)
        rpc.result("initialize", clientInfo={"name": "bench", "version": "1"}, capabilities={"experimentalApi": True})
        yield rpc


def skills(box: Sandbox, cases: list[Case]) -> list[Answer]:
    folder = box.project(cases)
    with app_server(box, box.folder()) as rpc:
        loaded = {it["path"] for it in rpc.result("skills/list", cwds=[str(folder)])["data"][0]["skills"]}
    return [case.by_count(sum(str(folder / path) in loaded for path in case.files)) for case in cases]


def hooks(rpc: Rpc, case: Case, folder: Path) -> Answer:
    return case.by_count(len(rpc.result("hooks/list", cwds=[str(folder)])["data"][0]["hooks"]))


def subagent(box: Sandbox, case: Case) -> Answer:
    folder = box.project([case])
    trust(box, [folder])
    with app_server(box, folder) as rpc:
        # The warnings of the start come before the answer to any later request.
        rpc.result("skills/list", cwds=[str(folder)])
        return "refused" if "agent role" in json.dumps(rpc.notices) else "loads"


def settings(box: Sandbox, case: Case) -> Answer:
    folder = box.project([case])
    trust(box, [folder])
    done = box.run(folder, PROGRAM, "mcp", "list", "--json")
    if done.returncode:
        return "stops"
    return "loads" if len(json.loads(done.stdout)) >= case.entries else "partial"


def skills_of(rpc: Rpc, folder: Path, name: str) -> int | None:
    """How many skills a plugin of the marketplace in `folder` brings, if it can be read."""
    read = rpc.call("plugin/read", marketplacePath=str(folder / MARKETPLACE), pluginName=name)
    return None if read is None else len(read["plugin"]["skills"])


def plugin(rpc: Rpc, case: Case, folder: Path) -> Answer:
    # Codex takes a plugin only from a marketplace.
    entry = {"name": case.names[0], "source": {"source": "local", "path": "./plugin"}}
    market = folder / "market"
    case.write(market / "plugin")
    (market / MARKETPLACE).parent.mkdir(parents=True)
    (market / MARKETPLACE).write_text(json.dumps({"name": "market", "plugins": [entry]}))
    count = skills_of(rpc, market, case.names[0])
    if count is None:
        return "refused"
    return "loads" if count >= case.entries else "partial"


def marketplace(rpc: Rpc, case: Case, folder: Path) -> Answer:
    listed = rpc.result("plugin/list", cwds=[str(folder)], marketplaceKinds=["local"])
    if any(str(folder) in json.dumps(error) for error in listed.get("marketplaceLoadErrors", [])):
        return "refused"
    offered = [it for market in listed["marketplaces"] if str(folder) in market["path"] for it in market["plugins"]]
    usable = [it for it in offered if it["source"]["type"] != "local" or skills_of(rpc, folder, it["name"])]
    return "loads" if len(usable) >= case.entries else "partial"

"""Claude Code answers the control requests of its SDK, and lists its plugins as a session starts."""

import json
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..case import BODY, Answer, Case
from ..samples.faults import NAME as OWN_NAME
from ..samples.faults import case as sample
from ..samples.prompts import HEAD, markdown
from ..sandbox import Sandbox, one_by_one, together

NAME = "Claude Code"
PROGRAM = "claude"
VARIABLES = {
    "ANTHROPIC_API_KEY": "made-up",
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "SLASH_COMMAND_TOOL_CHAR_BUDGET": "10000000",
}
SOUND_PATHS = {
    "skill": f".claude/skills/{OWN_NAME}/SKILL.md",
    "namesakes": f".claude/skills/{OWN_NAME}/SKILL.md",
    "command": f".claude/commands/{OWN_NAME}.md",
    "subagent": f".claude/agents/{OWN_NAME}.md",
}
TRIES = 3
# A command may do without a description.
DESCRIBED = r'description:\s*(?!null|"\s*")\S'
# A project has two files of settings, so one start answers for two cases.
SETTINGS = {"projectSettings": ".claude/settings.json", "localSettings": ".claude/settings.local.json"}


def ask(box: Sandbox, kind: str, cases: list[Case]) -> list[Answer]:
    box.variables.update(VARIABLES)
    if kind in ("skill", "namesakes", "command", "subagent"):
        return together(box, cases, prompts)
    if kind in ("plugin", "hooks", "plugin-servers"):
        return together(box, cases, plugins)
    if kind == "settings":
        return together(box, cases, settings, most=len(SETTINGS))
    return one_by_one(box, cases, {"servers": servers, "marketplace": marketplace}[kind])


def session(box: Sandbox, folder: Path, requests: list[str], *options: str, speaks: bool = False) -> dict[str, Any]:
    """The answer to each request, and under `init` the line that starts a conversation."""
    box.variables["ANTHROPIC_BASE_URL"] = box.model
    lines: list[object] = [
        {"type": "control_request", "request_id": name, "request": {"subtype": name}}
        for name in ["initialize", *requests]
    ]
    if speaks:
        lines.append({"type": "user", "message": {"role": "user", "content": "hi"}})
    formats = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
    done = box.run(folder, PROGRAM, "-p", *formats, *options, given="".join(json.dumps(it) + "\n" for it in lines))
    answers = {}
    for line in map(json.loads, filter(None, done.stdout.split("\n"))):
        if line["type"] == "control_response":
            answers[line["response"]["request_id"]] = line["response"].get("response")
        elif line.get("subtype") == "init":
            answers["init"] = line
    return answers


def prompts(box: Sandbox, cases: list[Case]) -> list[Answer]:
    # On a busy machine its search for files can time out without a word. A sound file shows whether it did.
    sound = sample("sound", "sound", SOUND_PATHS[cases[0].kind], markdown(HEAD))
    folder = box.project([*cases, sound])
    for _ in range(TRIES):
        listed = session(box, folder, [], speaks=True)["initialize"]
        sent = box.sent()
        if sound.among(listed["commands"] + listed["agents"]):
            break
    else:
        raise RuntimeError("Claude Code does not list a sound file")

    def answer(case: Case) -> Answer:
        own = [it for it in listed["commands"] if it.get("source") == "project"]
        found = case.among(listed["agents"] if case.kind == "subagent" else own)
        if case.kind == "namesakes":
            return case.by_count(len(found))
        if case.kind == "subagent":
            return "loads" if found else "refused"
        if found and case.kind == "command" and not re.search(DESCRIBED, case.files[case.path]):
            return "loads"
        if found:
            # With no description it shows the first line of the file or of the body.
            shown = found[0]["description"]
            return "partial" if shown.startswith(BODY) or re.match(r"\W*-\W*-|\W*lt;!--", shown) else "loads"
        # A skill that only the model may start is not among the commands.
        return "loads" if any(f"\\n- {name}{end}" in sent for name in case.names for end in (":", " (")) else "refused"

    return [answer(case) for case in cases]


def plugins(box: Sandbox, cases: list[Case]) -> list[Answer]:
    folders = [str(box.project([case])) for case in cases]
    options = [word for folder in folders for word in ("--plugin-dir", folder)]
    said = session(box, box.folder(), ["get_hooks_listing"], *options, speaks=True)
    loaded = {plugin["path"]: plugin for plugin in said["init"]["plugins"]}

    def answer(case: Case, folder: str) -> Answer:
        if folder not in loaded:
            return "refused"
        plugin = loaded[folder]
        if case.kind == "hooks":
            hooks = said["get_hooks_listing"]["hooks"]
            return case.by_count(sum(hook.get("pluginName") == plugin["source"] for hook in hooks))
        if case.kind == "plugin-servers":
            started = said["init"]["mcp_servers"]
            return case.by_count(sum(it["name"].startswith(f"plugin:{plugin['name']}:") for it in started))
        errors = [it for it in said["init"].get("plugin_errors", []) if it["plugin"] in plugin.values()]
        return "partial" if errors else "loads"

    return [answer(case, folder) for case, folder in zip(cases, folders, strict=True)]


def settings(box: Sandbox, cases: list[Case]) -> list[Answer]:
    folder = box.folder()
    for case, path in zip(cases, SETTINGS.values(), strict=False):
        replace(case, path=path, files={path: case.files[case.path]}).write(folder)
    said = session(box, folder, ["get_settings"])
    if "get_settings" not in said:
        return ["stops"] if len(cases) == 1 else [settings(box, [case])[0] for case in cases]
    sources = {it["source"]: it["settings"] for it in said["get_settings"]["sources"]}

    def answer(case: Case, kept: dict[str, Any] | None) -> Answer:
        if kept is None:
            return "refused"
        hooks = sum(len(group["hooks"]) for groups in (kept.get("hooks") or {}).values() for group in groups)
        rules = sum(len(kept.get("permissions", {}).get(key, [])) for key in ("allow", "ask", "deny"))
        return "loads" if hooks + rules >= case.entries else "partial"

    return [answer(case, sources.get(source)) for case, source in zip(cases, SETTINGS, strict=False)]


def servers(box: Sandbox, case: Case) -> Answer:
    # The list is whole only once a conversation has started.
    return case.by_count(len(session(box, box.project([case]), [], speaks=True)["init"]["mcp_servers"]))


def marketplace(box: Sandbox, case: Case) -> Answer:
    folder = box.project([case])
    if box.run(folder, PROGRAM, "plugin", "marketplace", "add", "./").returncode:
        return "refused"
    offered = json.loads(box.run(folder, PROGRAM, "plugin", "list", "--available", "--json").stdout)["available"]
    usable = [it for it in offered if isinstance(it["source"], str) or it["source"]["source"] != "unsupported"]
    # Only the first is installed, since that is the one with the fault. A remote one cannot be.
    for entry in usable[:1]:
        if isinstance(entry["source"], str) and box.run(folder, PROGRAM, "plugin", "i", entry["pluginId"]).returncode:
            return "partial"
    return "loads" if len(usable) >= case.entries else "partial"

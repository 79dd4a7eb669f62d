"""Real files as questions, with everything taken out that a client would run.

A prompt keeps only its frontmatter, less the keys that start something. Data keeps only the keys that are listed
here. Each skill, subagent and command goes to every client that has its kind, since people copy them between clients.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .case import BODY, Case
from .samples.prompts import markdown

PROMPTS = {
    "claude-code": {"skill": ".claude/skills", "subagent": ".claude/agents", "command": ".claude/commands"},
    "codex": {"skill": ".agents/skills"},
    "gemini": {"skill": ".gemini/skills", "subagent": ".gemini/agents"},
    "copilot": {"skill": ".github/skills", "subagent": ".github/agents"},
    "opencode": {"skill": ".opencode/skills", "subagent": ".opencode/agents", "command": ".opencode/commands"},
}
DATA = {
    "claude-code": {
        ".claude-plugin/plugin.json": "plugin",
        ".claude-plugin/marketplace.json": "marketplace",
        ".claude/settings.json": "settings",
    },
    "codex": {".codex-plugin/plugin.json": "plugin", ".agents/plugins/marketplace.json": "marketplace"},
    "gemini": {"gemini-extension.json": "extension"},
    "copilot": {".github/plugin/plugin.json": "plugin", ".github/plugin/marketplace.json": "marketplace"},
    "opencode": {},
}
# `paths` starts nothing, but hides a skill until such a file is opened.
ACTIVE_KEY = r"""["']?(?:hooks|mcp[-_]?[sS]ervers|agent_card_\w+|paths)["']?\s*:"""
PATH_KEYS = ["skills", "commands", "agents", "outputStyles"]
INERT_KEYS = {
    *("name", "displayName", "version", "description", "author", "owner", "homepage", "repository", "license"),
    *("keywords", "category", "tags", "interface", "metadata", "userConfig", "strict", "policy", "source", "$schema"),
    *("contextFileName", "excludeTools", "permissions", "model", "attribution", "includeCoAuthoredBy", "language"),
    *("outputStyle", "cleanupPeriodDays", "effortLevel", "plansDirectory", "alwaysThinkingEnabled", *PATH_KEYS),
}


def cases(repositories: Path, client: str) -> list[Case]:
    found: dict[str, Case] = {}
    for file in sorted(repositories.rglob("*")):
        label = str(file.relative_to(repositories))
        for case in prompt(file, label, PROMPTS[client]) if file.suffix == ".md" else data(file, label, DATA[client]):
            found.setdefault(case.path + case.files[case.path], case)
    return list(found.values())


def text_of(file: Path) -> str | None:
    try:
        return None if file.is_symlink() else file.read_bytes().decode()
    except (OSError, UnicodeDecodeError):
        return None


def prompt(file: Path, label: str, folders: dict[str, str]) -> Iterator[Case]:
    is_skill = file.name == "SKILL.md"
    kind = "skill" if is_skill else {"agents": "subagent", "commands": "command"}.get(file.parent.name, "")
    # Claude Code takes a folder of commands that holds a `skill.md` for one skill, which would hide the other cases.
    hides_others = kind == "command" and file.name.lower() == "skill.md"
    text = text_of(file) if kind in folders and not hides_others else None
    if text is None:
        return
    block = re.match(r"\ufeff?\s*---[ \t\r]*\n.*?^---[ \t\r]*$", text, re.DOTALL | re.MULTILINE)
    if not block and not is_skill:
        return
    head = re.sub(rf"^{ACTIVE_KEY}.*\n(?:(?:[ \t]|- ).*\n|\r?\n)*", "", block[0], flags=re.MULTILINE) if block else ""
    if re.search(rf"(?:^|[{{,])\s*{ACTIVE_KEY}", head, re.MULTILINE):
        return
    name = file.parent.name if is_skill else file.name.split(".")[0]
    path = f"{folders[kind]}/{name}/SKILL.md" if is_skill else f"{folders[kind]}/{name}.md"
    declared = re.findall(r"""^name:[ \t]*["']?(.*?)["']?\s*$""", head, re.MULTILINE)
    yield Case(kind, label, path, {path: f"{head}\n{BODY}\n".lstrip("\n")}, [*declared, name])


def inert(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if key in INERT_KEYS}


def data(file: Path, label: str, kinds: dict[str, str]) -> Iterator[Case]:
    path = next((path for path in kinds if label.endswith(f"/{path}")), None)
    if path is None:
        return
    try:
        written = json.loads(text_of(file) or "")
    except ValueError:
        # What cannot be parsed cannot be made safe.
        return
    root, fields = Path(str(file).removesuffix(path)), inert(written)
    if not fields:
        return
    files = stand_ins(root, "", fields)
    entries = 0
    if kinds[path] == "marketplace":
        fields["plugins"] = [inert(it) for it in written.get("plugins", []) if not is_run(it.get("source"))]
        entries = len(fields["plugins"])
        for entry in fields["plugins"]:
            files |= plugin_stand_in(root, entry)
    files[path] = json.dumps(fields, indent=2)
    yield Case(kinds[path], label, path, files, [str(fields.get("name", "unnamed"))], entries)


def is_run(source: object) -> bool:
    return isinstance(source, dict) and any(key in source for key in ("command", "headersHelper"))


def is_inside(root: Path, path: str) -> bool:
    return not path.startswith("/") and ".." not in path and (root / path).exists()


def stand_in(name: str) -> str:
    return markdown(f"name: {name}\ndescription: Sums up a module. Use when asked for a summary.\n")


def stand_ins(root: Path, folder: str, fields: dict[str, Any]) -> dict[str, str]:
    """A file of our own for each path that `fields` name, if the real one is there."""
    files = {}
    for key in PATH_KEYS:
        named = fields.get(key)
        for path in named if isinstance(named, list) else [named]:
            if isinstance(path, str) and is_inside(root / folder, path):
                place = Path(folder, path)
                if (root / place).is_dir():
                    place /= "SKILL.md" if key == "skills" else "sum.md"
                files[str(place)] = stand_in(place.parent.name or "sum")
    return files


def plugin_stand_in(root: Path, entry: dict[str, Any]) -> dict[str, str]:
    source = entry.get("source")
    folder = source.get("path") if isinstance(source, dict) and source.get("source") == "local" else source
    if not isinstance(folder, str) or not is_inside(root, folder):
        return {}
    files = stand_ins(root, folder, entry) | {str(Path(folder, "skills/sum/SKILL.md")): stand_in("sum")}
    for kinds in DATA.values():
        for manifest in (path for path, kind in kinds.items() if kind == "plugin"):
            if (root / folder / manifest).exists():
                files[str(Path(folder, manifest))] = json.dumps({"name": entry.get("name")})
    return files

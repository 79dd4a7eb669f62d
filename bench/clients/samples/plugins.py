"""Plugins' manifests, marketplaces and extensions."""

import json
from collections.abc import Iterator

from ..case import Case
from .faults import NAME, Document, Word, case, choices, data_cases, documents, nested, syntaxes
from .prompts import ABOUT, HEAD, NAMES, markdown
from .settings import COMMAND, LOCAL

BASE: Document = {"name": NAME}
SKILL = {f"skills/{NAME}/SKILL.md": markdown(HEAD)}
LABELS: Document = {
    "name": NAME,
    "version": "1.0.0",
    "description": ABOUT,
    "author": {"name": "Team", "email": "team@example.com"},
    "homepage": "https://example.com",
    "repository": "https://example.com/a",
    "license": "MIT",
    "keywords": ["notes"],
}


def names(base: Document) -> Iterator[tuple[str, Document]]:
    for label, name in NAMES.items():
        yield f"a name with {label}", base | {"name": name}


def path_forms(path: str) -> list[str]:
    return [path, f"./{path}", f"../{path}", f"/{path}", f".\\{path}", f"./a/../{path}", "./absent", ".", "./"]


def declared(paths: dict[str, list[str]]) -> Iterator[tuple[str, Document]]:
    for key, places in paths.items():
        for path in [*path_forms(places[0]), *places[1:]]:
            yield f"{key} is the path {path}", BASE | {key: path}
        for path in places[0], f"./{places[0]}":
            yield f"{key} lists the path {path}", BASE | {key: [path]}
        yield f"{key} lists an object", BASE | {key: [{"name": "a", "path": f"./{places[0]}"}]}
        yield f"{key} is a number", BASE | {key: 7}


def manifests(path: str, optional: Document, paths: dict[str, list[str]], beside: dict[str, str]) -> Iterator[Case]:
    for faults in documents(BASE, LABELS | optional), names(BASE), declared(paths):
        yield from data_cases("plugin", path, faults, beside, 1)
    yield from syntaxes("plugin", path, BASE, beside, 1)


def marketplaces(path: str, manifest: str, optional: Document, sources: dict[str, Document]) -> Iterator[Case]:
    beside = {}
    for plugin in "a", "b":
        beside[f"{plugin}/{manifest}"] = json.dumps({"name": f"{NAME}{plugin}"})
        beside[f"{plugin}/skills/{NAME}{plugin}/SKILL.md"] = markdown(HEAD.replace(NAME, NAME + plugin))
    first, second = ({"name": f"{NAME}{plugin}", "source": f"./{plugin}"} for plugin in "ab")
    base = {"name": NAME, "owner": {"name": "Team"}, "plugins": [first, second]}
    places = [*path_forms("a")[:-2], f"./a/{manifest.rpartition('/')[0]}", f"./a/{manifest}", "https://example.com/a"]
    for faults in [
        documents(base, {"name": NAME, "owner": base["owner"]}),
        iter([("plugins is absent", {"name": NAME, "owner": base["owner"]})]),
        iter([("plugins is an object", base | {"plugins": {"a": first}})]),
        (it for it in names(base) if any(word in it[0] for word in ("space", "capital", "slash", "dot", "accent"))),
        nested(["plugins", 0], base, {"entry": first | optional}),
        nested(["plugins", 0, "source"], base, sources),
        ((f"the source {it}", base | {"plugins": [first | {"source": it}, second]}) for it in places),
    ]:
        yield from data_cases("marketplace", path, faults, beside, 2)
    yield from syntaxes("marketplace", path, base, beside, 2)


def claude() -> Iterator[Case]:
    option = {"type": Word("string"), "title": "Key", "description": "The key.", "sensitive": True}
    optional = {"userConfig": {"key": option}, "displayName": "Notes", "dependencies": []}
    path = ".claude-plugin/plugin.json"
    yield from manifests(path, optional, {"skills": ["skills"]}, SKILL)
    more = {"required": True, "multiple": False, "min": 1, "max": 2, "options": ["a"]}
    options = [
        (f"valid, with an option's {key}", option | {"sensitive": False, "default": "a", key: it})
        for key, it in more.items()
    ]
    options += choices(option, {"type": ["number", "boolean", "directory", "file"]})
    yield from data_cases("plugin", path, ((label, BASE | {"userConfig": {"key": it}}) for label, it in options))
    hooks = {"Stop": [{"hooks": [COMMAND]}]}
    parts = {
        "agents": ("more/reader.md", markdown(HEAD)),
        "commands": ("more/sum.md", markdown(HEAD)),
        "outputStyles": ("more/brief.md", markdown(HEAD)),
        "hooks": ("more/hooks.json", json.dumps({"hooks": hooks})),
        "mcpServers": ("more/servers.json", json.dumps({"mcpServers": {"docs": LOCAL}})),
    }
    for key, (place, text) in parts.items():
        yield from data_cases("plugin", path, declared({key: [place, "./more/"]}), {place: text})
    yield from data_cases("hooks", path, documents(BASE, {"hooks": hooks}, most=1), entries=1)
    wrapped = BASE | {"hooks": {"hooks": hooks}}
    yield from data_cases("hooks", path, iter([("a manifest's hooks under hooks", wrapped)]), entries=1)
    inline = {"mcpServers": {"docs": LOCAL}, "lspServers": {}}
    yield from data_cases("plugin", path, documents(BASE, inline, most=1))
    for name in "claude-notes", "anthropic-notes":
        yield case("plugin", f"the reserved name {name}", path, json.dumps({"name": name}))
    entry = {"description": ABOUT, "version": "1.0.0", "strict": True, "tags": ["a"], "author": {"name": "Team"}}
    sources = {"github": {"source": Word("github"), "repo": "a/b"}}
    yield from marketplaces(".claude-plugin/marketplace.json", path, entry, sources)


def codex() -> Iterator[Case]:
    path = ".codex-plugin/plugin.json"
    interface = {"displayName": "Notes", "capabilities": ["Read"], "defaultPrompt": ["Sum it up."]}
    yield from manifests(path, {"interface": interface}, {"skills": ["skills"]}, SKILL)
    entry = {"category": "Notes", "policy": {"installation": Word("AVAILABLE"), "authentication": Word("ON_INSTALL")}}
    sources = {"local": {"source": Word("local"), "path": "./a"}}
    yield from marketplaces(".agents/plugins/marketplace.json", path, entry, sources)


def copilot() -> Iterator[Case]:
    path = ".github/plugin/plugin.json"
    yield from manifests(path, {}, {"skills": ["skills"]}, SKILL)
    sources = {"github": {"source": Word("github"), "repo": "a/b"}}
    yield from marketplaces(".github/plugin/marketplace.json", path, {"description": ABOUT, "version": "1.0"}, sources)


def gemini() -> Iterator[Case]:
    path, base = "gemini-extension.json", BASE | {"version": "1.0.0"}
    optional = {"description": ABOUT, "contextFileName": "GEMINI.md", "excludeTools": ["glob"], "settings": []}
    beside = {"GEMINI.md": "Be brief.\n"}
    for faults in documents(base, base | optional | {"mcpServers": {"docs": LOCAL}}), names(base):
        yield from data_cases("extension", path, faults, beside)
    yield from syntaxes("extension", path, base)
    for label, tools in [("valid, with a subagent", "[glob]"), ("a subagent's tools are text", "Read, Glob")]:
        agent = markdown(f"{HEAD}tools: {tools}\n")
        yield case("extension", label, f"agents/{NAME}.md", agent, {path: json.dumps(base)}, 1)

"""Skills, commands and subagents."""

import json
from collections.abc import Iterator

from ..case import BODY, Case
from .faults import NAME, Document, Word, case, data_cases, documents, encodings, syntaxes

ABOUT = f"Sums up {NAME}. Use when asked for a summary."
NAMED = f"name: {NAME}\n"
DESCRIBED = f"description: {ABOUT}\n"
HEAD = NAMED + DESCRIBED
BASE: Document = {"name": NAME, "description": ABOUT}

NAMES = {
    "a capital": f"{NAME}X",
    "a space": f"{NAME} x",
    "an underscore": f"{NAME}_x",
    "a dot": f"{NAME}.x",
    "a colon": f"{NAME}:x",
    "a plus": f"{NAME}+x",
    "a slash": f"{NAME}/x",
    "brackets": f"{NAME} (x)",
    "an at sign": f"{NAME}@x",
    "an accent": f"{NAME}é",
    "Chinese": f"{NAME}摘要",
    "two hyphens": f"{NAME}--x",
    "a first hyphen": f"-{NAME}",
    "a first underscore": f"_{NAME}",
    "a first dot": f".{NAME}",
    "a last hyphen": f"{NAME}-",
    "64 characters": NAME + "x" * 56,
    "65 characters": NAME + "x" * 57,
}
# What follows `description: `.
DESCRIPTIONS = {
    "valid, with a folded block": f">\n  {ABOUT}\n  More.",
    "valid, with a literal block": f"|\n  {ABOUT}\n  More: this.",
    "valid, with two plain lines": f"{ABOUT}\n  More.",
    "valid, with an anchor": f"&about {ABOUT}",
    "valid, with a tag": f"!!str {ABOUT}",
    "an unquoted colon": f"{ABOUT} Also: this.",
    "an unquoted last colon": f"{ABOUT} Also:",
    "an unquoted colon in two lines": f"{ABOUT} Also: this\n  and that.",
    "an unquoted colon on the second line": f"{ABOUT}\n  Also: this.",
    "an unquoted colon and quotes": f'{ABOUT} Say: "this".',
    "a second line at the margin": f"{ABOUT}\nMore words.",
    "examples at the margin": f'{ABOUT} Examples:\n\n<example>\nContext: this\nuser: "that"\n</example>',
    "an open double quote": f'"{ABOUT}',
    "an open single quote": f"'{ABOUT}",
    "quotes within quotes": f'"{ABOUT} Say "this" too."',
    "an apostrophe within quotes": f"'{ABOUT} It's short.'",
    "words after a quote": f'"Short" {ABOUT}',
    "an unknown escape": f'"{ABOUT} C:\\docs"',
    "a quoted line at the margin": f'"{ABOUT}\nMore."',
    "a colon after a quote": f'"Short" {ABOUT} Also: this.',
    "a colon after a star": f"*x* {ABOUT} Also: this.",
    "a colon after a block's mark": f"> {ABOUT} Also: this.",
    "an address after a backtick": f"`x` {ABOUT} See https://example.com",
    "a colon after a comment": f"{ABOUT} Also: this #more",
    "a first backtick": f"`x` {ABOUT}",
    "a first at sign": f"@x {ABOUT}",
    "a first star": f"*x* {ABOUT}",
    "a first percent sign": f"%x {ABOUT}",
    "a first bracket": f"[x] {ABOUT}",
    "a first brace": f"{{x}} {ABOUT}",
    "a first dash": f"- {ABOUT}",
    "words after a block's mark": f"> {ABOUT}",
    "a description in brackets": f"[{ABOUT}]",
    "a description that is a map": f"\n  Also: {ABOUT}",
    "a description that is true": "true",
    "a blank description": '" "',
    "a comment in the description": f"{ABOUT} #more",
    "three dashes in the description": f"{ABOUT} --- More.",
    "a control character": f"{ABOUT}\x1b More.",
    "1,024 characters": ABOUT + " " + "é" * (1023 - len(ABOUT) - 2),
    "1,025 characters": ABOUT + " " + "x" * (1024 - len(ABOUT) - 2),
}
FRONTMATTERS = {
    "a repeated description": HEAD + DESCRIBED,
    "a repeated unknown key": HEAD + "flavour: a\nflavour: b\n",
    "a repeated inner key": HEAD + "metadata:\n  a: b\n  a: c\n",
    "an unknown key": HEAD + "flavour: text\n",
    "a tab for an indent": HEAD + "metadata:\n\tkey: text\n",
    "a tab before a key": NAMED + "\t" + DESCRIBED,
    "a space before a key": NAMED + " " + DESCRIBED,
    "an uneven indent": HEAD + "metadata:\n    a: b\n  c: d\n",
    "no space after a colon": NAMED + f"description:{ABOUT}\n",
    "an unquoted inner colon": HEAD + "metadata:\n  note: a: b\n",
    "an unquoted colon in an item": HEAD + "flavour:\n  - a: b: c\n",
    "a list that closes at the margin": HEAD + 'flavour: [\n  "a",\n  "b"\n]\n',
    "a list at the margin": HEAD + 'flavour: [\n"a",\n"b"\n]\n',
    "a colon beside a block": NAMED + f"description: >\n  {ABOUT}\nflavour: a: b\n",
    "a colon beside a list": HEAD + "flavour: a: b\nother:\n  - c\n",
    "a colon under a key with a hyphen": HEAD + "odd-flavour: a: b\n",
    "a colon under a key with a digit": HEAD + "flavour2: a: b\n",
    "a tab before an item": HEAD + "flavour:\n\t- a\n",
    "a date for a description": NAMED + "description: 2026-01-01\n",
    "an open list": HEAD + "flavour: [a, b\n",
    "a hint in brackets": HEAD + "argument-hint: [x]\n",
    "a hint in two brackets": HEAD + "argument-hint: [x] [y]\n",
    "a hint in angle brackets": HEAD + "argument-hint: <x> [y]\n",
    "a switch that is yes": HEAD + "disable-model-invocation: yes\n",
    "both switches off": HEAD + "disable-model-invocation: true\nuser-invocable: false\n",
    "keys with capitals": f"Name: {NAME}\nDescription: {ABOUT}\n",
    "valid, with JSON": json.dumps(BASE) + "\n",
    "a list for fields": f"- {NAMED}- {DESCRIBED}",
    "no fields": "",
}
FILES = {
    "no frontmatter": f"{BODY}\n",
    "a blank first line": f"\n---\n{HEAD}---\n{BODY}\n",
    "a comment above": f"<!-- A note. -->\n---\n{HEAD}---\n{BODY}\n",
    "a space before the dashes": f" ---\n{HEAD}---\n{BODY}\n",
    "valid, with spaces after the dashes": f"--- \n{HEAD}--- \n{BODY}\n",
    "no closing dashes": f"---\n{HEAD}\n{BODY}\n",
    "an unquoted colon with CRLF": f"---\n{NAMED}description: {ABOUT} Also: this.\n---\n{BODY}\n".replace("\n", "\r\n"),
    "no body": f"---\n{HEAD}---\n",
}
SKILL_FIELDS: Document = {
    "license": "MIT",
    "compatibility": "Needs git.",
    "metadata": {"short-description": "Sums up."},
    "allowed-tools": ["Read"],
    "argument-hint": "[module]",
    "user-invocable": True,
    "disable-model-invocation": False,
    "model": "sonnet",
}


def markdown(frontmatter: str) -> str:
    return f"---\n{frontmatter}---\n{BODY}\n"


def of_fields(fields: Document) -> str:
    return markdown("".join(f"{key}: {json.dumps(value)}\n" for key, value in fields.items()))


def prompts(kind: str, path: str, fields: Document) -> Iterator[Case]:
    for label, document in documents(BASE, BASE | fields):
        yield case(kind, label, path, of_fields(document))
    for label, name in NAMES.items() if kind != "command" else []:
        named = case(kind, f"a name with {label}", path, markdown(f'name: "{name}"\n{DESCRIBED}'))
        named.names.append(name.replace(NAME, named.names[0]))
        yield named
    for label, description in DESCRIPTIONS.items():
        yield case(kind, label, path, markdown(f"{NAMED}description: {description}\n"))
    for label, frontmatter in FRONTMATTERS.items():
        yield case(kind, label, path, markdown(frontmatter))
    for label, text in FILES.items():
        yield case(kind, label, path, text)
    yield from encodings(kind, path, markdown(HEAD), None, 0)
    latin = case(kind, "Latin-1", path, markdown(HEAD) + "Café.\n")
    latin.encoding = "latin-1"
    yield latin


def skills(folder: str) -> Iterator[Case]:
    yield from prompts("skill", f"{folder}/{NAME}/SKILL.md", SKILL_FIELDS)
    yield case("skill", "a file name in lower case", f"{folder}/{NAME}/skill.md", markdown(HEAD))
    other = {f"{folder}/{NAME}-b/SKILL.md": markdown(f"{NAMED}description: Checks {NAME}. Use for a review.\n")}
    yield case("namesakes", "two skills of one name", f"{folder}/{NAME}/SKILL.md", markdown(HEAD), other, 2)


def toml_prompts(kind: str, path: str, base: Document, optional: Document) -> Iterator[Case]:
    yield from data_cases(kind, path, documents(base, base | optional))
    yield from syntaxes(kind, path, base)


def claude() -> Iterator[Case]:
    yield from skills(".claude/skills")
    yield from prompts("command", f".claude/commands/{NAME}.md", {"allowed-tools": ["Read"], "model": "sonnet"})
    fields = {"tools": ["Read"], "model": "sonnet", "permissionMode": Word("plan"), "maxTurns": 5, "color": Word("red")}
    yield from prompts("subagent", f".claude/agents/{NAME}.md", fields)


def codex() -> Iterator[Case]:
    yield from skills(".agents/skills")
    fields = {
        "model": "gpt-5",
        "sandbox_mode": Word("read-only"),
        "model_reasoning_effort": Word("high"),
        "nickname_candidates": ["Ada"],
    }
    path, base = f".codex/agents/{NAME}.toml", BASE | {"developer_instructions": BODY}
    yield from toml_prompts("subagent", path, base, fields)
    others = {"tools": ["Read"], "color": "red", "prompt": BODY, "approval_policy": "untrusted", "skills": ["notes"]}
    yield from data_cases("subagent", path, ((f"the key {key}", base | {key: it}) for key, it in others.items()))


def gemini() -> Iterator[Case]:
    yield from skills(".gemini/skills")
    yield from toml_prompts("command", f".gemini/commands/{NAME}.toml", {"prompt": BODY}, {"description": ABOUT})
    path = f".gemini/agents/{NAME}.md"
    fields = {
        "kind": Word("local"),
        "display_name": "Reader",
        "tools": [Word("read_file")],
        "model": "inherit",
        "temperature": 0.5,
        "max_turns": 5,
        "timeout_mins": 5,
        "mcp_servers": {"docs": {"command": "true", "args": ["x"]}},
    }
    yield from prompts("subagent", path, fields)
    valid = ["*", "mcp_*", "mcp_docs_*", "mcp_docs_search", "discovered_tool_x", "search_file_content", "invoke_agent"]
    for tool in [*valid, "Read", "save_memory", "mcp__docs__search", "mcp_docs", "run_shell_command(git)"]:
        label = f"{'valid, with ' if tool in valid else ''}the tool {tool}"
        yield case("subagent", label, path, of_fields(BASE | {"tools": [tool]}))
    remote = {"kind": "remote", "name": NAME, "agent_card_url": "http://127.0.0.1:8123/card"}
    yield case("subagent", "valid, with a remote agent", path, of_fields(remote))


def copilot() -> Iterator[Case]:
    yield from skills(".github/skills")
    fields = {
        "tools": ["read"],
        "model": "gpt-5",
        "target": Word("github-copilot"),
        "infer": True,
        "user-invocable": True,
        "disable-model-invocation": False,
        "argument-hint": "[module]",
        "skills": ["notes"],
        "mcp-servers": {"docs": {"type": Word("local"), "command": "true", "args": ["x"], "tools": ["*"]}},
    }
    yield from prompts("subagent", f".github/agents/{NAME}.agent.md", fields)


OPENCODE_AGENT: Document = {
    "mode": Word("subagent"),
    "model": "a/b",
    "variant": "high",
    "tools": {"write": False},
    "color": Word("#ff8800"),
    "temperature": 0.5,
    "top_p": 0.5,
    "steps": 5,
    "hidden": False,
    "options": {},
    "permission": {"edit": Word("deny"), "bash": {"git *": Word("allow")}},
}


def opencode() -> Iterator[Case]:
    yield from skills(".opencode/skills")
    yield from prompts("command", f".opencode/commands/{NAME}.md", {"agent": "build", "model": "a/b", "subtask": True})
    path = f".opencode/agents/{NAME}.md"
    yield from prompts("subagent", path, OPENCODE_AGENT)
    for line in ["color: blue", 'color: "#f80"', "color: #ff8800", "tools: Read, Grep", "tools:\n  write: no"]:
        yield case("subagent", line, path, markdown(f"{HEAD}{line}\n"))
    yield case("subagent", "valid, with a theme's colour", path, markdown(f"{HEAD}color: accent\n"))

"""Makes faulty documents from a valid one, each with one fault."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ..case import Case, unique_name

Document = dict[str, Any]
# Stands for the name that each case is given.
NAME = "@NAME@"


class Word(str):
    """Text that is one of a few words."""


def wrong_values(value: object) -> list[object]:
    """The likeliest slip comes first."""
    if isinstance(value, bool):
        return ["true", None]
    if isinstance(value, int | float):
        return ["5", 0, -1, 1.5, None]
    if isinstance(value, Word):
        return ["careful", True, None]
    if isinstance(value, str):
        return [7, [value], "", None]
    if isinstance(value, list):
        return ["text", {"key": "text"}, None]
    return ["text", [], None]


def variants(value: object, at: str, most: int) -> Iterator[tuple[str, Any]]:
    """`value` with each fault, of which `most` replace any one part. In a list only the first item changes."""
    for wrong in wrong_values(value)[:most]:
        yield f"{at} is {json.dumps(wrong)}", wrong
    if isinstance(value, list) and value:
        for label, item in variants(value[0], f"{at}[]", most):
            yield label, [item, *value[1:]]
    if isinstance(value, dict):
        if most > 1:
            yield f"{at} has an unknown key", {**value, "flavour": "text"}
        for key, inner in value.items():
            if most > 1:
                yield f"{at}.{key} is absent", {other: it for other, it in value.items() if other != key}
            for label, changed in variants(inner, f"{at}.{key}", most):
                yield label, {**value, key: changed}


def documents(base: Document, optional: Document, most: int = 5) -> Iterator[tuple[str, Document]]:
    """The valid whole, and then `base` with a fault in one key of `optional`."""
    yield f"valid, with {next(iter(optional))}", base | optional
    for key, value in optional.items():
        if key in base:
            yield f"{key} is absent", {other: it for other, it in base.items() if other != key}
        for label, changed in variants(value, key, most):
            yield label, base | {key: changed}


def choices(base: Document, words: dict[str, list[str]]) -> Iterator[tuple[str, Document]]:
    """Each word that a key is meant to take."""
    for key, all_words in words.items():
        for word in all_words:
            yield f"valid, with {key} {word}", base | {key: word}


def nested(path: list[Any], base: Document, parts: dict[str, Document]) -> Iterator[tuple[str, Document]]:
    """`base` with each of `parts` at `path`, valid and with each fault."""

    def placed(value: object) -> Document:
        copy: Document = json.loads(json.dumps(base))
        holder: Any = copy
        for step in path[:-1]:
            holder = holder[step]
        holder[path[-1]] = value
        return copy

    for name, part in parts.items():
        yield f"valid, with {name}", placed(part)
        for label, changed in variants(part, name, 5):
            yield label, placed(changed)


def as_toml(document: Document) -> str | None:
    """`None` if TOML cannot say it."""

    def inline(value: object) -> str:
        if isinstance(value, dict):
            return "{" + ", ".join(f"{json.dumps(key)} = {inline(it)}" for key, it in value.items()) + "}"
        return "[" + ", ".join(map(inline, value)) + "]" if isinstance(value, list) else json.dumps(value)

    text = "".join(f"{key} = {inline(value)}\n" for key, value in document.items())
    return None if re.search(r"\bnull\b", text) else text


def case(kind: str, label: str, path: str, text: str, beside: dict[str, str] | None = None, entries: int = 0) -> Case:
    name = unique_name(kind + label)
    files = {at.replace(NAME, name): it.replace(NAME, name) for at, it in {path: text, **(beside or {})}.items()}
    return Case(kind, label, path.replace(NAME, name), files, [name], entries)


def data_cases(
    kind: str,
    path: str,
    all_documents: Iterator[tuple[str, Document]],
    beside: dict[str, str] | None = None,
    entries: int = 0,
) -> Iterator[Case]:
    for label, document in all_documents:
        text = as_toml(document) if path.endswith(".toml") else json.dumps(document)
        if text is not None:
            yield case(kind, label, path, text, beside, entries)


def encodings(kind: str, path: str, text: str, beside: dict[str, str] | None, entries: int) -> Iterator[Case]:
    yield case(kind, "a byte order mark", path, "\ufeff" + text, beside, entries)
    yield case(kind, "valid, with CRLF", path, text.replace("\n", "\r\n"), beside, entries)
    wide = case(kind, "UTF-16", path, "\ufeff" + text, beside, entries)
    wide.encoding = "utf-16-le"
    yield wide


def syntaxes(
    kind: str, path: str, document: Document, beside: dict[str, str] | None = None, entries: int = 0
) -> Iterator[Case]:
    """A valid document in each form that some readers take and others do not."""
    if path.endswith(".toml"):
        text = as_toml(document) or ""
        forms = {
            "an open quote": text + 'flavour = "text\n',
            "a repeated key": text + text,
            "JSON for TOML": json.dumps(document),
        }
    else:
        text = json.dumps(document) + "\n"
        forms = {
            "a comment": "// A note.\n" + text,
            "a trailing comma": text[:-2] + ",}",
            "single quotes": text.replace('"', "'"),
            "a bare key": re.sub(r'"(\w+)"', r"\1", text, count=1),
            "an open brace": text[:-2],
            "a list at the top": f"[{text}]",
            "a repeated key": text[:-2] + ", " + text[1:],
        }
    for label, form in forms.items():
        yield case(kind, label, path, form, beside, entries)
    yield from encodings(kind, path, text, beside, entries)
    yield from data_cases(kind, path, iter([("an unknown key", document | {"flavour": "text"})]), beside, entries)

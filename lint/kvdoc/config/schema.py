"""The one definition of the config: a JSON Schema, which kvdoc's own validator reads too."""

from typing import Any

from kvdoc.facts import languages
from kvdoc.facts.readme import FIELDS, SECTION

Schema = dict[str, Any]

TEXT: Schema = {"type": "string", "minLength": 1}
TEXTS: Schema = {"type": "array", "items": TEXT}
LANGUAGES = ["javascript", *(language.name for language in languages.LANGUAGES)]


def _record(properties: Schema, required: list[str] | None = None) -> Schema:
    demands = {"required": required} if required else {}
    return {"type": "object", "properties": properties, "additionalProperties": False, **demands}


def _table(values: Schema) -> Schema:
    return {"type": "object", "additionalProperties": values}


def config_schema(rules: list[str], presets: list[str]) -> Schema:
    reason = TEXT | {"title": "a reason"}
    signal = _record(
        {
            "name": TEXT,
            "language": {"enum": LANGUAGES},
            "kind": {"enum": ["tool", "prompt", "message", "history", "adapter", "variable"]},
            "strength": {"enum": ["sure", "likely"]},
            "pattern": {"type": ["string", "object"]},
            "rule": {"type": "object"},
            "constraints": {"type": "object"},
            "words": TEXTS,
            "hint": TEXT,
            "template": {"type": "boolean"},
            "observable": {"type": "boolean"},
            "sample": TEXT,
        },
        required=["language"],
    )
    keys: dict[str, tuple[str, Schema]] = {
        "preset": ("The set of rules to start from.", {"enum": presets}),
        "packages": ("Folder patterns that replace package discovery.", TEXTS),
        "exclude": ("Paths to leave out, in gitignore syntax.", TEXTS),
        "model-visible": ("Packages that owe the section, besides those that the source shows.", TEXTS),
        "exempt": ("Packages that owe no section, each with a reason.", _table(reason)),
        "short-form": (
            "Under strict, the packages that may use the short form.",
            _table(_record({"kind": {"enum": ["none", "indirect"]}, "reason": reason}, ["kind", "reason"])),
        ),
        "tool-catalog": ("Under strict, the file whose sections schema entries must link.", TEXT),
        "aliases": ("Other headings to accept.", _record(dict.fromkeys((SECTION, *FIELDS), TEXTS))),
        "prompt-variables": ("Prompt variables, besides those that the source registers.", TEXTS),
        "tools": ("Tool names, besides those that the source registers.", TEXTS),
        "signals": ("The project's own source patterns.", {"type": "array", "items": signal}),
        # Editors that read YAML 1.1 see a bare `off` as false.
        "rules": (
            "A severity for each rule.",
            _record({r: {"enum": ["error", "warning", "off", False]} for r in rules}),
        ),
        "fail-under": (
            "The percentage that `kvdoc coverage` gates at.",
            {"type": "number", "minimum": 0, "maximum": 100},
        ),
    }
    properties = {key: {"description": about, **schema} for key, (about, schema) in keys.items()}
    return {"$schema": "http://json-schema.org/draft-07/schema#", **_record(properties)}

"""A rule's page, from its docstring."""

from collections.abc import Iterator
from inspect import getdoc
from typing import Any

from kvdoc.api.rule import Rule, Ruleset

GUIDE = "cache-friendly-layout.md"


def paragraphs(rule: Rule) -> list[str]:
    return [" ".join(part.split()) for part in (getdoc(rule.check) or "").split("\n\n")]


def page(rule: Rule, guide: str = f"docs/{GUIDE} in kvdoc's repository") -> str:
    text = getdoc(rule.check) or ""
    return text + f"\n\nSee also: {guide}." if rule.family == "prefix" else text


def levels(rule: Rule, presets: dict[str, Any]) -> dict[str, str]:
    return {name: preset["rules"].get(rule.name, "off") for name, preset in presets.items()}


def describe(rule: Rule, presets: dict[str, Any]) -> str:
    defaults = ", ".join(f"{level} under `{name}`" for name, level in levels(rule, presets).items())
    return f"Family `{rule.family}`; {defaults}." + (" `--fix` applies." if rule.fixes else "")


def reference(ruleset: Ruleset, presets: dict[str, Any]) -> Iterator[str]:
    """The whole of docs/rules.md."""
    yield from ("# Rules", "", "<!-- Generated from the rules' docstrings by `make docs`. -->", "")
    yield from ("`kvdoc explain RULE` prints the same pages.", "")
    yield from (f"| Rule | {' | '.join(presets)} | What it finds |", "|---" * (len(presets) + 2) + "|")
    for rule in ruleset.rules.values():
        yield f"| [{rule.name}](#{rule.name}) | {' | '.join(levels(rule, presets).values())} | {paragraphs(rule)[0]} |"
    for rule in ruleset.rules.values():
        yield from ("", f"## {rule.name}", "", describe(rule, presets), "")
        yield page(rule, f"[a cache-friendly layout]({GUIDE})")

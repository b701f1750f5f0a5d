"""Finds the config and resolves it with the command line's choices."""

import os
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from kvdoc.api.rule import Ruleset
from kvdoc.base import builtin
from kvdoc.base.cache import Cache, digest
from kvdoc.base.encoding import Unreadable, decode, read_document
from kvdoc.base.model import Severity, UserError
from kvdoc.base.prose import did_you_mean
from kvdoc.base.settings import CONFIG_NAME, Settings
from kvdoc.walker.root import relative
from kvdoc.walker.tree import Tree


def load_settings(tree: Tree, file: str | None, preset: str | None, ruleset: Ruleset, cache: Cache) -> Settings:
    try:
        data = read_document(file) if file else tree.document(CONFIG_NAME)
    except Unreadable as error:
        raise UserError(f"{file or CONFIG_NAME} {error}.") from None
    if data is None and os.path.lexists(tree.on_disk(".kvdoc.yml")):
        raise UserError(f"kvdoc does not read .kvdoc.yml. Rename it to {CONFIG_NAME}.")
    folder, base = os.path.split(file or tree.on_disk(CONFIG_NAME))
    name = relative(os.path.join(os.path.realpath(folder), base), tree.root)
    return settings_from(data or b"", name, preset, ruleset, cache)


def settings_from(data: bytes, name: str, preset: str | None, ruleset: Ruleset, cache: Cache) -> Settings:
    def parse() -> Settings:
        from kvdoc.config.parse import parse_config

        presets = load_presets(ruleset, cache, preset)
        try:
            return parse_config(decode(data), name, list(ruleset.rules), presets, preset)
        except Unreadable as error:
            raise UserError(f"{name}:{error.line}: {error}") from None

    return cache.remember("settings:" + digest(data, name, preset), Settings, parse)


def load_presets(ruleset: Ruleset, cache: Cache, chosen: str | None = None) -> dict[str, Any]:
    """All of them. One that the command line has `chosen` must be among them."""
    presets: dict[str, Any] = builtin.load(ruleset.folder, "presets.yaml", cache)[0]
    if chosen is not None and chosen not in presets:
        raise UserError(f"there is no preset `{chosen}`. Use one of: {', '.join(presets)}.")
    return presets


def choose_rules(settings: Settings, select: Sequence[str], ignore: Sequence[str], ruleset: Ruleset) -> Settings:
    """Applies --select and --ignore, which take rules or families. A rule named while it is off runs as an error."""
    if not select and not ignore:
        return settings
    running = set(settings.severities)
    if select:
        named, by_family = _expand(select, ruleset)
        running = named | (by_family & running)
    running.difference_update(*_expand(ignore, ruleset))
    severities: dict[str, Severity] = {
        name: settings.severities.get(name, "error") for name in ruleset.rules if name in running
    }
    return replace(settings, severities=severities, selected=tuple(select), ignored=tuple(ignore))


def require_rules(settings: Settings, ruleset: Ruleset) -> None:
    """A gate whose --select leaves nothing to run must not pass."""
    if settings.severities or not settings.selected:
        return
    named, by_family = _expand(settings.selected, ruleset)
    if not named and not by_family:
        raise UserError("--select names no rule. Give it rules or families, or leave it out to run them all.")
    if not (named | by_family).difference(*_expand(settings.ignored, ruleset)):
        raise UserError("--ignore leaves out every rule that --select names. Take one out of --ignore.")
    raise UserError(
        f"every rule that --select names is off under the `{settings.preset}` preset and this config."
        " Turn them on with --preset or under `rules`, or select a rule by its own name."
    )


def _expand(choices: Sequence[str], ruleset: Ruleset) -> tuple[set[str], set[str]]:
    """The rules chosen by their own names, and those chosen by their families."""
    named, by_family = set(), set()
    for word in (word.strip().lower() for choice in choices for word in choice.split(",") if word.strip()):
        if word in ruleset.rules:
            named.add(word)
        elif family := {name for name, rule in ruleset.rules.items() if rule.family == word}:
            by_family |= family
        else:
            hint = did_you_mean(word, ruleset.rules) or ". `kvdoc explain` lists the rules."
            raise UserError(f"there is no rule `{word}`{hint}")
    return named, by_family

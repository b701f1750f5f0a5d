"""Finds the config and resolves it with the command line's choices."""

import os
from collections.abc import Sequence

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

        presets = builtin.load(ruleset.folder, "presets.yaml", cache)[0]
        if preset is not None and preset not in presets:
            raise UserError(f"there is no preset `{preset}`. Use one of: {', '.join(presets)}.")
        try:
            return parse_config(decode(data), name, list(ruleset.rules), presets, preset)
        except Unreadable as error:
            raise UserError(f"{name}:{error.line}: {error}") from None

    return cache.remember("settings:" + digest(data, name, preset), Settings, parse)


def choose_rules(settings: Settings, select: Sequence[str], ignore: Sequence[str], ruleset: Ruleset) -> Settings:
    """Applies --select and --ignore, which take rules or families. A rule named while it is off is an error."""
    if not select and not ignore:
        return settings
    selected, ignored = _expand(select, ruleset), _expand(ignore, ruleset)
    severities: dict[str, Severity] = {
        name: settings.severities.get(name, "error")
        for name in ruleset.rules
        if name not in ignored and (name in selected if select else name in settings.severities)
        if name in settings.severities or selected[name]
    }
    return replace(settings, severities=severities, selected=tuple(select), ignored=tuple(ignore))


def _expand(choices: Sequence[str], ruleset: Ruleset) -> dict[str, bool]:
    """The rules chosen, and whether each was chosen by its own name."""
    chosen: dict[str, bool] = {}
    for word in (word.strip().lower() for choice in choices for word in choice.split(",") if word.strip()):
        found = {name: name == word for name, rule in ruleset.rules.items() if word in (name, rule.family)}
        if not found:
            hint = did_you_mean(word, ruleset.rules) or ". `kvdoc explain` lists the rules."
            raise UserError(f"there is no rule `{word}`{hint}")
        chosen = found | chosen | {name: True for name, own in found.items() if own}
    return chosen

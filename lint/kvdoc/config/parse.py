"""Turns the config's bytes into settings."""

import posixpath
from typing import Any, cast

from yaml import MappingNode, Node

from kvdoc.base.encoding import Unreadable
from kvdoc.base.ignores import ignores_after_hashes
from kvdoc.base.model import Span
from kvdoc.base.settings import Listing, Settings
from kvdoc.base.yaml_nodes import compose, line_of, pairs, plain
from kvdoc.config.schema import config_schema
from kvdoc.config.validate import validate

DEFAULT_PRESET = "recommended"


def parse_config(text: str, path: str, rules: list[str], presets: dict[str, Any], preset: str | None) -> Settings:
    """`preset` overrides the config's own."""
    documents = [node for node in compose(text) if not node.tag.endswith(":null")]
    if len(documents) > 1:
        raise Unreadable("holds more than one YAML document; remove the `---`.", line_of(documents[1]))
    nodes: dict[str, Node] = {}
    for document in documents:
        validate(document, config_schema(rules, list(presets)), "the config")
        nodes = {key.value: value for key, value in pairs(cast(MappingNode, document))}
    values: dict[str, Any] = {key: value for key, node in nodes.items() if (value := plain(node)) is not None}

    def listed(key: str) -> dict[str, Listing]:
        return _listings(nodes[key], path, as_folders=key != "exclude") if key in values else {}

    exempt, short_form = listed("exempt"), listed("short-form")
    for package in sorted(exempt.keys() & short_form.keys()):
        raise Unreadable(
            f"`{package}` is under both `exempt` and `short-form`. Keep one.", short_form[package].span.line
        )
    if values.get("signals"):
        _check_signals(values["signals"], nodes["signals"].value)

    chosen_preset = preset
    preset = preset or values.get("preset", DEFAULT_PRESET)
    levels = presets[preset]["rules"] | values.get("rules", {})
    return Settings(
        preset=preset,
        strict=presets[preset]["strict"],
        severities={rule: level for rule, level in levels.items() if level in ("error", "warning")},
        packages=listed("packages") or None,
        exclude=listed("exclude"),
        model_visible=listed("model-visible"),
        exempt=exempt,
        short_form=short_form,
        tool_catalog=_tidy(values["tool-catalog"]) if "tool-catalog" in values else None,
        aliases=values.get("aliases", {}),
        prompt_variables=values.get("prompt-variables", []),
        tools=values.get("tools", []),
        signals=values.get("signals", []),
        fail_under=values.get("fail-under"),
        path=path,
        ignores=ignores_after_hashes(text),
        chosen_preset=chosen_preset,
    )


def _listings(node: Node, path: str, *, as_folders: bool) -> dict[str, Listing]:
    found: dict[str, Listing] = {}
    items = pairs(node) if isinstance(node, MappingNode) else [(item, None) for item in node.value]
    for key, value in items:
        about = plain(value) if value else ""
        details = about if isinstance(about, dict) else {"reason": about}
        name = _tidy(key.value) if as_folders else key.value.removeprefix("./")
        if value and name in found:
            raise Unreadable(f"`{name}` is repeated; it is also on line {found[name].span.line}.", line_of(key))
        found[name] = Listing(Span(path, line_of(key), key.start_mark.column + 1), **details)
    return found


def _tidy(path: str) -> str:
    """`./packages/a/` and `packages\\a` name the same folder as `packages/a`."""
    return posixpath.normpath(path.strip().replace("\\", "/").lstrip("/"))


def _check_signals(signals: list[dict[str, Any]], nodes: list[Node]) -> None:
    from kvdoc.read.source.patterns import fault_in

    for signal, node in zip(signals, nodes, strict=True):
        if fault := fault_in(signal):
            raise Unreadable(f"this signal cannot work: {fault}.", line_of(node))

"""The config and its preset, resolved into plain values."""

from typing import Any

from msgspec import Struct

from kvdoc.base import paths
from kvdoc.base.model import Ignore, Severity, Span

CONFIG_NAME = ".kvdoc.yaml"
BASELINE_NAME = ".kvdoc-baseline.json"


class Listing(Struct, frozen=True):
    """One entry of a list of packages in the config."""

    span: Span
    reason: str = ""
    kind: str = ""


class Settings(Struct, frozen=True):
    preset: str
    # Whether every package owes the section, in its exact form.
    strict: bool
    # Holds only the rules that are on.
    severities: dict[str, Severity]
    packages: dict[str, Listing] | None = None
    exclude: dict[str, Listing] = {}
    model_visible: dict[str, Listing] = {}
    exempt: dict[str, Listing] = {}
    short_form: dict[str, Listing] = {}
    tool_catalog: str | None = None
    aliases: dict[str, list[str]] = {}
    prompt_variables: list[str] = []
    tools: list[str] = []
    signals: list[dict[str, Any]] = []
    fail_under: float | None = None
    # The config's own path, and its ignore comments.
    path: str = CONFIG_NAME
    ignores: list[Ignore] = []
    # What the command line chose, which holds for a past config too.
    chosen_preset: str | None = None
    selected: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()

    def exemption_of(self, package: str) -> Listing | None:
        return listing_for(package, self.exempt)


def listing_for(package: str, listed: dict[str, Listing]) -> Listing | None:
    """The entry that covers a package, in one of the config's lists."""
    pattern = paths.first_match(listed, package)
    return listed[pattern] if pattern else None

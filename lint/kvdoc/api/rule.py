"""The rule API. A rule is a pure function of facts: it never prints, opens a file or picks its severity."""

from collections.abc import Callable, Iterable
from typing import Literal

from msgspec import Struct

from kvdoc.api.package import Package
from kvdoc.base.model import Finding

Check = Callable[[Package], Iterable[Finding]]
# `packages` includes exempt ones; `outside` is the files in no package; `everywhere` is both.
# A `baseline` rule runs once the findings are compared with the baseline, and reads `Package.fixed_entries`.
Reach = Literal["readmes", "packages", "outside", "everywhere", "baseline"]


class Rule(Struct, frozen=True):
    name: str
    # Its docstring is the rule's page.
    check: Check
    # `readmes` is the packages that are not exempt and have begun the section.
    reach: Reach
    # Whether its findings may carry a fix.
    fixes: bool = False
    # Runs after the others, and may read `Package.idle_ignores`.
    last: bool = False
    # The flow analysis runs only while a rule that reads it is on.
    reads_flows: bool = False
    # Its findings are places that were not read, so a list of items may lack some.
    marks_gaps: bool = False

    @property
    def family(self) -> str:
        return self.check.__module__.split(".")[-2]

    def applies_to(self, package: Package) -> bool:
        if not package.path:
            return self.reach in ("outside", "everywhere")
        if not package.is_listed:
            return False
        if self.reach == "readmes":
            return package.readme.begun and not package.exemption
        return self.reach in ("packages", "everywhere")


class Ruleset(Struct, frozen=True):
    rules: dict[str, Rule]
    # The folder of the presets, aliases, signals and vocabulary.
    folder: str


def rule(name: str, reach: Reach = "readmes", **traits: bool) -> Callable[[Check], Rule]:
    return lambda check: Rule(name, check, reach, **traits)

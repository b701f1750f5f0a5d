"""Compares the work tree with the merge base of a ref."""

from collections import Counter

from msgspec import Struct
from msgspec.structs import replace

from kvdoc.config.load import settings_from
from kvdoc.encoding import Unreadable
from kvdoc.engine import Analysis
from kvdoc.model import LACKING, Coverage, Outcome, Status, UserError
from kvdoc.readme.facts import CACHE, Readme
from kvdoc.settings import CONFIG_NAME, Settings
from kvdoc.walker.listing import commit_tree
from kvdoc.walker.tree import Tree


class Regression(Struct):
    package: str
    # None for a package that was added.
    before: Status | None
    after: Status


class InterfaceChange(Struct):
    package: str
    what: list[str]

    def __str__(self) -> str:
        return f"{self.package}: {' and '.join(self.what)} changed"


class Since(Struct):
    ref: str
    before: Coverage
    changed: list[str]
    regressions: list[Regression]
    interface_changes: list[InterfaceChange]


def compare(head: Analysis, ref: str) -> tuple[Since, Analysis]:
    tree = commit_tree(head.place, ref)
    # A sparse checkout leaves files out without deleting them.
    tree.ids = {path: content for path, content in tree.ids.items() if path not in head.tree.not_checked_out}
    after = {outcome.path: outcome for outcome in head.outcomes}
    base = Analysis(tree, head.place, _settings_then(head, tree), head.ruleset, head.cache, past=True)
    before = {outcome.path: outcome for outcome in base.outcomes}
    changed = [path for path in after if path not in before or _differs(head, base, after[path], before[path])]
    regressions = [
        Regression(path, before[path].status if path in before else None, after[path].status)
        for path in changed
        if after[path].status in LACKING and (path not in before or before[path].status not in LACKING)
    ]
    interface_changes = []
    for path in sorted({*changed, *before.keys() - after.keys()}):
        old, new = (
            side.project.package(path).readme if path in side.found.layouts else Readme() for side in (base, head)
        )
        if what := [name for name, value in _interface(new).items() if value != _interface(old)[name]]:
            interface_changes.append(InterfaceChange(path, what))
    return Since(ref, Coverage.of(base.outcomes, base.indexes), changed, regressions, interface_changes), base


def _settings_then(head: Analysis, tree: Tree) -> Settings:
    """The base is judged by the config that it had, unless the command line overrides it or it was broken."""
    now = head.settings
    if now.overridden:
        return now
    try:
        data = tree.document(CONFIG_NAME) if CONFIG_NAME in tree.ids else None
        then = settings_from(data or b"", CONFIG_NAME, None, head.ruleset, head.cache)
    except (Unreadable, UserError):
        return now
    # Where both say the same, the same settings let the two trees share their verdicts.
    then = replace(then, packages=then.packages or now.packages, fail_under=now.fail_under)
    return replace(then, severities=now.severities) if then.strict == now.strict else then


def _differs(head: Analysis, base: Analysis, after: Outcome, before: Outcome) -> bool:
    """A change to the config, or to another package, may show here too."""
    now, then = (side.tree.digest(side.found.layouts[after.path].inputs()) for side in (head, base))
    new_findings = Counter(f.identity for f in after.findings) - Counter(f.identity for f in before.findings)
    return now != then or after.status != before.status or bool(new_findings)


def _interface(readme: Readme) -> dict[str, list[object]]:
    return {
        "quoted prompt": [block.text for _, block in readme.quotes()],
        CACHE: [field.text.split() for field in readme.fields(CACHE) if field.filled],
    }

"""Compares the work tree with the merge base of a ref."""

from collections import Counter

from msgspec import Struct
from msgspec.structs import replace

from kvdoc.base.encoding import Unreadable
from kvdoc.base.model import LACKING, Coverage, Outcome, Status, UserError
from kvdoc.base.settings import CONFIG_NAME, Settings
from kvdoc.check.engine import Analysis
from kvdoc.config.load import choose_rules, settings_from
from kvdoc.facts.readme import CACHE, Readme
from kvdoc.walker.git import GitError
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


def compare(head: Analysis, tree: Tree, ref: str) -> tuple[Since, Analysis | None]:
    """Also gives the base, unless its own config was broken."""
    tree.mark_filtered(head.tree.filtered)
    tree.not_checked_out = head.tree.not_checked_out
    # A sparse checkout leaves files out without deleting them.
    tree.ids = {path: content for path, content in tree.ids.items() if path not in head.tree.not_checked_out}
    after = {outcome.path: outcome for outcome in head.outcomes}
    settings = _settings_then(head, tree)
    base = Analysis(tree, head.place, settings or head.settings, head.ruleset, head.cache, past=True)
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
    since = Since(ref, Coverage.of(base.outcomes, base.indexes), changed, regressions, interface_changes)
    return since, base if settings else None


def _settings_then(head: Analysis, tree: Tree) -> Settings | None:
    """The base is judged by the config that it had, under the command line's choices."""
    now = head.settings
    # Nothing says what a config from elsewhere was like, unless the repository holds it.
    if now.path != CONFIG_NAME and now.path not in tree.ids:
        return now
    try:
        data = tree.document(now.path)
        then = settings_from(data or b"", now.path, now.chosen_preset, head.ruleset, head.cache)
    except GitError:
        raise
    except (Unreadable, UserError):
        return None
    # Where both say the same, the same settings let the two trees share their verdicts.
    return replace(choose_rules(then, now.selected, now.ignored, head.ruleset), fail_under=now.fail_under)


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

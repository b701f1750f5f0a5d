"""Compares the work tree with the merge base of a ref."""

from collections import Counter
from contextlib import closing

from msgspec import Struct
from msgspec.structs import replace

from kvdoc.base.encoding import Unreadable
from kvdoc.base.model import LACKING, Coverage, Finding, Outcome, Status, UserError
from kvdoc.base.settings import CONFIG_NAME, Settings
from kvdoc.check import baseline
from kvdoc.check.changes import ItemChange, item_changes, renamed_packages
from kvdoc.check.engine import Analysis
from kvdoc.check.result import Result, conclude
from kvdoc.config.load import choose_rules, settings_from
from kvdoc.facts.readme import CACHE, Readme
from kvdoc.walker.git import GitError
from kvdoc.walker.listing import commit_tree
from kvdoc.walker.tree import Tree


class Regression(Struct):
    package: str
    # None for a package that was added.
    before: Status | None
    after: Status


class InterfaceChange(Struct):
    package: str
    # The README's own claims that changed.
    what: list[str]
    items: list[ItemChange]
    # Whether anything in the README's section changed, or None if the package has no section.
    section_changed: bool | None


class Since(Struct):
    ref: str
    before: Coverage
    changed: list[str]
    regressions: list[Regression]
    interface_changes: list[InterfaceChange]


def narrowed(result: Result, ref: str, *, uses_baseline: bool) -> Result:
    """Keeps the packages that changed since the ref, and the findings that are new."""
    with closing(commit_tree(result.analysis.place, ref)) as tree:
        since, base = _compare(result.analysis, tree, ref)
        old = Counter(map(_verdict, _findings_then(base, uses_baseline=uses_baseline)))
    now = Counter(map(_verdict, result.findings))
    changed = set(since.changed)
    findings = [f for f in result.findings if f.package in changed or now[_verdict(f)] > old[_verdict(f)]]
    changed.update(finding.package for finding in findings if finding.package)
    return replace(
        result,
        outcomes=[outcome for outcome in result.outcomes if outcome.path in changed],
        findings=findings,
        known=[finding for finding in result.known if finding.package in changed],
        since=replace(since, changed=sorted(changed)),
    )


def _findings_then(base: Analysis | None, *, uses_baseline: bool) -> list[Finding]:
    """What a plain check of the base reported. One that could not run excuses nothing."""
    if base is None:
        return []
    try:
        known = baseline.read(base.tree) if uses_baseline else []
    except baseline.Damaged:
        return []
    return conclude(base, known).findings


def _verdict(finding: Finding) -> tuple[object, ...]:
    return finding.identity, finding.severity, finding.marks


def _compare(head: Analysis, tree: Tree, ref: str) -> tuple[Since, Analysis | None]:
    """Also gives the base, unless its own config was broken."""
    settings = _settings_then(head, tree)
    base = _past(head, tree, settings or head.settings)
    after = {outcome.path: outcome for outcome in head.outcomes}
    before = {outcome.path: outcome for outcome in base.outcomes}
    differing = [path for path in after if path not in before or _differs(head, base, after[path], before[path])]
    differing += [path for path in before if path not in after]
    old_items = {path: base.items(path) for path in differing if path in before}
    new_items = {path: head.items(path) for path in differing if path in after}
    renamed = renamed_packages(old_items, new_items)
    before = {renamed.get(path, path): outcome for path, outcome in before.items()}
    changed = [path for path in differing if path in after]
    regressions = [
        Regression(path, before[path].status if path in before else None, after[path].status)
        for path in changed
        if after[path].status in LACKING and (path not in before or before[path].status not in LACKING)
    ]
    items = item_changes(old_items, new_items, renamed)
    interface_changes = []
    for path in sorted({renamed.get(path, path) for path in differing}):
        old, new = _readme(base, before.get(path)), _readme(head, after.get(path))
        what = [name for name, value in _claims(new).items() if value != _claims(old)[name]]
        if what or path in items:
            section_changed = _section(old) != _section(new) if old.begun or new.begun else None
            interface_changes.append(InterfaceChange(path, what, items.get(path, []), section_changed))
    since = Since(ref, Coverage.of(base.outcomes, base.indexes), changed, regressions, interface_changes)
    return since, base if settings else None


def staged_changes(head: Analysis) -> list[ItemChange]:
    with closing(commit_tree(head.place, "HEAD")) as tree:
        base = _past(head, tree, head.settings)
        unchanged = base.stored_outcomes()
        old_items = {path: base.project.package(path).items for path in base.selected if path not in unchanged}
    new_items = {path: head.items(path) for path in head.selected if path not in unchanged}
    changes = item_changes(old_items, new_items, renamed_packages(old_items, new_items))
    return [change for own in changes.values() for change in own]


def _past(head: Analysis, tree: Tree, settings: Settings) -> Analysis:
    tree.mark_filtered(head.tree.filtered)
    # A sparse checkout leaves files out without deleting them.
    tree.not_checked_out = head.tree.not_checked_out
    for path in tree.not_checked_out:
        tree.ids.pop(path, None)
    return Analysis(tree, head.place, settings, head.ruleset, head.cache, past=True)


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
    return now != then or after.status != before.status or after.items_key != before.items_key or bool(new_findings)


def _readme(side: Analysis, outcome: Outcome | None) -> Readme:
    return side.store.readme(outcome.readme) if outcome and outcome.readme else Readme()


def _section(readme: Readme) -> list[str]:
    return " ".join([readme.prose, *(line for block in readme.generated for line in block.content)]).split()


def _claims(readme: Readme) -> dict[str, list[object]]:
    return {
        "quoted prompt": [block.text for _, block in readme.quotes()],
        CACHE: [field.text.split() for field in readme.fields(CACHE) if field.filled],
    }

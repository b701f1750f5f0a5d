"""`--fix` from end to end: which findings it takes on, the files that it writes, and the baseline afterwards."""

from collections.abc import Callable

from kvdoc.base.model import Finding, Known
from kvdoc.base.prose import count
from kvdoc.base.settings import BASELINE_NAME
from kvdoc.check import baseline, fixes
from kvdoc.check.engine import Analysis


def mend(
    analysis: Analysis,
    known: list[Known],
    packages: set[str] | None,
    notify: Callable[[str], None],
    *,
    named: bool,
    dry_run: bool,
) -> tuple[Analysis, list[Known], list[fixes.Change]]:
    """With `packages`, only those are fixed. `named` says that the command line names what it covers."""
    # An outline turns a known finding into new errors, so it waits until someone names the package.
    started = set(analysis.selected) if named else set()
    if named and analysis.place.is_whole and any(outcome.path == "." for outcome in analysis.outcomes):
        started = {"."}

    def wanted(state: Analysis) -> list[Finding]:
        comparison = baseline.compare(state, known)
        findings = [*comparison.new, *(finding for finding in comparison.known if finding.package in started)]
        return [finding for finding in findings if packages is None or finding.package in packages]

    fixed = fixes.fix(analysis, wanted)
    refused = dict(fixed.refused)
    if not dry_run:
        for change in fixed.changes:
            if change.write(analysis.tree):
                notify(f"{'Created' if change.before is None else 'Fixed'} {change.path}")
            else:
                refused[change.path] = fixes.SAVED_MEANWHILE
    for path, why in refused.items():
        notify(f"Left {path} alone: {why}.")
    comparison = baseline.compare(fixed.analysis, known)
    gone = [entry for entry in comparison.fixed if entry.path not in refused]
    changes = fixed.changes
    if gone:
        known = baseline.without(known, gone)
        changes = [*changes, fixes.Change(BASELINE_NAME, analysis.tree.document(BASELINE_NAME), baseline.encode(known))]
        if not dry_run:
            baseline.write(analysis.tree, known)
            notify(f"Dropped {count(len(gone), 'fixed finding')} from {BASELINE_NAME}")
    if waiting := sum(finding.fixable and finding.package not in started for finding in comparison.known):
        notify(f"Left {count(waiting, 'known finding')} alone. To fix a package's, name it: kvdoc check --fix PATH")
    return fixed.analysis, known, changes

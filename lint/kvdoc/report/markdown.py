"""The coverage report for a pull-request comment or a step summary."""

import re
from collections.abc import Iterable, Iterator

from kvdoc.base.diffs import Piece
from kvdoc.base.model import LACKING, Coverage
from kvdoc.base.prose import count, shorten
from kvdoc.check.changes import ItemChange
from kvdoc.check.result import Result
from kvdoc.check.since import Since
from kvdoc.report import changes
from kvdoc.report.coverage import METRICS, by_folder, figures, not_read, reason, the_rest
from kvdoc.report.details import to_fix_first
from kvdoc.report.terminal import safe

# A comment holds 65,536 characters, and a report has the changes and at most four lists.
CHANGE_BYTES = 36_000
LIST_BYTES = 6_000
# A longer diff is folded, and a much longer one cut.
OPEN_DIFF_BYTES = 600
MAX_DIFF_BYTES = 6_000
# By this, a job finds its own comment again.
MARKER = "<!-- kvdoc report -->"


def render(result: Result) -> str:
    return "\n".join([*_lines(result), "", MARKER])


def _lines(result: Result) -> Iterator[str]:
    required, since = result.coverage.required, result.since
    if since:
        yield from (f"**kvdoc:** {changes.headline(since)}", "")
        yield from _changes(since)
    yield from (f"## kvdoc: {required} required packages documented ({required.percent})", "")
    yield from ("| Figure | Covered | Share | |", "|---|--:|--:|---|")
    for metric, figure in figures(result.coverage).items():
        was = f" (was {before})" if since and (before := figures(since.before)[metric]) != figure else ""
        yield f"| {metric} | {figure}{was} | {figure.percent} | {METRICS[metric]} |"
    if rest := the_rest(result):
        yield from ("", rest)
    for line in not_read(result.analysis):
        yield from ("", line)
    if since:
        regressions = ([r.package, r.before or "new", r.after] for r in since.regressions)
        yield from _table("Newly lacking", ["Package", "Was", "Is"], regressions)
    findings = ([str(f.span), f"{f.severity}: {f.rule}", f.message] for f in to_fix_first(result)[:10])
    yield from _table("Fix first", ["Where", "Rule", "What"], findings)
    lacking = [
        [o.path, reason(o), str(o.evidence[0].span) if o.evidence else ""]
        for o in result.outcomes
        if o.status in LACKING
    ]
    yield from _table(
        f"Lacking: {count(len(lacking), 'package')}", ["Package", "Why", "Evidence"], lacking, folded=len(lacking) > 10
    )
    groups = {folder: Coverage.of(group, {}) for folder, group in by_folder(result.analysis.outcomes).items()}
    rows = [[folder, str(figure.packages), str(figure.required)] for folder, figure in groups.items()]
    yield from _table("By folder", ["Folder", "Packages", "Required"], rows if len(rows) > 1 else [], folded=True)


def _title(item: ItemChange) -> str:
    place = _cell(f"{item.path}:{item.line}")
    return f"- **{item.kind} {_cell(item.name)}** {item.change} ({changes.cost([item])}), {place}"


def _changes(since: Since) -> Iterator[str]:
    """Every item gets its line before any gets its diff."""
    if not since.interface_changes:
        return
    titles = {id(item): _title(item) for change in since.interface_changes for item in change.items}
    room = CHANGE_BYTES
    for_diffs = room - sum(len(line.encode()) for line in titles.values()) - 200 * len(since.interface_changes)
    yield from ("## Interface changes", "")
    for change in since.interface_changes:
        effect = f"{changes.cost(change.items)}; {changes.cache_effect(change.items)}. " if change.items else ""
        note = changes.readme_note(change)
        lines = [f"### {_cell(change.package)}", "", f"{effect}{note[0].upper()}{note[1:]}.", ""]
        for item in change.items:
            diff = _diff(item)
            for_diffs -= sum(len(line.encode()) + 1 for line in diff)
            lines += [titles[id(item)], *(diff if for_diffs > 0 else [])]
        for line in [*lines, ""]:
            if (room := room - len(line.encode()) - 1) < 0:
                yield from ("", "And more; the HTML report has it all.", "")
                return
            yield line


def _diff(item: ItemChange) -> list[str]:
    lines = [f"  > {_words(item.diff)}"] if item.diff else []
    lines += [f"  - {_cell(one.name)}: {_words(one.diff)}" for one in item.parameters]
    if sum(map(len, lines)) <= OPEN_DIFF_BYTES:
        return lines
    return ["  <details><summary>What changed</summary>", "", *lines, "", "  </details>"]


def _words(diff: list[Piece]) -> str:
    tags = {"same": "{}", "removed": "<del>{}</del>", "added": "<ins>{}</ins>"}
    words, size = [], 0
    for piece in diff:
        if size > MAX_DIFF_BYTES:
            words.append("…")
            break
        words.append(tags[piece.change].format(_cell(changes.visible(piece), MAX_DIFF_BYTES // 3)))
        size += len(words[-1])
    # At the start of a line, these would open a list or a heading.
    return re.sub(r"^[-+#=\d]", lambda match: f"&#{ord(match[0])};", " ".join(words))


def _table(title: str, header: list[str], rows: Iterable[list[str]], *, folded: bool = False) -> Iterator[str]:
    lines = [f"| {' | '.join(map(_cell, row))} |" for row in rows]
    if not lines:
        return
    yield from ("", f"<details><summary>{title}</summary>" if folded else f"### {title}", "")
    yield from (f"| {' | '.join(header)} |", "|---" * len(header) + "|")
    spent = 0
    for shown, line in enumerate(lines):
        if (spent := spent + len(line.encode()) + 1) > LIST_BYTES:
            yield from ("", f"And {len(lines) - shown:,} more; the HTML report has them all.")
            break
        yield line
    yield from ("", "</details>") if folded else ()


def _cell(text: str, width: int = 300) -> str:
    """Entities keep markup, links, mentions and emoji codes as plain text."""
    text = re.sub(r"[\\`*_\[\]<>|&~$!]", lambda match: f"&#{ord(match[0])};", safe(shorten(text, width)))
    # GitHub finds these after it has decoded entities, so they need a word joiner instead.
    return re.sub(r"@(?=\w)|(?<!&)#(?=\d)|:(?=//|\w+:)|www(?=\.)", "\\g<0>&#8288;", text)

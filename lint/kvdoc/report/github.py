"""GitHub Actions workflow commands."""

from kvdoc.check.result import Result
from kvdoc.report.changes import package_line
from kvdoc.report.ci import full_text, top_prefix
from kvdoc.report.terminal import Paint, safe
from kvdoc.report.text import summary


def render(result: Result) -> str:
    prefix = top_prefix(result)
    lines = []
    for finding in result.findings:
        span = finding.span
        place = f"file={_property(prefix + span.path)},line={span.line},col={span.column}"
        lines.append(
            f"::{finding.severity} {place},title={_property('kvdoc ' + finding.rule)}::{_data(full_text(finding))}"
        )
    if result.since:
        notices = (safe(package_line(change)) for change in result.since.interface_changes)
        lines += [f"::notice title=kvdoc interface change::{_data(notice)}" for notice in notices]
    return "\n".join([*lines, *summary(result, Paint(colour=False))])


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return safe(_data(text).replace(":", "%3A").replace(",", "%2C"))

"""JUnit XML: one test case for each package."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from kvdoc.base.model import Finding
from kvdoc.check.result import Result
from kvdoc.report.ci import full_text
from kvdoc.report.terminal import safe

OUTSIDE = "(files outside packages)"


def render(result: Result) -> str:
    # The last case is always there: Jenkins aborts on a report with none.
    cases: dict[str, list[Finding]] = {outcome.path: [] for outcome in result.outcomes} | {OUTSIDE: []}
    for finding in result.findings:
        cases.setdefault(finding.package or OUTSIDE, []).append(finding)
    suite = Element("testsuite", name="kvdoc", tests=str(len(cases)), errors="0")
    for name, findings in cases.items():
        case = SubElement(suite, "testcase", classname="kvdoc", name=safe(name))
        text = "\n\n".join(f"{safe(str(f.span))}: {f.severity}[{f.rule}] {full_text(f)}" for f in findings)
        if failing := [finding for finding in findings if finding.severity in result.failing]:
            SubElement(case, "failure", message=safe(failing[0].message), type=failing[0].rule).text = text
        elif findings:
            SubElement(case, "system-out").text = text
    suite.set("failures", str(len(suite.findall("testcase/failure"))))
    suites = Element("testsuites", suite.attrib)
    suites.append(suite)
    indent(suites)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(suites, "unicode")

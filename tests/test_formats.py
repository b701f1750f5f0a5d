import json
import re
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from project import EXAMPLE, FULL

NAME = "::error ,a|b%0A<script>\x1b[31m\n::stop"
TITLE = "::error::x ##[error] <script>alert(1)</script> | \x1b[2J [a](javascript:b) @all"
FORMATS = [("check", name) for name in ("text", "json", "github", "sarif", "gitlab", "junit")]
FORMATS += [("report", name) for name in ("html", "markdown", "json", "svg", "shields")] + [("coverage", "text")]


@pytest.fixture
def hostile(project):
    return project.package(TITLE + "\n", name=NAME).package(FULL.replace("Lookup", TITLE).replace("Token", "Tokn"))


@pytest.mark.parametrize(("command", "name"), FORMATS)
def test_no_format_lets_text_act_and_each_is_repeatable(hostile, command, name):
    out = hostile.run(command, "--format", name).out
    assert out and "\x1b" not in out and out == hostile.run(command, "--format", name, "--no-cache").out
    assert "##[" not in out
    assert len(re.findall(r"(?m)^\s*::", out)) == (2 if name == "github" else 0)


def test_github_escapes_properties(hostile):
    line = hostile.run("check", "--format", "github").out.splitlines()[0]
    assert line.startswith("::error file=packages/%3A%3Aerror %2Ca|b%250A<script>") and ",line=1,col=1," in line


def test_markdown_stays_text(hostile):
    html = MarkdownIt().enable("table").render(hostile.run("report", "--format", "markdown").out)
    assert "&lt;script&gt;" in html and not re.search("<script|<a |@all", html)
    assert html.count("<td") == 3 * 4 + 2 * 3 + 2 * 3


def test_markdown_fits_a_comment(project):
    project.write({f"packages/{'long-' * 20}{n}/package.json": "{}" for n in range(700)}).config("preset: strict")
    out = project.run("report", "--format", "markdown").out
    assert len(out.encode()) < 65_536 and "more; the HTML report" in out


def test_sarif_points_a_missing_readme_at_the_manifest(project):
    [run] = json.loads(project.package(None, name="a b").run("check", "--format", "sarif").out)["runs"]
    [result] = run["results"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "packages/a%20b/package.json"
    rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
    assert rule["id"] == "missing-readme" and rule["help"]["text"] and run["columnKind"]


def test_gitlab_fingerprints_are_distinct_and_survive_a_move(project):
    def fingerprints(readme):
        return [
            issue["fingerprint"] for issue in json.loads(project.package(readme).run("check", "--format", "gitlab").out)
        ]

    readme = FULL + "\n## Model Experience\n" * 2
    assert len(set(fingerprints(readme))) == 2 and fingerprints(readme) == fingerprints("Moved.\n\n" + readme)


def test_junit_lists_passing_packages_too(hostile):
    suite = ElementTree.fromstring(hostile.package(name="ok").run("check", "--format", "junit").out)[0]
    assert (suite.get("tests"), suite.get("failures")) == ("4", "2")
    assert "missing-section" in suite.find("testcase/failure").text


def test_badges(project):
    endpoint = json.loads(project.run("report", EXAMPLE, "--format", "shields").out)
    assert endpoint == {"schemaVersion": 1, "label": "kvdoc", "message": "8/9 (88.8%)", "color": "8a9a1b"}
    project.run("report", EXAMPLE, "--output", "badge.svg")
    assert "8/9 (88.8%)" in ElementTree.fromstring(project.read("badge.svg")).itertext()


def test_report_json_has_entries_and_classes(project):
    packages = {p["path"]: p for p in project.json(EXAMPLE, command="report")["packages"]}
    classes = [
        packages[path]["cache_class"]
        for path in ("packages/compaction", "services/summary", "tools/shipping", "packages/web")
    ]
    assert classes == ["replacing", "independent", "unclassed", "none"]
    assert packages["services/handbook"]["quoted_bytes"] == len("Quote the handbook rather than paraphrasing it.")


def test_a_failed_write_leaves_the_old_file(project, monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    project.package().write({"out.html": "old"})
    assert project.run("report", "--output", "nowhere/out.html").status == 2
    monkeypatch.setattr("os.replace", full_disk)
    assert project.run("report", "--output", "out.html").status == 2
    assert project.read("out.html") == "old" and len(list(project.root.glob("out*"))) == 1

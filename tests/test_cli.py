import functools
import io
import os
import pty
import re
import signal
import subprocess

import pytest

from kvdoc.base.model import Figure
from kvdoc.cli.app import run
from project import FULL, KVDOC, PLAIN, TOOL

WARNED = FULL.replace("Token effect", "token effect")


@pytest.mark.parametrize(
    ("config", "says"),
    [
        ("preset: strict\nfail_under: 9", ".kvdoc.yaml:2: unknown key `fail_under`; did you mean `fail-under`?"),
        ("rules:\n  stale-qoute: off", ":2: unknown key `stale-qoute` under `rules`; did you mean `stale-quote`?"),
        ("rules: {stale-quote: warn}", "did you mean `warning`?"),
        ("tools: [a]\ntools: [b]", ":2: `tools` is repeated"),
        ("exempt:\n  packages/a:", ":2: `packages/a` needs a reason"),
        ("exempt: {a: x}\nshort-form: {a: {kind: none, reason: x}}", "under both"),
        ("fail-under: 101", "from 0 to 100"),
        ("exclude: legacy", "needs a list"),
        ("- a", "needs a mapping"),
        ("a: [", "not valid YAML"),
        ("signals: [{language: go, pattern: 'fmt.Println($A)'}]", "context"),
        ("signals: [{language: python, pattern: 'f(('}]", "cannot work"),
        ("signals: [{language: python, rule: {kind: nonsense}}]", "cannot work"),
        ("signals: [{language: python, pattern: f($A), sample: g(1)}]", "its own `sample`"),
        ("signals: [{language: python, pattern: {}}]", "cannot work"),
        ("signals: [{language: cobol, pattern: x}]", "Use one of"),
    ],
)
def test_config_mistakes(project, config, says):
    done = project.package().config(config).run("check")
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert says in done.err


@pytest.mark.parametrize("config", ["", "# nothing\n", "exempt:\nrules:\n", "\ufefffail-under: 50\r\n"])
def test_empty_configs_are_fine(project, config):
    assert project.package().config(config).run("check").status == 0


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ("check pakages", "did you mean `packages`"),
        ("check --select stale-qoute", "did you mean `stale-quote`"),
        ("check --preset lax", "recommended, strict"),
        ("check --config none.yaml", "none.yaml cannot be read"),
        ("check --staged", "needs a git repository"),
        ("check --select=", "names no rule"),
        ("check --select ,", "names no rule"),
        ("check --select strict", "off under the `recommended` preset"),
        ("check --select stale-quote --ignore truth", "--ignore leaves out every rule"),
        ("check --diff --format json", "prints a patch"),
        ("explain --preset bogus stale-quote", "no preset `bogus`"),
        ("init --config none.yaml", "takes no --config"),
        ("coverage empty", "no packages"),
        ("explain missing-secton", "did you mean `missing-section`"),
    ],
)
def test_usage_mistakes(project, arguments, says):
    done = project.package().write({"empty/notes.txt": ""}).run(*arguments.split())
    assert done.status == 2 and says in done.err


def test_severities_and_selection(project):
    project.package(WARNED).package("# b\n", name="b")
    assert project.rules("--ignore", "missing-section") == project.rules("--select", "noncanonical-heading,truth")
    assert project.run("check", "packages/a").status == 0
    assert project.run("check", "packages/a", "--fail-on", "warning").status == 1
    assert project.config("rules: {noncanonical-heading: error}").run("check", "packages/a").status == 1


def test_a_selection_need_not_run_a_rule_at_the_base(repo):
    repo.package().commit().config("preset: strict")
    assert repo.run("check", "--select", "strict", "--since", "HEAD").err == ""


@pytest.mark.parametrize("command", [["report"], ["trace", "log.jsonl", "--format", "html"]])
def test_a_page_is_not_printed_on_a_terminal(project, command):
    project.package().write({"log.jsonl": '{"model": "m", "messages": []}\n'})
    ours, theirs = pty.openpty()
    done = subprocess.run([KVDOC, *command], cwd=project.root, stdout=theirs, stderr=subprocess.PIPE, timeout=20)
    os.close(ours)
    os.close(theirs)
    assert done.returncode == 2 and b"no use on a terminal" in done.stderr


def test_an_ignore_is_unused_only_if_its_rule_ran(project):
    project.package(
        "<!-- kvdoc: ignore[field-order, feild-order] x -->\n`<!-- kvdoc: ignore[local-link] -->`\n\n" + FULL
    )
    assert len(project.rules()) == 2
    assert "did you mean" in "".join(f["message"] for f in project.findings("--ignore", "field-order"))
    assert len(project.rules("--ignore", "field-order")) == 1


@pytest.mark.parametrize(
    ("file", "comment"), [("README.md", "<!-- %s -->\n\n" + FULL), ("a.ts", "// %s\n"), ("a.yml", "# %s\n")]
)
def test_an_ignore_is_read_in_any_letter_case(project, file, comment):
    project.package().write({f"packages/a/{file}": comment % "KVDOC: Ignore[field-order] x"})
    assert project.rules() == ["unused-ignore"]


@pytest.mark.parametrize("file", ["app/[id]/route.ts", "app/it's, a/route.ts", "#a/route.ts", "route.ts"])
def test_the_exclusion_that_explain_suggests_leaves_out_only_its_file(project, file):
    project.write({"package.json": "{}", file: TOOL})
    project.config(re.search(r"exclude: .*", project.run("explain", ".").out)[0])
    project.write({"app/i/route.ts": TOOL.replace("lookup", "other")})
    assert [item["name"] for item in project.shown(".")] == ["other"]


def test_the_listing_that_explain_suggests_is_valid(repo):
    repo.package("# a\n", PLAIN, name="[a]")
    repo.config(re.search(r"model-visible: .*", repo.run("explain", "packages/[a]").out)[0])
    assert repo.statuses() == {"packages/[a]": "missing"}


def test_gates_are_exact_and_percentages_round_down(project):
    assert Figure(29, 100).reaches(29) and not Figure(2499, 2500).reaches(100)
    assert (Figure(29, 100).percent, Figure(2499, 2500).percent, Figure(0, 0).percent) == ("29%", "99.9%", "n/a")
    project.package().package(name="b").package("# c\n", name="c")
    gates = [[], ["--fail-under", "66.6"], ["--fail-under", "66.7"], ["--gate"]]
    assert [project.run("coverage", *gate).status for gate in gates] == [0, 0, 1, 1]
    assert project.config("fail-under: 60").run("coverage", "--gate").status == 0


def test_a_closed_pipe_is_quiet_and_keeps_the_status(project):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([KVDOC, "check"], cwd=project.package("# a\n").root, stdout=writer, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (1, b"")


def test_a_console_that_cannot_show_chinese(project):
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([KVDOC, "check"], cwd=project.package("# 搜索\n").root, env=environment, capture_output=True)
    assert (done.returncode, done.stderr) == (1, b"") and rb"\u641c" in done.stdout


def test_ctrl_c_is_quiet(project):
    os.mkfifo(project.package().root / "slow.yaml")
    # A shell's background job ignores SIGINT, and so would its children.
    listen = functools.partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    command = [KVDOC, "check", "--config", "slow.yaml"]
    process = subprocess.Popen(command, cwd=project.root, stderr=subprocess.PIPE, preexec_fn=listen)
    with open(project.root / "slow.yaml", "w"):
        process.send_signal(signal.SIGINT)
        errors = process.communicate(timeout=30)[1]
    assert (process.returncode, errors.strip()) == (130, b"")


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_on_a_terminal_only(project, no_color, coloured):
    ours, theirs = pty.openpty()
    environment = os.environ | {"NO_COLOR": no_color, "TERM": "xterm"}
    subprocess.run([KVDOC, "check"], cwd=project.package("# a\n").root, stdout=theirs, env=environment)
    assert (b"\x1b[" in os.read(ours, 4096)) is coloured
    assert "\x1b" not in project.run("check").out


def test_completion_offers_rules():
    words = {"_KVDOC_COMPLETE": "bash_complete", "COMP_WORDS": "kvdoc explain stale-q", "COMP_CWORD": "2"}
    assert subprocess.run([KVDOC], env=os.environ | words, capture_output=True).stdout == b"plain,stale-quote\n"


def test_an_unchanged_repository_loads_no_parser(repo):
    repo.package().config("fail-under: 1").commit().run("check")
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    imports = subprocess.run([KVDOC, "check"], cwd=repo.root, env=environment, capture_output=True, text=True).stderr
    loaded = {line.split("|")[-1].strip() for line in imports.splitlines()}
    assert "click" in loaded and loaded.isdisjoint({"yaml", "markdown_it", "ast_grep_py", "jinja2", "rich", "pathspec"})


def test_ignore_comments_in_the_config(project):
    project.package("# a\n").config(
        "exempt:\n"
        "  packages/a: Never sent.  # kvdoc: ignore[contradicted-none] only the tests load it\n\n"
        "  # kvdoc: ignore[stale-exemption] on another branch\n"
        "  packages/gone: Types.\n"
    )
    assert project.rules() == []
    assert project.package("# a\n", "").rules() == ["unused-ignore"]


def test_a_run_that_lasts_shows_progress_on_a_terminal(project, monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    for name in "abc":
        project.package(FULL + name, name=name)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("kvdoc.read.pool.PROGRESS_AFTER_SECONDS", -1)
    monkeypatch.chdir(project.root)
    monkeypatch.setattr("sys.stderr", terminal := Terminal())
    assert run(["check"]) == 0 and "Reading" in terminal.getvalue()

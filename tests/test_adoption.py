"""init, the baseline and --since, in real git repositories."""

import json

import pytest

from project import FULL, PLAIN, README, Project, quoting

BASELINE = ".kvdoc-baseline.json"


def known(project):
    return [(entry["path"], entry["rule"]) for entry in json.loads(project.read(BASELINE))["findings"]]


def test_the_whole_path(repo):
    repo.package("# a\n").package(None, name="b").commit()
    assert "- id: kvdoc" in repo.run("init").out
    assert repo.run("check").status == repo.run("coverage").status == 0
    assert repo.json()["coverage"]["required"] == {"covered": 0, "total": 2}

    assert repo.package("# c\n", name="c").run("check").status == 1
    repo.package(name="c").package()
    done = repo.run("check")
    assert done.status == 1 and "stale-baseline" in done.out
    repo.run("check", "--update-baseline")
    assert known(repo) == [("packages/b/package.json", "missing-readme")]


def test_init_overwrites_nothing(repo):
    repo.package("# a\n").config("# mine\n").write({BASELINE: '{"version": 1, "findings": []}'})
    assert repo.run("init").status == 0
    assert (repo.read(".kvdoc.yaml"), known(repo)) == ("# mine\n", [])


def test_known_findings_may_move_but_not_multiply(repo):
    repo.package(FULL.replace("Fixed.", "TODO")).run("init")
    assert repo.package("Moved.\n\n" + repo.read()).rules() == []
    assert repo.package(repo.read().replace("Prefix-stable.", "")).rules() == ["empty-field"]


@pytest.mark.parametrize("scope", [["packages/b"], ["--select", "truth"]])
def test_a_partial_update_keeps_the_rest(repo, scope):
    repo.package("# a\n").package(name="b").run("init")
    repo.package().run("check", "--update-baseline", *scope)
    assert known(repo) == [(README, "missing-section")]


def test_fix_waits_for_a_known_package_to_be_named(repo):
    repo.package("# a\n").run("init")
    assert (repo.run("check", "--fix").status, repo.read()) == (0, "# a\n")
    assert repo.rules("--fix", "packages/a") == ["empty-field"]


@pytest.mark.parametrize(
    ("text", "says"), [("<<<<<<<", "damaged"), ('{"version": 1}', "damaged"), ('{"version": 2}', "Upgrade")]
)
def test_a_bad_baseline_stops_the_run(repo, text, says):
    done = repo.package().write({BASELINE: text}).run("check")
    assert done.status == 2 and says in done.err


@pytest.fixture
def branch(repo):
    repo.package(quoting("Look first.")).package("# old\n", name="old").package("# quiet\n", PLAIN, "quiet").commit()
    repo.git("branch", "work")
    repo.package("# later\n", name="later").commit()
    repo.git("switch", "work")
    return repo


def test_since_reports_only_what_changed(branch):
    assert branch.statuses("--since", "main") == {}
    assert branch.run("coverage", "--since", "main").status == 0
    index = (branch.root / ".git/index").read_bytes()
    branch.package(quoting("Look twice.").replace("Prefix-stable.", "Replacing.")).package("# quiet\n", name="quiet")
    assert branch.statuses("--since", "main") == {"packages/a": "documented", "packages/quiet": "missing"}
    done = branch.run("coverage", "--since", "main")
    assert done.status == 1 and "packages/quiet was not-required and is now missing" in done.out
    for command in ("check", "coverage"):
        assert "packages/a: quoted prompt and KV Cache effect changed" in branch.run(command, "--since", "main").out
    assert (branch.root / ".git/index").read_bytes() == index


def test_since_sees_a_change_to_the_config(branch):
    branch.config("model-visible: [packages/quiet]")
    assert branch.statuses("--since", "main") == {"packages/quiet": "missing"}
    assert branch.run("coverage", "--since", "main").status == 1


def test_since_overlooks_line_ends_that_git_converts(repo):
    repo.git("config", "core.autocrlf", "true")
    repo.package(FULL.replace("\n", "\r\n")).commit()
    assert repo.statuses("--since", "main") == {}


def test_since_names_the_remedy(branch, tmp_path):
    assert "Fetch it" in branch.run("check", "--since", "nowhere").err
    branch.write({"x": ""}).commit().git(
        "clone", "-q", "--depth=1", "--no-single-branch", branch.root.as_uri(), tmp_path / "shallow"
    )
    done = Project(tmp_path / "shallow").run("check", "--since", "origin/main")
    assert done.status == 2 and "fetch-depth: 0" in done.err


def test_an_entry_named_like_a_package_stays_with_its_own(repo):
    swapped = "## Model Experience\n\n### search\n\n#### Token effect\n\nx\n\n#### What the model sees\n\ny\n"
    repo.write({"search/package.json": "{}", "agent/package.json": "{}", "agent/README.md": swapped}).run("init")
    before = known(repo)
    for folder in ("search", "agent"):
        repo.run("check", folder, "--update-baseline")
    assert known(repo) == before != []


def test_staged_uses_the_staged_config_and_baseline(repo):
    repo.package().run("init")
    repo.commit().package("# a\n").git("add", "-A")
    repo.run("check", "--update-baseline")
    repo.config("rules: {missing-section: off}")
    assert (repo.rules(), repo.rules("--staged")) == ([], ["missing-section"])


@pytest.mark.parametrize(
    ("staged", "cause"),
    [(b"preset: strict # caf\xe9\n", "not UTF-8"), ("preset: strict\n".encode("utf-16-le"), "NUL bytes")],
)
def test_an_unreadable_staged_config_is_refused(repo, staged, cause):
    repo.package().config(staged).git("add", "-A")
    done = repo.config("").run("check", "--staged")
    assert (done.status, cause in done.err) == (2, True)


def test_a_config_in_git_has_the_size_limit_of_one_on_disk(repo):
    config = "rules: {missing-section: off}\nexempt: {packages/a: Types only.}\n" + f"# {'x' * 1000}\n" * 2200
    repo.package("# a\n").config(config).commit().config("")
    assert repo.statuses("--staged") == {"packages/a": "exempt"}
    assert [found["package"] for found in repo.json("--since", "HEAD")["since"]["regressions"]] == ["packages/a"]


def test_a_version_1_baseline_still_matches(project):
    """Users commit these entries, so a rule's subject may not change."""
    readme = FULL.replace("Fixed.", "").replace("KV Cache effect", "KV cache effect") + "\n### Rows\n"
    project.package(readme, {"a.py": "client.messages.create(model=m, system=str(time.time()))"})
    entries = [
        (README, "empty-field", "Lookup/Token effect"),
        (README, "missing-field", "Rows/*"),
        (README, "noncanonical-heading", "KV Cache effect"),
        ("packages/a/a.py", "volatile-prefix", "system prompt/time.time()"),
    ]
    findings = [dict(zip(("path", "rule", "subject"), entry, strict=True)) for entry in entries]
    report = project.write({BASELINE: json.dumps({"version": 1, "findings": findings})}).json(
        "--select", "readme,prefix,config"
    )
    assert (report["findings"], report["baseline"]) == ([], {"known": 4, "fixed": []})


GO_MAP = "func f(\nall map[string]Tool, // %s\n) {\n var tools []Tool\n for _, t := range all {\n  tools = append(tools, t)\n }\n send(ChatRequest{Model: m, Tools: tools})\n}"


def test_a_first_releases_entry_covers_one_flow_however_it_is_quoted_now(project):
    entry = {"path": "packages/a/a.go", "rule": "unstable-tool-order", "subject": "tool list/all"}
    project.package(FULL, {"a.go": GO_MAP}).write({BASELINE: json.dumps({"version": 1, "findings": [entry]})})
    assert project.rules("--select", "prefix,config") == []
    project.package(FULL, {"a.go": GO_MAP + "\n" + GO_MAP.replace("all", "more")})
    assert project.rules("--select", "prefix,config") == ["unstable-tool-order"]
    # Once the entry is rewritten, it stands for its own flow and no other.
    project.package(FULL, {"a.go": GO_MAP}).run("check", "--update-baseline", "--select", "prefix")
    project.package(FULL, {"a.go": GO_MAP.replace("all", "more")})
    assert project.rules("--select", "prefix,config") == ["stale-baseline", "unstable-tool-order"]


def test_an_ignore_comment_works_where_a_map_is_declared(project):
    project.package(FULL, {"a.go": GO_MAP % "kvdoc: ignore[unstable-tool-order] one entry"})
    assert project.rules("--select", "prefix,config") == []


def test_a_damaged_baseline_names_the_remedy(project):
    said = project.package().write({BASELINE: "["}).run("check").err
    assert said.endswith(". Restore it from git, or delete it and run `kvdoc check --update-baseline`.\n")


def entries(*rows):
    """As kvdoc writes them."""
    lines = ",\n".join("    " + json.dumps(dict(zip(("path", "rule", "subject", "marks"), row, strict=False))) for row in rows)  # fmt: skip
    return f'{{\n  "version": 1,\n  "findings": [\n{lines}\n  ]\n}}\n'


CLOCKS = "llm.chat(system=str(date.today()))\nllm.chat(system=date.today().strftime('%H'))"


def test_the_narrowest_entry_is_used_up(project):
    flow = ("packages/a/a.py", "volatile-prefix", "system prompt/date.today()")
    project.package(FULL, {"a.py": CLOCKS})
    for wide in ((*flow, ["daily", "any time"]), flow):
        project.write({BASELINE: entries(wide, (*flow, ["daily"]))})
        assert project.rules("--select", "prefix,config") == []


def test_a_worse_finding_uses_up_one_entry(project):
    flow = ("packages/a/a.py", "volatile-prefix", "system prompt/date.today()", ["daily"])
    project.package(FULL, {"a.py": CLOCKS.partition("\n")[2]}).write({BASELINE: entries(flow, flow)})
    found = project.findings("--select", "prefix,config")
    assert [(one["rule"], one["line"]) for one in found] == [("volatile-prefix", 1), ("stale-baseline", 5)]


def test_a_first_releases_entry_may_quote_a_slash(project):
    project.package(FULL, {"a.py": "llm.chat(system=time.strftime('%d/%m'))\nimport time"})
    project.write({BASELINE: entries(("packages/a/a.py", "volatile-prefix", "system prompt/a/b"))})
    assert project.rules("--select", "prefix,config") == []
    assert "Left" not in project.run("check", "--fix", "--select", "prefix,config").err


def test_stale_entries_are_placed_and_dropped(repo):
    gone = [(f"packages/{name}/README.md", "missing-section", "") for name in "ab"]
    repo.package().package("# b\n", name="b").write({BASELINE: entries(*gone)})
    assert [(one["path"], one["line"]) for one in repo.findings()] == [(BASELINE, 4)]
    assert repo.rules("--ignore", "stale-baseline") == []
    diff = repo.run("check", "--diff").out
    assert diff.startswith(f"--- a/{BASELINE}\n+++ b/{BASELINE}\n") and diff.count("\n-") == 1
    assert repo.run("check", "--fix").err.splitlines() == [
        f"Dropped 1 fixed finding from {BASELINE}",
        "Left 1 known finding alone. To fix a package's, name it: kvdoc check --fix PATH",
    ]
    assert repo.read(BASELINE) == entries(gone[1])


def test_a_baseline_with_a_key_in_escapes_still_opens(project):
    text = entries((README, "missing-section", "")).replace('"rule"', '"\\u0072ule"')
    assert [one["line"] for one in project.package().write({BASELINE: text}).findings()] == [1]


def test_an_exemptions_entry_goes_with_its_package(repo):
    repo.package(None).package(name="b").config("exempt: {packages/a: Types only.}")
    repo.run("check", "--update-baseline")
    assert known(repo) == [(".kvdoc.yaml", "contradicted-none")]
    repo.package(None, PLAIN).run("check", "--update-baseline", "packages/b", ".kvdoc.yaml")
    assert known(repo) != []
    repo.run("check", "--update-baseline", "packages/a")
    assert known(repo) == []


def test_an_entry_outside_packages_goes_with_its_file(repo):
    repo.package().write({"deploy/app.yml": "toolOrder: []"}).run("check", "--update-baseline")
    repo.write({"deploy/app.yml": ""}).run("check", "--update-baseline", "packages/a")
    assert known(repo) == [("deploy/app.yml", "invalid-tool-order")]
    repo.run("check", "--update-baseline")
    assert known(repo) == []

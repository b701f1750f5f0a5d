import os
import subprocess

import pytest

from project import FULL, README

LOWER = FULL.replace("Token effect", "token effect")


def test_only_the_edited_line_changes(project):
    saved = "\ufeff" + LOWER.replace("\n", "\r\n").replace("# a\r\n", "# a  \n").rstrip()
    project.package(saved)
    os.chmod(project.root / README, 0o640)
    assert project.run("check", "--fix").status == 0
    assert project.read() == saved.replace("token effect", "Token effect")
    assert os.stat(project.root / README).st_mode & 0o777 == 0o640
    assert sorted(os.listdir(project.root / "packages/a")) == ["README.md", "package.json", "src"]


@pytest.mark.parametrize("readme", [None, "", "# a", "## Model Experience\n\nA tool.\n\n## License\n"])
def test_a_draft_names_the_tool_and_still_fails(project, readme):
    assert project.package(readme).run("check", "--fix").status == 1
    assert "| `lookup` |" in project.read()
    assert project.rules() == ["empty-field"]


def test_a_missing_field_goes_in_its_place(project):
    project.package(FULL.replace("#### Token effect\n\nFixed.\n\n", "")).run("check", "--fix")
    assert project.read() == FULL.replace("Fixed.", "TODO: say how many tokens that costs, and when.")


def test_fields_move_with_their_anchors_and_leave_the_rule(project):
    cache = '<a id="kv"></a>\n#### KV Cache effect\n\nStable.'
    others = "#### What the model sees\n\nA tool.\n\n#### Token effect\n\nFixed."
    project.package(f"## Model Experience\n\n{cache}\n\n{others}\n\n---\n").run("check", "--fix")
    assert project.read() == f"## Model Experience\n\n{others}\n\n{cache}\n\n---\n"


def test_a_heading_keeps_its_link_target(project):
    project.package(FULL.replace("## Model Experience", "## Model Experience {#mx}")).run("check", "--fix")
    assert '<a id="mx"></a>\n\n## Model Experience\n' in project.read()


def test_diff_is_a_patch_and_writes_nothing(repo):
    done = repo.package(LOWER).package(None, name="b").run("check", "--diff")
    assert (done.status, repo.read()) == (1, LOWER)
    subprocess.run(["git", "apply"], input=done.out.encode(), cwd=repo.root, check=True)
    assert (repo.read(), repo.rules()) == (FULL, ["empty-field"])


def test_a_link_is_read_but_never_written_through(project):
    project.package(None).write({"docs/a.md": LOWER})
    (project.root / README).symlink_to("../../docs/a.md")
    done = project.run("check", "--fix")
    assert "it is a link" in done.err and "noncanonical-heading" in done.out
    assert project.read("docs/a.md") == LOWER and (project.root / README).is_symlink()


def test_an_untracked_draft_is_not_overwritten(repo):
    repo.package(None).commit().write({README: "My draft.\n"})
    assert "git add" in repo.run("check", "--staged", "--fix").err
    assert repo.read() == "My draft.\n"


def test_an_ignored_finding_is_not_fixed(project):
    text = LOWER.replace("#### token", "<!-- kvdoc: ignore[noncanonical-heading] linked from outside -->\n#### token")
    assert project.package(text).rules("--fix") == []
    assert project.read() == text


@pytest.mark.parametrize(
    ("label", "kept"),
    [
        ("<h4>Token effect</h4> Forty in all. <h4>Caveat</h4>\n\nFixed.", "Forty in all. <h4>Caveat</h4>"),
        ("#### Token effect <per-request only>\n\nFixed.", "<per-request only>"),
        ("**Token effect:** # of tools times 40.", "#### Token effect\n\n\\# of tools times 40.\n"),
        ("**Token effect:** - 500 tokens.", "#### Token effect\n\n\\- 500 tokens.\n"),
    ],
)
def test_a_rewrite_keeps_words_and_their_meaning(project, label, kept):
    project.package(FULL.replace("#### Token effect\n\nFixed.", label)).run("check", "--fix")
    assert kept in project.read() and project.statuses() == {"packages/a": "documented"}


def test_links_to_a_numbered_heading_keep_working(project):
    project.package("[Go](#3-model-experience)\n\n" + FULL.replace("## Model", "## 3. Model")).run("check", "--fix")
    assert '<a id="3-model-experience"></a>\n\n## Model Experience' in project.read()


def test_a_footer_stays_last(project):
    readme = "#### KV Cache effect\n\nStable.\n\n#### What the model sees\n\nA tool.\n\n#### Token effect\n\nFixed.\n\n---\n\nMIT\n"
    project.package(readme).run("check", "--fix")
    assert project.read().endswith("Stable.\n\n---\n\nMIT\n")


def test_a_diff_in_a_runners_log_is_no_command(project, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    assert " \\::error::x" in project.package(LOWER.replace("Fixed.", "::error::x")).run("check", "--diff").out

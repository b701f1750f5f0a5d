import os
import subprocess

import pytest

from kvdoc.base.model import Edit
from kvdoc.check.fixes import apply
from project import FULL, README, TOOL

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


def test_fix_says_what_it_did(project):
    done = project.package(LOWER).package(None, name="b").run("check", "--fix")
    assert done.err.splitlines() == [f"Fixed {README}", "Created packages/b/README.md"]


@pytest.mark.parametrize(
    ("spoil", "why"),
    [
        (lambda file: file.chmod(0o444), "it is read-only"),
        (lambda file: file.write_text(LOWER + "\n<<<<<<< a\nx\n\n=======\ny\n>>>>>>> b\n"), "it has a merge conflict"),
        (lambda file: file.rename(file.with_name("b.txt")) and file.symlink_to("b.txt"), "it is a link"),
    ],
)
def test_fix_says_why_it_leaves_a_file(project, spoil, why):
    spoil(project.package(LOWER).root / README)
    assert project.run("check", "--fix").err == f"Left {README} alone: {why}.\n"


def test_a_readme_that_git_does_not_list_is_named(repo):
    repo.package(None).commit().write({README: "My draft.\n"})
    said = repo.run("check", "--staged", "--fix").err
    assert said == f"Left {README} alone: it is on disk but git does not list it; `git add` it.\n"


def test_a_rewrite_that_does_not_settle_is_taken_back(project, monkeypatch):
    monkeypatch.setattr("kvdoc.check.fixes.MAX_PASSES", 0)
    done = project.package(LOWER).run("check", "--fix")
    assert done.err == f"Left {README} alone: its headings are too tangled to rewrite safely.\n"
    assert project.read() == LOWER and "noncanonical-heading" in done.out
    monkeypatch.setattr("kvdoc.check.fixes.MAX_PASSES", 1)
    assert project.rules("--fix") == []


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: text + "\0",
        lambda text: text.replace("Fixed.", ""),
        lambda text: text.replace("#### Token effect", "#### KV Cache effect"),
    ],
)
def test_a_rewrite_that_loses_something_is_taken_back(project, monkeypatch, spoil):
    monkeypatch.setattr("kvdoc.check.fixes.apply", lambda *_: spoil(FULL))
    assert "too tangled" in project.package(LOWER).run("check", "--fix").err and project.read() == LOWER


def test_the_forms_of_a_patch(project):
    project.package("## Model experience", name="a\tb").package(None, name="c")
    patch = project.run("check", "--diff").out
    assert patch.startswith('--- "a/packages/a\\tb/README.md"\n+++ "b/packages/a\\tb/README.md"\n')
    assert "\n-## Model experience\n\\ No newline at end of file\n+" in patch
    assert "\n--- /dev/null\n+++ b/packages/c/README.md\n" in patch


def test_fix_of_a_named_folder_starts_on_its_known_packages(repo):
    repo.package("# a\n").package("# b\n", name="b").write({"package.json": "{}", "a.ts": TOOL}).run("init")
    repo.run("check", "--fix", "packages")
    assert "lookup" in repo.read() and not (repo.root / "README.md").exists()


def test_fix_of_a_root_that_is_no_package_starts_on_all(repo):
    repo.package("# a\n").run("init")
    repo.run("check", "--fix", ".")
    assert "lookup" in repo.read()


def test_fix_since_a_commit_leaves_other_packages(repo):
    repo.package(LOWER).package(name="b").commit().package(LOWER, name="b").run("check", "--fix", "--since", "HEAD")
    assert (repo.read(), repo.read("packages/b/README.md")) == (LOWER, FULL)


@pytest.mark.parametrize(
    ("text", "edits", "result"),
    [
        ("a\rb\r", [Edit(2, 2, ("x",))], "a\rx\rb\r"),
        ("\ufeffa\n", [Edit(1, 1, ("x",))], "\ufeffx\na\n"),
        ("a\nb", [Edit(2, 3, ("x",))], "a\nx"),
        ("a\nbX", [Edit(3, 3, ("x",))], "a\nbX\nx\n"),
        ("a\nb\n", [Edit(1, 2, ("x", "")), Edit(2, 3, ("", "y"))], "x\n\ny\n"),
        ("a\nb\n", [Edit(1, 2, ("x", "")), Edit(2, 3, ("y", ""))], "x\n\ny\n\n"),
        ("a\nb\n", [Edit(1, 2, ("x",)), Edit(2, 3, ("", "y"))], "x\n\ny\n"),
        ("a\n\nb\n", [Edit(3, 4, ("", "y"))], "a\n\n\ny\n"),
        ("a\n", [Edit(1, 2, ("", "x"))], "\nx\n"),
    ],
)
def test_edits(text, edits, result):
    assert apply(text, edits) == result

"""kvdoc as others get it: a wheel, a git URL, real pre-commit hooks, and the GitHub Action."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from project import EXAMPLE, FULL, README, ROOT, Project

BIN = Path(sys.executable).parent


def call(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, **options)


@pytest.fixture
def origin(tmp_path):
    """A git repository of the working tree's product files."""
    origin = Project(tmp_path / "origin")
    for name in ("lint", "rules"):
        shutil.copytree(ROOT / name, origin.root / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".pre-commit-hooks.yaml", ".gitignore"):
        shutil.copy(ROOT / name, origin.root)
    origin.git("init", "-q")
    return origin.commit()


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_installs_and_runs_outside_the_checkout(origin, project, tmp_path, source):
    call(sys.executable, "-m", "venv", tmp_path / "env", check=True)
    pip, kvdoc = tmp_path / "env/bin/pip", tmp_path / "env/bin/kvdoc"
    target = f"git+{origin.root.as_uri()}"
    if source == "wheel":
        call(pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, origin.root, check=True)
        [target] = tmp_path.glob("kvdoc-*.whl")
    call(pip, "install", target, check=True)
    shutil.copytree(EXAMPLE, project.root, dirs_exist_ok=True)
    assert "8/9" in call(kvdoc, "coverage", cwd=project.root, check=True).stdout
    assert "<dialog" in call(kvdoc, "report", cwd=project.root, check=True).stdout
    assert (f"repo: {origin.root.as_uri()}" in call(kvdoc, "init", cwd=project.root).stdout) is (source == "git")
    assert {path.name for path in tmp_path.glob("env/lib/*/site-packages/*")}.isdisjoint({"lint", "rules"})


def test_the_hooks_with_real_commits(origin, repo, tmp_path, monkeypatch):
    def use(hook):
        hooks = {
            "repo": str(origin.root),
            "rev": origin.git("rev-parse", "HEAD").stdout.strip(),
            "hooks": [{"id": hook}],
        }
        repo.write({".pre-commit-config.yaml": yaml.dump({"repos": [hooks]})}).git("add", ".pre-commit-config.yaml")

    def commit(project, *options):
        return project.git("commit", "--allow-empty", "-m", "x", *options, check=False)

    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    use("kvdoc")
    repo.package().commit()
    call(BIN / "pre-commit", "install", cwd=repo.root, check=True)

    repo.package("# An untracked draft\n", name="draft")
    assert commit(repo).returncode == 0
    repo.git("rm", "--cached", README)
    assert "missing-readme" in commit(repo).stderr
    repo.git("reset", "-q")
    repo.write({README: "# a\n"})
    assert commit(repo).returncode == 0
    assert "missing-section" in commit(repo, "-a").stderr
    repo.git("checkout", README)

    repo.git("worktree", "add", tmp_path / "linked")
    linked = Project(tmp_path / "linked").write({README: "# a\n"})
    assert "missing-section" in commit(linked, "-a").stderr
    assert commit(linked.write({README: FULL + "\n## More\n"}), "-a").returncode == 0

    repo.git("add", "-A")
    commit(repo, "--no-verify")
    assert "packages/draft" in call(BIN / "pre-commit", "run", "--all-files", cwd=repo.root).stdout
    use("kvdoc-coverage")
    assert "Gate failed" in commit(repo).stderr
    assert commit(repo.config("fail-under: 50")).returncode == 0
    use("kvdoc-fix")
    assert "files were modified" in commit(repo).stderr
    assert "#### KV Cache effect" in repo.read("packages/draft/README.md")


def test_the_action_annotates_summarises_and_gates(origin, repo, tmp_path):
    action = yaml.safe_load((ROOT / "action.yml").read_text())
    summary = tmp_path / "summary.md"
    runner = {"RUNNER_TEMP": str(tmp_path), "GITHUB_ACTION_PATH": str(origin.root), "GITHUB_STEP_SUMMARY": str(summary)}

    def run(step, **inputs):
        values = {name: about["default"] for name, about in action["inputs"].items()} | inputs
        given = {name: values[re.search(r"inputs\.(\S+)", value)[1]] for name, value in step.get("env", {}).items()}
        assert "${{" not in step["run"]
        environment = os.environ | runner | given | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
        return call("bash", "-eo", "pipefail", "-c", step["run"], cwd=repo.root, env=environment)

    install, gate = action["runs"]["steps"]
    repo.package().package("# b\n", name="b").commit()
    assert run(install).returncode == 0
    done = run(gate)
    assert done.returncode == 1 and "::error file=packages/b/README.md" in done.stdout and "1/2" in summary.read_text()
    assert run(gate, since="main").returncode == 0
    assert run(gate, since="main", **{"fail-under": "60"}).returncode == 1
    assert run(gate, since="$(touch ran)").returncode == 2 and not (repo.root / "ran").exists()


def test_the_action_and_the_snippets_suit_their_schemas(project):
    workflow, gitlab = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/ci.md").read_text(), re.S)
    project.write(
        {
            "github-workflows.yml": workflow,
            "gitlab-ci.yml": gitlab,
            "github-actions.yml": (ROOT / "action.yml").read_text(),
        }
    )
    for file in project.root.glob("*.yml"):
        done = call(BIN / "check-jsonschema", "--builtin-schema", f"vendor.{file.stem}", file)
        assert done.returncode == 0, done.stdout
    pattern = yaml.safe_load(gitlab)["kvdoc"]["coverage"].strip("/")
    assert re.findall(pattern, project.run("coverage", EXAMPLE).out, re.M) == ["88.8"]

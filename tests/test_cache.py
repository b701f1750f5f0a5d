import json
import os
import subprocess
import time
from pathlib import Path

import pytest

from kvdoc.base import cache
from project import FULL, KVDOC, README, Project


def cache_files():
    return list(Path(os.environ["KVDOC_CACHE_DIR"]).glob("*.sqlite"))


@pytest.fixture
def large(repo):
    """Enough files for worker processes."""
    for number in range(60):
        repo.package(FULL + f"\n{number}\n" if number % 2 else f"# {number}\n", name=f"p{number}")
    return repo.commit()


def start(project):
    return subprocess.Popen([KVDOC, "check", "--format", "json"], cwd=project.root, stdout=subprocess.PIPE)


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"junk", lambda data: data[: len(data) // 2], lambda data: data.replace(b"missing", b"mussing")],
)
def test_a_damaged_cache_changes_nothing(large, damage):
    expected = large.json()
    [file] = cache_files()
    file.write_bytes(damage(file.read_bytes()))
    assert large.json() == large.json() == expected


def test_a_cache_that_cannot_be_written_changes_nothing(large, monkeypatch):
    expected = large.json("--no-cache")
    assert cache_files() == []
    monkeypatch.setenv("KVDOC_CACHE_DIR", os.devnull + "/cache")
    assert large.json() == expected


def test_runs_at_once_and_killed_runs_change_nothing(large):
    expected = large.json("--no-cache")
    for delay in (0.08, 0.12, 0.16, 0.2):
        process = start(large)
        time.sleep(delay)
        process.kill()
        process.communicate()
    assert [json.loads(process.communicate()[0]) for process in [start(large) for _ in range(3)]] == [expected] * 3
    assert large.git("status", "--porcelain", "--ignored").stdout == ""


def test_a_dead_worker_changes_nothing(large, monkeypatch):
    expected = large.json("--no-cache")
    monkeypatch.setattr("kvdoc.read.pool._work", lambda *_: os._exit(1))
    assert large.json("--no-cache") == expected


def test_an_edit_that_restores_size_and_time_is_seen(project):
    for number in range(30):
        project.package(name=f"p{number}")
    project.package()
    time.sleep(0.1)
    assert project.rules() == []
    before = os.stat(project.root / README)
    project.write({README: FULL.replace("Fixed.", "TODO  ")})
    os.utime(project.root / README, ns=(before.st_atime_ns, before.st_mtime_ns))
    time.sleep(0.1)
    assert project.rules() == ["empty-field"]


def test_the_cache_is_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "MAX_FILES", 3)
    for number in range(5):
        Project(tmp_path / str(number)).package().run("check")
    assert len(cache_files()) == 3
    monkeypatch.setattr(cache, "MAX_FILE_BYTES", 10)
    Project(tmp_path / "big").package().run("check")
    assert len(cache_files()) == 2


def test_facts_from_a_filtered_blob_never_serve_for_its_file(repo):
    for step in ("clean", "smudge"):
        repo.git("config", f"filter.r.{step}", "tr a-z n-za-m")
    repo.write({".gitattributes": "*.md filter=r"}).package().commit()
    assert repo.rules("--since", "HEAD") == repo.rules() == []


def test_spawned_workers_give_the_same_result(large, monkeypatch):
    """Other platforms cannot fork, so the readers must survive pickling."""
    # The first file is source, so that its parser is loaded before the workers start.
    expected = large.package(None).json("--no-cache")
    monkeypatch.setattr("kvdoc.read.pool.FORKS", False)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: {0, 1})
    assert large.json("--no-cache") == expected


def after(project, files):
    """What is shown and found after an edit, which must not depend on the cache."""
    project.write(files)
    for command in ("show", "check"):
        assert project.json(command=command) == project.json("--no-cache", command=command)
    return project


def test_a_tool_that_another_package_loads_from_json(project):
    project.package(FULL.replace("`lookup` tool", "`lookup` and `cancel` tools"))
    project.package(None, {"a.ts": "import t from './t.json'\ntool({ name: t.name, description: 'Stop it.' })"}, "b")
    for name, found in (("cancel", False), ("abort", True)):
        assert ("unknown-tool" in after(project, {"packages/b/t.json": json.dumps({"name": name})}).rules()) is found


def test_an_exclusion_that_is_lifted(project):
    code = 'import "x.org/a/texts"\nvar t = mcp.NewTool("a", mcp.WithDescription(texts.D))'
    project.write({"go.mod": "module x.org/a", "a.go": code, "texts/t.go": 'const D = "Find it."'})
    for config, text in (("exclude: [texts/]", "<D>"), ("exclude: []", "Find it.")):
        assert after(project, {".kvdoc.yaml": config}).items(".") == [f"tool a: {text} ()"]


def test_an_alias_in_an_extended_config(project):
    files = {f"{name}.ts": f"export const D = 'Find {name}.'" for name in "xy"}
    code = "import { D } from 'words'\nconst t = tool({ description: D })"
    project.package(None, files | {"a.ts": code, "tsconfig.json": '{"extends": "./base.json"}'})
    for name in "xy":
        base = json.dumps({"compilerOptions": {"paths": {"words": [name]}}})
        assert after(project, {"packages/a/base.json": base}).items() == [f"tool t: Find {name}. ()"]


def test_a_manifest_that_changes_what_is_a_package(project):
    project.package().write({"b/src/lib.rs": ""})
    for text, found in (("[workspace]", False), ("[package]", True)):
        assert ("b" in after(project, {"b/Cargo.toml": text}).statuses()) is found
    assert "b" not in after(project, {".kvdoc.yaml": "packages: [packages/*]"}).statuses()


def test_the_configs_signals_and_aliases_are_part_of_the_key(project):
    project.package(FULL.replace("Token effect", "Cost"), "addSkill('pack')")
    assert after(project, {}).statuses() == {"packages/a": "incomplete"} and project.items() == []
    config = "aliases: {Token effect: [Cost]}\nsignals: [{language: typescript, kind: tool, pattern: addSkill($NAME)}]"
    assert after(project, {".kvdoc.yaml": config}).statuses() == {"packages/a": "documented"}
    assert project.items() == ["tool pack:  ()"]


def test_a_second_run_does_no_work(repo):
    def work(*options):
        return [line[7:] for line in repo.run("check", "-v", *options).err.splitlines() if " took " not in line]

    repo.package(None, "import { T } from 'b'\ngenerateText({ model, system: T })")
    repo.package(None, "export const T = 'Be brief.'", "b").package(name="c").commit().run("check")
    assert work() == ["0 of 4 verdicts are not in the cache"]
    repo.write({"packages/c/notes.py": ""})
    assert work() == ["1 of 4 verdicts are not in the cache", "read packages/c/notes.py"]
    work("--since", "HEAD")
    assert work("--since", "HEAD") == ["0 of 4 verdicts are not in the cache"] * 2
    repo.package(None, "export const T = 'Be kind.'", "b")
    assert work()[0] == "2 of 4 verdicts are not in the cache"

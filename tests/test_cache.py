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

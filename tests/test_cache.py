import json
import os
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest

from kvdoc.base import cache
from kvdoc.base.encoding import MAX_TEXT_BYTES
from kvdoc.read.pool import Batches
from kvdoc.walker.tree import Tree
from project import FULL, KVDOC, README, TOOL, Project, quoting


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
    for number in range(8):
        large.package(None, TOOL.replace("lookup", f"t{number}"), f"q{number}")
    expected = large.json("--no-cache")
    monkeypatch.setattr("kvdoc.read.pool.FORKS", False)
    monkeypatch.setattr("kvdoc.read.pool.JOBS_PER_SPAWN", 4)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: {0, 1})
    # This process takes no job, so a worker must do them all.
    monkeypatch.setattr("kvdoc.read.pool._with_progress", lambda *_: ())
    done = large.run("check", "--format", "json", "--no-cache", "--verbose")
    assert json.loads(done.out) == expected and ": linked " not in done.err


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


def work_in(project, *options):
    """What a run says that it read and linked."""
    said = [line[7:].replace("packages/", "") for line in project.run("check", "-v", *options).err.splitlines()]
    return sorted(line for line in said if line.startswith(("read ", "linked ")) or "verdicts" in line)


@pytest.fixture
def opened(monkeypatch):
    """The files whose bytes are read from now on."""
    paths, read = set(), Tree.read
    monkeypatch.setattr(Tree, "read", lambda tree, path, *limit: paths.add(path) or read(tree, path, *limit))
    return paths


def test_one_edit_in_a_large_package_opens_no_other_file(project, opened, monkeypatch):
    monkeypatch.setattr("kvdoc.link.quotes.search.MANY_FILES", 5)
    files = {f"{n}.ts": f"export const x = {n}" for n in range(30)} | {"a.yaml": "a: 1", "a.md": "Hello."}
    helper = "function make(name) { tool({ name, description: 'Find it.' }) }\nmake('find')"
    project.package(quoting("Look the order up before you answer."), files | {"make.ts": helper})
    project.package(None, "x = 1", "b")
    time.sleep(0.1)
    for _ in range(2):
        project.run("check")
    opened.clear()
    project.write({"packages/a/0.ts": "export const x = 1000"})
    assert work_in(project) == ["1 of 3 verdicts are not in the cache", "read a/0.ts"]
    assert {path for path in opened if path[11:-3].isdigit() or "/a." in path} == {"packages/a/0.ts"}


def test_a_new_file_elsewhere_links_nothing_again(repo):
    repo.package(None, {"a.ts": "import { T } from './t'\ntool({ description: T })", "t.ts": "export const T = 'Find it.'"})  # fmt: skip
    repo.package(name="b").run("check")
    assert work_in(repo.write({"packages/b/c.ts": ""})) == ["1 of 3 verdicts are not in the cache", "read b/c.ts"]
    assert work_in(repo.write({"packages/a/c.ts": " "})) == ["1 of 3 verdicts are not in the cache", "read a/c.ts"]


def test_a_new_file_that_an_import_leads_to(project):
    code = "import { T } from 'b'\nconst t = tool({ description: T })"
    project.package(None, code).package(None, {"x.ts": ""}, "b")
    assert after(project, {}).items() == []
    assert after(project, {"packages/b/index.ts": "export const T = 'Find it.'"}).items() == ["tool t: Find it. ()"]
    (project.root / "packages/b/index.ts").unlink()
    assert after(project, {}).items() == []


def test_a_file_that_comes_to_define_a_name(project):
    files = {"a.py": "from b import *\nt = Tool(description=T)", "b.py": "U = 1"}
    assert after(project.package(None, files), {}).items() == []
    assert after(project, {"packages/a/b.py": "T = 'Find it.'"}).items() == ["tool t: Find it. ()"]


def test_a_new_file_in_an_imported_package(project):
    code = 'import "x.org/b"\nvar t = mcp.NewTool("a", mcp.WithDescription(b.D))'
    project.write({"a/go.mod": "module x.org/a", "a/a.go": code, "b/go.mod": "module x.org/b", "b/b.go": "", "b/c.go": ""})  # fmt: skip
    assert after(project, {}).items("a") == ["tool a: <D> ()"]
    assert after(project, {"b/c.go": 'const D = "Find it."'}).items("a") == ["tool a: Find it. ()"]


def test_a_tool_that_another_package_gains(project):
    project.package(FULL.replace("`lookup` tool", "`lookup` and `cancel` tools")).package(name="b")
    assert after(project, {}).rules() == ["unknown-tool"]
    assert work_in(project) == ["0 of 3 verdicts are not in the cache"]
    cancel = {"packages/b/src/index.ts": TOOL.replace("lookup", "cancel")}
    assert after(project, cancel).rules("--select", "unknown-tool") == []


def test_a_quote_that_an_imported_package_comes_to_hold(project):
    said = "No order of yours has %s number"
    readme = FULL.replace("`lookup` tool.", f"`lookup` tool may say `{said % 'that'}`.")
    project.package(readme, f"import 'b'\n{TOOL}say('{said % 'this'}')").package(None, "x = 1", "b")
    assert after(project, {}).rules() == ["stale-quote"]
    assert after(project, {"packages/b/new.md": said % "that"}).rules() == []


def test_the_catalog_is_watched(project):
    readme = FULL.replace("`lookup` tool", "[`lookup`](../../tools.md#lookup) tool").replace("### Lookup", "### Tool schema")  # fmt: skip
    project.package(readme).config("preset: strict\ntool-catalog: tools.md")
    for heading, rules in (("lookup", []), ("other", ["unlinked-tool-schema"])):
        assert after(project, {"tools.md": f"## {heading}\n"}).rules("--select", "unlinked-tool-schema") == rules


def test_a_branch_and_its_base_each_keep_their_verdicts(repo):
    repo.package().package(name="b").commit().run("check")
    repo.package(FULL + "\nMore.\n")
    stale = [line[0] for line in work_in(repo, "--since", "HEAD") if "verdicts" in line]
    assert stale == ["1", "1"]
    assert work_in(repo, "--since", "HEAD") == ["0 of 3 verdicts are not in the cache"] * 2


def test_hashes_spare_reading_what_git_does_not_know(project, opened):
    project.package(source={f"{n}.ts": str(n) for n in range(30)})
    time.sleep(0.1)
    project.run("check")
    project.run("check")
    opened.clear()
    assert project.rules() == [] and opened == set()


def test_a_lost_module_is_lowered_again(project):
    project.package(None, {"a.ts": "import { T } from './t'\nconst t = tool({ description: T })", "t.ts": ""}).run("check")  # fmt: skip
    with closing(sqlite3.connect(cache_files()[0])) as database, database:
        database.execute("DELETE FROM entries WHERE key LIKE 'module:%'")
    assert after(project, {"packages/a/t.ts": "export const T = 'Find it.'"}).items() == ["tool t: Find it. ()"]


def test_each_kind_of_fact_has_a_key_of_its_own(project):
    """One text is a README, a prompt file, data and source."""
    text = "Look the order up before you answer."
    project.package(quoting(text), {"a.ts": TOOL, "README.ts": FULL, "a.yaml": FULL}).package(None, name="b")
    assert project.json() == project.json() == project.json("--no-cache")
    pages = [project.run("report", "--format", "html", *options).out for options in ([], [], ["--no-cache"])]
    assert pages[0] == pages[1] == pages[2]


@pytest.mark.parametrize("suffix", ["ts", "yaml", "md"])
def test_a_file_that_cannot_be_read_is_passed_over_each_time(project, suffix, monkeypatch):
    monkeypatch.setattr("kvdoc.link.quotes.search.MANY_FILES", 1)
    code = "import { T } from './big'\ngenerateText({ model, system: `Be very ${T}.` })"
    files = {"a.ts": code, f"big.{suffix}": "x" * (MAX_TEXT_BYTES + 1), "stray.ts": TOOL.encode() + b"// \xe9"}
    project.package(quoting("Look the order up before you answer."), files).package(name="b")
    assert after(project, {}).items() == ["tool lookup: Look a parcel up. ()", "prompt a.ts: Be very <T>."]
    faults = [one["message"] for one in project.findings("--select", "unread-source")]
    assert faults == (
        ["big.ts is larger than the limit of 2 MB, so it was not checked whole"] if suffix == "ts" else []
    )


def test_a_readme_that_is_not_utf_8_is_refused_at_its_line(project):
    [finding] = project.package(b"# a\n\ncaf\xe9\n").findings()
    assert (finding["rule"], finding["line"]) == ("unreadable-file", 3) and "UTF-8" in finding["message"]


def test_two_workers_give_what_one_does(large, monkeypatch):
    monkeypatch.setattr("os.sched_getaffinity", lambda _: {0})
    expected = large.run("report", "--format", "html", "--no-cache").out
    monkeypatch.setattr("os.sched_getaffinity", lambda _: {0, 1})
    assert large.run("report", "--format", "html").out == expected


def test_each_number_goes_to_one_process():
    with Batches(range(10), 3) as batches:
        first, second = iter(batches), iter(batches)
        assert (next(first), next(second), list(first), list(second)) == (0, 3, [1, 2, 6, 7, 8, 9], [4, 5])

import pytest

from project import FULL, PLAIN, README, TOOL

REAL = ["packages/a", "packages/examples/demo", "packages/a/frontend", "src/server", "libs/archive", "python/libs/core"]
UNREAL = [
    *("examples/one", "python/samples/two", "packages/a/examples/x", "packages/a/src/bridge", "packages/a/tests/app"),
    *("packages/a/dist", "vendor/lib", "archive/old", "tools/fixtures/x", ".github/action", "node_modules/x"),
    *("env/lib/pkg", "ignored/x", "python", "environment_tests/esm"),
]


@pytest.mark.parametrize("in_git", [True, False])
def test_real_layouts(project, in_git):
    project.write({f"{folder}/package.json": "{}" for folder in [".", *REAL, *UNREAL]})
    project.write({"python/pnpm-workspace.yaml": "", "env/pyvenv.cfg": "", ".gitignore": "ignored/\n"})
    project.write({"vitest.config.ts": PLAIN, "scripts/release.ts": TOOL})
    if in_git:
        project.git("init")
    assert sorted(project.statuses()) == sorted(REAL)


def test_each_kind_of_manifest(project):
    project.write(
        {"a/go.mod": "", "b/Cargo.toml": "[package]\n", "c/setup.py": "import setuptools", "d/pyproject.toml": ""}
    )
    project.write({"Cargo.toml": "[workspace]\n", "d/wizard/setup.py": "def ask(): ..."})
    assert sorted(project.statuses()) == ["a", "b", "c", "d"]


def test_a_root_with_source_counts(project):
    project.package().write({"package.json": "{}", "src/index.ts": TOOL})
    assert project.statuses() == {".": "missing", "packages/a": "documented"}


def test_the_config_replaces_the_guesswork(project):
    project.package().write({"examples/x/package.json": "{}", "agents/plain/main.ts": TOOL})
    assert project.config("packages: [examples/*, ./agents/*/]").statuses() == {
        "agents/plain": "missing",
        "examples/x": "not-required",
    }


def test_a_named_folder_is_entered_unless_excluded(repo):
    repo.package().write({".gitignore": "out/", "out/x/package.json": "{}", "examples/y/package.json": "{}"})
    assert list(repo.statuses("out")) == ["out/x"]
    assert list(repo.statuses("examples")) == ["examples/y"]
    assert repo.config("exclude: [examples]").statuses("examples") == {}


def test_paths_are_from_the_root_in_json_and_from_here_in_text(repo):
    repo.package("# a\n").package(name="b")
    assert repo.statuses(cwd="packages/a/src") == {"packages/a": "missing"}
    assert repo.run("check", cwd="packages/a").out.startswith("README.md:1:1: error")


def test_a_root_below_the_git_top(repo):
    repo.write(
        {"sub/.kvdoc.yaml": "", "sub/a/package.json": "{}", "sub/a/readme.MD": FULL, "b/package.json": "{}"}
    ).commit()
    assert repo.statuses("--staged", cwd="sub") == {"a": "documented"}


def test_folder_readmes_count_in_one_figure_only(project):
    project.package().write({"README.md": "# root", "packages/README.md": "# index", "docs/README.md": "# docs"})
    figures = {name: (f["covered"], f["total"]) for name, f in project.json()["coverage"].items()}
    assert figures == {"readmes": (1, 2), "packages": (1, 1), "required": (1, 1)}
    assert "1 folder index" in project.run("coverage").out


@pytest.mark.parametrize("mode", ["plain", "git", "staged"])
def test_links_never_lead_out_or_loop(project, tmp_path, mode):
    (tmp_path / "secret.md").write_text("#### Token effect\n\nSECRET")
    (tmp_path / "package.json").write_text("{}")
    project.package(None).package(None, name="b").package(None, name="c").write({"docs/c.md": FULL})
    links = {
        README: tmp_path / "secret.md",
        "packages/b/README.md": "README.md",
        "packages/c/README.md": "../../docs/c.md",
    }
    for link, target in (links | {"packages/out": tmp_path, "packages/loop": ".."}).items():
        (project.root / link).symlink_to(target)
    if mode != "plain":
        project.git("init")
        project.commit()
    options = ["--staged"] * (mode == "staged")
    assert project.rules(*options) == ["unreadable-file"] * 2
    assert project.statuses(*options)["packages/c"] == "documented"
    assert "SECRET" not in project.run("check", *options).out


def test_staged_reads_the_index(repo):
    repo.package().commit().write({README: "# a\n"})
    assert (repo.rules(), repo.rules("--staged")) == (["missing-section"], [])
    repo.git("add", "-A")
    repo.write({README: FULL})
    assert (repo.rules(), repo.rules("--staged")) == ([], ["missing-section"])


def test_a_file_that_git_was_told_to_overlook_is_still_read(repo):
    assert repo.package().commit().rules() == []
    repo.git("update-index", "--assume-unchanged", README)
    assert repo.write({README: "# a\n"}).rules() == ["missing-section"]


@pytest.mark.parametrize("git_answers", [True, False])
def test_a_link_that_replaces_a_tracked_folder_is_not_followed(repo, tmp_path, monkeypatch, git_answers):
    repo.package().package("# b\n", name="b").commit()
    (repo.root / "packages/b").rename(tmp_path / "outside")
    (repo.root / "packages/b").symlink_to(tmp_path / "outside")
    monkeypatch.setattr("subprocess.Popen.poll", lambda _: 0 if git_answers else None)
    assert list(repo.statuses()) == ["packages/a"]


def test_maven_gradle_and_dotnet(project):
    def pom(packaging):
        return f'<project xmlns="urn:pom"><packaging>{packaging}</packaging></project>'

    tool = 'class A { @Tool("Find it.") void find() {} }'
    uses_tests = '<Project><ItemGroup><PackageReference Include="Microsoft.NET.Test.Sdk" /></ItemGroup></Project>'
    project.write({"pom.xml": pom("pom"), "bom/pom.xml": pom("pom"), "all/build.gradle": "", "broken/pom.xml": "<"})
    project.write({"shop/pom.xml": pom("jar"), "shop/src/main/java/com/example/demo/A.java": tool})
    project.write({"all/lib/build.gradle.kts": "", "all/lib/src/main/java/B.java": "class B {}"})
    project.write(
        {f"all/lib/{folder}/A.java": tool for folder in ("src/test/java", "src/testFixtures/java", "build/x")}
    )
    project.write({"checks/pom.xml": pom("jar"), "checks/src/test/java/A.java": tool})
    project.write(
        {f"net/{name}/{name}.csproj": "<Project />" for name in ("App", "App.UnitTests", "samples", "Contests")}
    )
    project.write(
        {"net/Specs/Specs.csproj": uses_tests, "net/App/obj/A.cs": "class A { [KernelFunction] void F() {} }"}
    )
    assert project.statuses() == {"shop": "missing"} | dict.fromkeys(
        ("all/lib", "broken", "net/App", "net/Contests"), "not-required"
    )

"""Times every command and the hook, cold and warm, small and large, beside the peers. See docs/performance.md."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import inputs
from measure import Job, compare

PROJECT = Path(__file__).resolve().parent.parent
TOOLS = PROJECT / ".bench"
KVDOC = TOOLS / "kvdoc/bin/kvdoc"
PEERS = TOOLS / "peers/bin"
READMES = "packages/*/*/README.md"
HEADINGS = ["*", "## Model Experience", "*"]
SUITES = ("corpus", "commands", "tenfold", "upstream", "repositories", "scale", "fix", "package", "trace")


def install() -> None:
    """kvdoc is timed as a user has it: from a wheel, in an environment of its own."""
    for name, packages in (
        ("kvdoc", [PROJECT]),
        ("peers", ["rumdl", "semgrep", "cachelint", "promptcachelint", "pre-commit"]),
    ):
        if not (TOOLS / name).exists():
            subprocess.run([sys.executable, "-m", "venv", TOOLS / name], check=True)
        subprocess.run([TOOLS / name / "bin/pip", "install", "-q", *packages], check=True, capture_output=True)
    if not (TOOLS / "node_modules").exists():
        subprocess.run(["npm", "install", "--silent", "--prefix", TOOLS, "markdownlint-cli2"], check=True)
    config = {"config": {"default": False, "MD043": {"headings": HEADINGS}}}
    (TOOLS / "md043.markdownlint-cli2.jsonc").write_text(json.dumps(config))
    (TOOLS / "rumdl.toml").write_text(f'[global]\nenable = ["MD043"]\n[MD043]\nheadings = {json.dumps(HEADINGS)}\n')


def markdownlint(root: Path) -> Job:
    program, config = TOOLS / "node_modules/.bin/markdownlint-cli2", TOOLS / "md043.markdownlint-cli2.jsonc"
    return Job("markdownlint-cli2", [program, "--config", config, READMES], root)


def semgrep(root: Path) -> Job:
    options = [
        "--metrics=off",
        "--disable-version-check",
        "--quiet",
        "--config",
        Path(__file__).with_name("clock.yaml"),
    ]
    search_path = f"PATH={PEERS}{os.pathsep}{os.environ['PATH']}"
    return Job("semgrep", ["env", search_path, PEERS / "semgrep", "scan", *options, "."], root)


def rumdl(root: Path) -> Job:
    return Job(
        "rumdl --no-cache", [PEERS / "rumdl", "check", "--no-cache", "--config", TOOLS / "rumdl.toml", "packages"], root
    )


def cold(root: Path, arguments: str = "check", name: str = "") -> Job:
    """With an empty cache, which the run must fill."""
    empty = Path(os.environ["KVDOC_CACHE_DIR"] + "-cold")
    command = ["env", f"KVDOC_CACHE_DIR={empty}", KVDOC, *arguments.split()]
    return Job(name or f"{arguments}, cold", command, root, partial(shutil.rmtree, empty, ignore_errors=True))


def warm(root: Path, arguments: str = "check", name: str = "", changed: str = READMES) -> Job:
    """One file has changed since the last run."""
    return Job(name or f"{arguments}, warm", [KVDOC, *arguments.split()], root, partial(touch, min(root.glob(changed))))


def touch(path: Path, stage: bool = False) -> None:
    path.write_bytes(b"\n" + path.read_bytes())
    if stage:
        subprocess.run(["git", "add", path.name], cwd=path.parent, check=True)


def hook(root: Path, scratch: Path) -> list[Job]:
    jobs = []
    for name, entry in (("pre-commit, with the hook", f"{KVDOC} check --staged"), ("pre-commit, with `true`", "true")):
        fields = {"id": "hook", "name": "hook", "entry": entry, "language": "system"}
        config = scratch / f"{len(jobs)}.yaml"
        config.write_text(json.dumps({"repos": [{"repo": "local", "hooks": [fields | {"pass_filenames": False}]}]}))
        stage = partial(touch, min(root.glob(READMES)), stage=True)
        jobs.append(Job(name, [PEERS / "pre-commit", "run", "--config", config], root, stage))
    return jobs


def commands(root: Path, scratch: Path, title: str, runs: int) -> None:
    package = min(root.glob(READMES)).parent.relative_to(root)
    reports = [f"report --format {name}" for name in ("html", "markdown", "json", "svg", "shields")]
    others = ["check --preset strict", "check --since HEAD", "check --diff", "check --format sarif", "coverage", "show"]
    lines = ["check", *others, *reports, f"explain {package}"]
    compare(f"Commands on {title}, warm", [*(warm(root, line, line) for line in lines), *hook(root, scratch)], runs)
    subprocess.run(["git", "checkout", "-qf", "HEAD", "."], cwd=root, check=True)
    init = cold(root, "init", "init")
    empty_cache = init.prepare
    forget = partial(subprocess.run, ["git", "clean", "-qf", ".kvdoc*"], cwd=root, check=True)
    init.prepare = lambda: (empty_cache(), forget())
    jobs = [cold(root, line, line) for line in lines]
    jobs[0].prepare = init.prepare
    compare(f"Commands on {title}, cold", [*jobs, init], runs)
    forget()


def drop_sections(readmes: list[Path]) -> None:
    for readme in readmes:
        readme.write_text(readme.read_text().partition(HEADINGS[1])[0])


def fix(scratch: Path, runs: int) -> None:
    root = inputs.generate(scratch / "fix", 2000)
    readmes = sorted(root.glob(READMES))
    jobs = []
    for name, lacking in (("one section", readmes[:1]), ("every section", readmes)):
        jobs.append(
            Job(f"check --fix, drafting {name}", [KVDOC, "check", "--fix"], root, partial(drop_sections, lacking))
        )
    compare("Fixing 2,000 packages", jobs, runs)


def trace(scratch: Path, runs: int) -> None:
    logs = {size: inputs.write_log(scratch / f"{size}.jsonl", size) for size in (20, 200)}
    jobs = [Job(f"trace, {size} MB", [KVDOC, "trace", log], scratch) for size, log in logs.items()]
    spans = inputs.as_otlp(logs[200], scratch / "spans.jsonl")
    jobs.append(Job("trace, 200 MB as OTLP lines", [KVDOC, "trace", spans], scratch))
    # promptcachelint reads only its own records.
    wrapped = scratch / "wrapped.jsonl"
    with logs[20].open() as lines, wrapped.open("w") as records:
        for number, line in enumerate(lines):
            records.write(f'{{"id": "{number}", "at": {number}, "provider": "anthropic", "body": {line.strip()}}}\n')
    jobs.insert(
        1, Job("cachelint, 20 MB", [PEERS / "cachelint", "analyze", logs[20], "--provider", "anthropic"], scratch)
    )
    jobs.insert(2, Job("promptcachelint, 20 MB", [PEERS / "promptcachelint", "report", wrapped], scratch))
    compare("A log of 50 interleaved conversations", jobs, runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, help="a folder of READMEs; the default is 219 generated packages")
    parser.add_argument("--upstream", type=Path, help="a checkout of deepseek-ai/deepseek-harness")
    parser.add_argument("--repositories", type=Path, nargs="+", help="other checkouts, to time beside upstream")
    parser.add_argument("--runs", type=int, default=9)
    parser.add_argument("--only", nargs="+", choices=SUITES, default=SUITES)
    options = parser.parse_args()
    runs, few = options.runs, min(options.runs, 3)
    install()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        os.environ["KVDOC_CACHE_DIR"] = str(scratch / "cache")
        source = options.corpus or inputs.generate(scratch / "generated", 219)
        corpus = inputs.copy_corpus(source, scratch / "corpus")
        if "corpus" in options.only:
            twins = inputs.copy_corpus(source, scratch / "twins", translations=True)
            jobs = [cold(corpus), warm(corpus), cold(twins, "check --no-cache", "check --no-cache, with translations")]
            imports = "import click, msgspec, markdown_it, subprocess, sqlite3, hashlib, os; os._exit(0)"
            floor = Job("Python, importing a warm run's libraries", [KVDOC.with_name("python"), "-c", imports], corpus)
            compare("The corpus", [markdownlint(corpus), *jobs, floor, rumdl(corpus)], runs)
        if "commands" in options.only:
            commands(corpus, scratch, "the corpus", runs)
        if "tenfold" in options.only:
            root = inputs.copy_corpus(source, scratch / "tenfold", copies=10)
            compare("The corpus, copied ten times", [rumdl(root), warm(root), cold(root)], runs)
        if "upstream" in options.only and options.upstream:
            root = scratch / "upstream"
            subprocess.run(["git", "clone", "-q", options.upstream, root], check=True, capture_output=True)
            # Until git has written its index in a later second, it compares the content of every file.
            subprocess.run("sleep 1 && git update-index --refresh", shell=True, cwd=root, check=True)
            edited = warm(root, name="check, warm, one source file changed", changed="packages/*/*/src/index.ts")
            since = warm(root, "check --since HEAD", changed="packages/*/*/src/index.ts")
            compare("The whole upstream checkout, cold", [semgrep(root), cold(root), cold(root, "show")], few)
            jobs = [warm(root), edited, since, warm(root, "show")]
            compare("The whole upstream checkout, warm", [markdownlint(root), *jobs], runs)
        if "repositories" in options.only and options.repositories:
            jobs = [cold(root, name=root.name) for root in filter(None, [options.upstream, *options.repositories])]
            compare("Other repositories, cold", jobs, few)
        if "scale" in options.only:
            roots = {size: inputs.generate(scratch / str(size), size) for size in (2000, 20000)}
            for state in (cold, warm):
                jobs = [state(root, name=f"{size:,} packages") for size, root in roots.items()]
                compare(f"Scale, {state.__name__}", jobs, few if state is cold else runs)
            commands(roots[2000], scratch, "2,000 packages", few)
        if "fix" in options.only:
            fix(scratch, few)
        if "package" in options.only:
            roots = {size: inputs.one_package(scratch / f"one-{size}", size) for size in (2000, 20000)}
            jobs = [cold(root, name=f"{size:,} files, cold") for size, root in roots.items()]
            jobs += [
                warm(root, name=f"{size:,} files, one changed", changed="src/0/0.ts") for size, root in roots.items()
            ]
            compare("One package, with a quote that is not found", jobs, few)
            shapes = [(100, 1), (1000, 1), (1, 1000), (1, 10000)]
            roots = {shape: inputs.import_chain(scratch / "x".join(map(str, shape)), *shape) for shape in shapes}
            jobs = [cold(root, name=f"imports {d:,} deep, {tools:,} tools") for (d, tools), root in roots.items()]
            compare("One package, by depth and by items", jobs, few)
        if "trace" in options.only:
            trace(scratch, few)


if __name__ == "__main__":
    main()

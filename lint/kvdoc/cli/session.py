"""The options that commands share, and the steps from them to an analysis."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeVar

import click

import kvdoc
import kvdoc_rules
from kvdoc.base.model import UserError
from kvdoc.base.settings import BASELINE_NAME, CONFIG_NAME
from kvdoc.report.terminal import safe
from kvdoc.walker.listing import PendingTree
from kvdoc.walker.root import Place, locate

if TYPE_CHECKING:
    from kvdoc.check.engine import Analysis

Command = TypeVar("Command", bound=Callable[..., Any])

MAX_NOTICES = 5

paths_argument = click.argument("paths", nargs=-1, type=click.Path(readable=False))
staged_option = click.option("--staged", is_flag=True, help="Judge the repository as git's index has it.")
output_option = click.option(
    "--output", "-o", metavar="FILE", type=click.Path(readable=False), help="Write to this file, not to stdout."
)
since_option = click.option("--since", metavar="REF", help="Compare with the merge base of REF and HEAD.")


def common_options(command: Command) -> Command:
    for option in (
        click.option("--no-cache", is_flag=True, help="Neither read nor write the cache."),
        click.option("--preset", metavar="NAME", help="recommended or strict, in place of the config's."),
        click.option("--config", metavar="FILE", type=click.Path(), help="Use this file in place of .kvdoc.yaml."),
    ):
        command = option(command)
    return command


@contextmanager
def session(
    paths: Sequence[str],
    *,
    config: str | None,
    preset: str | None,
    no_cache: bool,
    select: Sequence[str] = (),
    ignore: Sequence[str] = (),
    staged: bool = False,
    fixing: bool = False,
    whole: bool = False,
    compares: bool = False,
    as_root: bool = False,
) -> Iterator["Analysis"]:
    """With `whole`, the paths only say where the root is. With `as_root`, the one path is the root."""
    place = locate(paths)
    place = Place(place.root, place.top, ["."], []) if whole else place
    if as_root:
        place = Place(os.path.realpath(paths[0]), place.top, ["."], [])
    # A fix is made to the files on disk. So is pre-commit's verdict: for a commit, it has stashed what is not staged.
    from_disk = fixing or "PRE_COMMIT" in os.environ
    pending = PendingTree(place, staged=staged, staged_content=staged and not from_disk, git_ids=compares)

    # These load while git works.
    from kvdoc.base.cache import Cache
    from kvdoc.check.engine import Analysis
    from kvdoc.config.load import choose_rules, load_settings
    from kvdoc.read.store import remembering_hashes
    from kvdoc_rules.registry import RULESET

    code_folders = [os.path.dirname(module.__file__ or "") for module in (kvdoc, kvdoc_rules)]
    cache = Cache(None if no_cache else place.root, code_folders)
    if pending.shows_a_changed_readme():
        import_module("kvdoc.read.readme.parse")
    with remembering_hashes(pending.finish(), cache) as tree:
        for name in (CONFIG_NAME, BASELINE_NAME) if staged else ():
            if name not in tree.ids and os.path.exists(tree.on_disk(name)):
                notify(f"kvdoc: {name} is in use, but git does not track it. `git add` it, or CI will judge otherwise.")
        settings = choose_rules(load_settings(tree, config, preset, RULESET, cache), select, ignore, RULESET)
        yield Analysis(tree, place, settings, RULESET, cache)
    cache.save()


def require_packages(analysis: "Analysis") -> None:
    """A gate that found nothing to check must not pass."""
    from kvdoc.walker import gaps

    found, place = analysis.found, analysis.place
    for config in gaps.inner_configs(analysis.tree, found)[:MAX_NOTICES]:
        if analysis.is_named(config):
            folder = os.path.relpath(os.path.dirname(analysis.tree.on_disk(config)))
            notify(f"kvdoc: {config} is not used in this run. To use it, name its folder: kvdoc check {folder}")
    gaps.require_config_paths(analysis.tree, analysis.settings, found)
    if not found.layouts:
        why = "".join(f" {folder} was passed over: {why}." for folder, why in list(found.passed_over.items())[:1])
        staged = " Only files that git's index lists count." if analysis.tree.is_index else ""
        raise UserError(
            f"no packages found in {place.root}.{why}{staged} A package is a folder with package.json, pyproject.toml,"
            " setup.py, Cargo.toml or go.mod; for any other, put `packages: [.]` or its path in .kvdoc.yaml."
        )
    if not analysis.selected and not place.files and not all(map(analysis.is_excluded, place.folders)):
        raise UserError(f"no packages found in {', '.join(place.folders)}.")


def show(lines: Iterable[str]) -> None:
    """Text for a person, in the console's own encoding."""
    _write("".join(line + "\n" for line in lines).encode(sys.stdout.encoding, "backslashreplace"))


def emit(document: str) -> None:
    """A document for a program: UTF-8, whatever the console's encoding."""
    _write(_encoded(document))


def notify(message: str) -> None:
    print(safe(message), file=sys.stderr)


def _encoded(document: str) -> bytes:
    return document.encode(errors="replace") + b"\n" * (not document.endswith("\n"))


def _write(data: bytes) -> None:
    try:
        sys.stdout.buffer.write(data)
        sys.stdout.flush()
    except BrokenPipeError:
        # Whoever was reading has seen enough. The exit status still tells what was found.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def format_for(output: str | None, formats: Iterable[str]) -> str | None:
    """The format that an output file's suffix asks for."""
    suffix = os.path.splitext(output or "")[1][1:].lower()
    name = {"htm": "html", "md": "markdown"}.get(suffix, suffix)
    return name if name in formats else None


def deliver(document: str, output: str | None, inputs: Iterable[str]) -> None:
    """`inputs` are the files that the run reads."""
    from kvdoc.base.writing import write_output

    if output is None or output == "-":
        emit(document)
    else:
        write_output(output, _encoded(document), inputs)
        notify(f"Wrote {output}")

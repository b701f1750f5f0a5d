"""The options that commands share, and the steps from them to a workspace."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

import click

from kvdoc.base import log
from kvdoc.check.workspace import Options, Workspace
from kvdoc.cli.output import notify
from kvdoc.walker.root import Place

if TYPE_CHECKING:
    from kvdoc.api.rule import Ruleset

Command = TypeVar("Command", bound=Callable[..., Any])


paths_argument = click.argument("paths", nargs=-1, type=click.Path(readable=False))
staged_option = click.option("--staged", is_flag=True, help="Judge the repository as git's index has it.")
output_option = click.option(
    "--output", "-o", metavar="FILE", type=click.Path(readable=False), help="Write to this file, not to stdout."
)
since_option = click.option("--since", metavar="REF", help="Compare with the merge base of REF and HEAD.")


def common_options(command: Command) -> Command:
    for option in (
        click.option(
            "--verbose",
            "-v",
            is_flag=True,
            expose_value=False,
            callback=_listen,
            help="Say what was read and skipped, and how long each stage took.",
        ),
        click.option("--no-cache", is_flag=True, help="Neither read nor write the cache."),
        click.option("--preset", metavar="NAME", help="recommended or strict, in place of the config's."),
        click.option("--config", metavar="FILE", type=click.Path(), help="Use this file in place of .kvdoc.yaml."),
    ):
        command = option(command)
    return command


def _listen(_context: click.Context, _parameter: click.Parameter, verbose: bool) -> None:
    log.listeners[:] = [lambda message: notify(f"kvdoc: {message}")] if verbose else []


def open_workspace(place: Place, *, fixing: bool = False, **options: Any) -> Workspace:
    # A fix is made to the files on disk. So is pre-commit's verdict: for a commit, it has stashed what is not staged.
    from_disk = fixing or "PRE_COMMIT" in os.environ
    return Workspace(place, Options(from_disk=from_disk, **options), _load_rules)


@contextmanager
def session(place: Place, **options: Any) -> Iterator[Workspace]:
    """A workspace that has something to check."""
    with open_workspace(place, **options) as workspace:
        for notice in workspace.notices():
            notify(f"kvdoc: {notice}")
        workspace.require_packages()
        yield workspace


def _load_rules() -> "Ruleset":
    from kvdoc_rules.registry import RULESET

    return RULESET

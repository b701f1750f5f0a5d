"""kvdoc init"""

import os
import shlex
from typing import TYPE_CHECKING, Any

import click

from kvdoc.base.model import LACKING, Coverage, UserError
from kvdoc.base.paths import is_within
from kvdoc.base.prose import count
from kvdoc.base.settings import BASELINE_NAME, CONFIG_NAME
from kvdoc.cli.output import print_lines
from kvdoc.cli.session import common_options, open_workspace, session
from kvdoc.report.terminal import safe
from kvdoc.walker.root import Place, locate

if TYPE_CHECKING:
    from kvdoc.check.engine import Analysis

CONFIG = """\
# kvdoc's settings. Every key is optional, and `kvdoc explain` lists the rules.
preset: {preset}

# `kvdoc coverage` fails below this percentage of the packages that owe the section. Raise it as you go.
fail-under: {floor}

# Where kvdoc is wrong about a package, `kvdoc explain PATH` says which of these to use.
# exempt:
#   path/to/package: Why the model never sees it.
# model-visible: [path/to/package]
# exclude: [path/to/folder]

# rules:
#   stale-quote: error
"""

SNIPPETS = """\
To check each commit, add to .pre-commit-config.yaml:

  repos:
    - repo: {url}
      rev: {rev}
      hooks:
        - id: kvdoc

To gate pull requests, add these steps to a CI job:

  - run: pip install git+{url}@{rev}
  - run: kvdoc check --format github

For GitLab, use `--format gitlab` and keep the output as a `codequality` report."""


@click.command()
@click.argument("path", default=".", type=click.Path())
@common_options
def init(path: str, **options: Any) -> None:
    """Write a config and a baseline that fit this repository, so that only new findings fail."""
    if options["config"]:
        raise UserError(f"init writes {CONFIG_NAME}, so it takes no --config.")
    with session(_place(path, options), **options) as workspace:
        from kvdoc.base.writing import write_atomically
        from kvdoc.check import baseline
        from kvdoc.report.coverage import not_read

        analysis = workspace.analysis
        root = analysis.place.root
        required = Coverage.of(analysis.outcomes, {}).required
        lines = [_overview(analysis), *not_read(analysis), ""]
        if os.path.lexists(config := os.path.join(root, CONFIG_NAME)):
            lines.append(f"Kept {CONFIG_NAME}.")
        else:
            floor = required.covered * 100 // required.total if required.total else 100
            write_atomically(config, CONFIG.format(preset=analysis.settings.preset, floor=floor).encode())
            lines.append(f"Wrote {CONFIG_NAME}.")
        if os.path.lexists(os.path.join(root, BASELINE_NAME)):
            new = baseline.compare(analysis, baseline.read(analysis.tree)).new
            advice = (
                f" It lacks {count(len(new), 'finding')}; `kvdoc check --update-baseline` adds them." if new else ""
            )
            lines.append(f"Kept {BASELINE_NAME}.{advice}")
        else:
            known = baseline.updated(analysis, [])
            baseline.write(analysis.tree, known)
            lines.append(f"Wrote {BASELINE_NAME} with {count(len(known), 'known finding')}. Only new ones will fail.")
        lacking = [outcome.path for outcome in analysis.outcomes if outcome.status in LACKING]
        if lacking:
            first = shlex.quote(os.path.relpath(os.path.join(root, lacking[0])))
            lines.append(safe(f"To start on the first package: kvdoc check --fix {first}"))
        url, rev = _origin()
        print_lines([*lines, "", SNIPPETS.format(url=safe(url), rev=safe(rev))])


def _place(path: str, options: dict[str, Any]) -> Place:
    """A run from the root passes over a vendored folder, so that folder becomes a root of its own."""
    place = locate([path])
    if place.is_whole or not place.folders:
        return place.whole()
    with open_workspace(place.whole(), **options) as workspace:
        found = workspace.analysis.found
    covered, passed_over = (
        any(is_within(package, place.folders[0]) for package in group) for group in (found.layouts, found.passed_over)
    )
    return Place(os.path.realpath(path), place.top, ["."], []) if passed_over and not covered else place.whole()


def _overview(analysis: "Analysis") -> str:
    outcomes = analysis.outcomes
    visible = sum(bool(outcome.evidence) for outcome in outcomes)
    lacking = sum(outcome.status in LACKING for outcome in outcomes)
    return f"Found {count(len(outcomes), 'package')}: {visible} model-visible, {lacking} lacking the section."


def _origin() -> tuple[str, str]:
    """The git URL and commit that this kvdoc was installed from, where pip recorded them."""
    import json
    from importlib.metadata import distributions
    from urllib.parse import urlsplit

    records = [json.loads(found.read_text("direct_url.json") or "{}") for found in distributions(name="kvdoc")]
    for record in records:
        if "vcs_info" in record and not urlsplit(record["url"]).password:
            return record["url"], record["vcs_info"]["commit_id"]
    return "<kvdoc's git URL>", "<tag or commit>"

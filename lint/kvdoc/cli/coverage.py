"""kvdoc coverage"""

import math
from collections.abc import Sequence
from typing import Any

import click

from kvdoc.base.prose import count
from kvdoc.cli.output import emit, notify, print_lines
from kvdoc.cli.session import common_options, paths_argument, session, since_option, staged_option
from kvdoc.report.terminal import Paint
from kvdoc.walker.root import locate


@click.command()
@paths_argument
@click.option("--fail-under", metavar="N", type=click.FloatRange(0, 100), help="Fail below this percentage.")
@click.option(
    "--metric",
    type=click.Choice(["required", "packages", "readmes"]),
    default="required",
    help="The figure to gate. The default is required.",
)
@click.option("--gate", is_flag=True, help="Gate at 100 if neither --fail-under nor the config gives a figure.")
@click.option(
    "--format", "output_format", type=click.Choice(["text", "json"]), default="text", help="The default is text."
)
@staged_option
@since_option
@common_options
def coverage(
    paths: Sequence[str],
    fail_under: float | None,
    metric: str,
    gate: bool,
    output_format: str,
    **options: Any,
) -> int:
    """Show the coverage figures by folder, and gate on one of them."""
    if fail_under is not None and math.isnan(fail_under):
        raise click.BadParameter("it must be a number from 0 to 100.", param_hint="--fail-under")
    with session(locate(paths), no_baseline=True, **options) as workspace:
        from kvdoc.report import coverage as text
        from kvdoc.report import json

        result = workspace.check()
        paint = Paint.for_stdout()
        figure = text.figures(result.coverage)[metric]
        choices = (fail_under, result.analysis.settings.fail_under, 100 if gate else None)
        floor = next((choice for choice in choices if choice is not None), None)
        passes = floor is None or figure.reaches(floor)
        verdict = ""
        if floor is not None:
            state = f"{metric} is {figure} ({figure.percent})"
            verdict = f"Gate {'passed' if passes else 'failed'}: {state}, and must reach {floor:g}%."
        if passes and result.since and result.since.regressions:
            passes, verdict = False, f"Gate failed: {count(len(result.since.regressions), 'package')} newly lacking."
        if output_format == "json":
            emit(json.render(result))
            if not passes:
                notify(verdict)
        else:
            print_lines(text.render(result, paint))
            if verdict:
                print_lines([paint(verdict, "good" if passes else "error")])
        return int(not passes)

"""The commands, and the one place where an error becomes a message and an exit status."""

import sys

import click

from kvdoc import __version__
from kvdoc.base.model import UserError
from kvdoc.cli import INTERRUPTED
from kvdoc.cli.check import check
from kvdoc.cli.coverage import coverage
from kvdoc.cli.explain import explain
from kvdoc.cli.init import init
from kvdoc.cli.report import report
from kvdoc.cli.show import show
from kvdoc.cli.trace import trace
from kvdoc.report.terminal import safe

CANNOT_RUN = 2


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="kvdoc")
def kvdoc() -> None:
    """Checks that each package which the model sees documents it, and that the documentation is true.

    Start with `kvdoc init`. Exit status: 0 clean or warnings only, 1 errors or a failed gate, 2 could not run.
    """


for _command in (check, show, coverage, report, init, explain, trace):
    kvdoc.add_command(_command)


def run(arguments: list[str]) -> int:
    try:
        status = kvdoc.main(arguments, "kvdoc", standalone_mode=False)
        sys.stdout.flush()
    except click.ClickException as error:
        error.show()
        return CANNOT_RUN
    except (UserError, OSError) as error:
        print("kvdoc:", safe(str(error)), file=sys.stderr)
        return CANNOT_RUN
    except click.Abort:
        return INTERRUPTED
    except Exception:
        import traceback

        traceback.print_exc()
        print("kvdoc: this is a bug in kvdoc, not a fault in your files.", file=sys.stderr)
        return CANNOT_RUN
    return int(status or 0)

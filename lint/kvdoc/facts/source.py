"""What rules may know about a file that is not a README."""

from msgspec import Struct

from kvdoc.base.model import Ignore, Span
from kvdoc.base.spots import Spot

# Where a `toolOrder` list puts the tools that it does not name.
REST_MARKER = "<unlisted-tools>"


class Template(Struct, array_like=True, gc=False):
    """Text in which `{{name}}` is filled in from registered variables."""

    value: str
    # Where each `{{` was typed. A data file's own facts leave the path empty.
    braces: list[Span]


class Source(Struct, array_like=True, gc=False):
    # Why the file is no evidence, by its own word.
    skipped: str = ""
    # Why it could not be read whole.
    fault: str = ""
    fault_line: int = 1
    # The modules that it declares for tests only.
    test_modules: list[str] = []
    has_matches: bool = False
    # Whether it is a user interface's, or telemetry's.
    displays: bool = False
    records: bool = False
    ignores: list[Ignore] = []


class ToolOrder(Struct, array_like=True, gc=False):
    spot: Spot
    # A name is None where a custom tag computes it.
    names: list[tuple[str | None, Spot]]


class Data(Struct, array_like=True, gc=False):
    """A YAML or TOML file."""

    fault: str = ""
    fault_line: int = 1
    tool_orders: list[ToolOrder] = []
    personas: list[Template] = []
    ignores: list[Ignore] = []

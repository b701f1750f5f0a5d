"""Renders one self-contained HTML page from a template, its styles and its script."""

import base64
import hashlib
from pathlib import Path

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from kvdoc.report.terminal import safe

ASSETS = Path(__file__).with_name("assets")


def render_page(name: str, **values: object) -> str:
    template, style = _read("head.html", f"{name}.html"), _read("base.css", f"{name}.css")
    script = _read(*sorted(path.name for path in ASSETS.glob(f"{name}-*.js")))
    # The page may run its own script and nothing else, and may load nothing at all.
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-{script_hash}'"
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, finalize=_printable
    )
    page = environment.from_string(template)
    return page.render(values, style=Markup(style), script=Markup(script), policy=policy)


def _read(*names: str) -> str:
    return "".join((ASSETS / name).read_text("utf-8") for name in names)


def _printable(value: object) -> object:
    """The page may be printed to a log, and a browser shows no control character anyway."""
    return value if isinstance(value, Markup) else safe(str(value))

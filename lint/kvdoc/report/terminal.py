"""Colour for terminals, and the escaping that keeps other people's text from acting on one."""

import os
import re
import sys

_CODES = {
    "bold": "1",
    "dim": "2",
    "error": "1;31",
    "warning": "1;33",
    "good": "1;32",
    "note": "1;36",
    "red": "31",
    "green": "32",
}
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def safe(text: str) -> str:
    """One line that neither a terminal nor a CI runner takes as a command."""
    if not text.isprintable():
        text = _CONTROL.sub(lambda match: " " if match[0] == "\t" else ascii(match[0])[1:-1], text)
    # GitHub looks for `::` after leading space; it and Azure look for `##[` and `##vso[` anywhere.
    if text.lstrip().startswith("::"):
        text = text.replace("::", "\\::", 1)
    return text.replace("##[", "##\\[").replace("##vso[", "##vso\\[") if "##" in text else text


class Paint:
    def __init__(self, *, colour: bool) -> None:
        self.colour = colour

    @classmethod
    def for_stdout(cls) -> "Paint":
        return cls(colour=sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb")

    def __call__(self, text: str, style: str = "") -> str:
        text = safe(text)
        return f"\x1b[{_CODES[style]}m{text}\x1b[0m" if self.colour and style and text else text

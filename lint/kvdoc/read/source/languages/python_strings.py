"""Python's escapes. One that it does not know keeps its backslash."""

import re
import unicodedata

from kvdoc.read.source.escapes import character, without_escapes

_ESCAPE = re.compile(
    r"\\(?:(?P<sign>[\n\\'\"abfnrtv])|(?P<octal>[0-7]{1,3})|N\{(?P<name>[\w -]{1,100})\}"
    r"|(?P<hex>x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}))"
)
_CONTROLS = {"\n": "", "a": "\a", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}


def unescaped(text: str) -> str:
    return without_escapes(text, _ESCAPE, _meaning)


def _meaning(escape: re.Match[str]) -> str:
    if sign := escape["sign"]:
        return _CONTROLS.get(sign, sign)
    if escape["octal"]:
        return character(int(escape["octal"], 8))
    if escape["hex"]:
        return character(int(escape["hex"][1:], 16))
    try:
        return "".join([character(ord(one)) for one in unicodedata.lookup(escape["name"])])
    except KeyError:
        return escape[0]

"""Reads a file's strings and its flows from live syntax nodes."""

from typing import Any

from msgspec import convert

from kvdoc.facts.languages import BY_SUFFIX
from kvdoc.facts.source import Flow
from kvdoc.read.source.code import _without_long_lines
from kvdoc.read.source.flow import find_flows
from kvdoc.read.source.generated import is_generated
from kvdoc.read.source.syntax import File, Language


def _file(text: str, suffix: str, description: Any) -> File:
    return File(_without_long_lines(text)[0], BY_SUFFIX[suffix].grammars[suffix], convert(description, Language))


def read_flows(text: str, suffix: str, description: Any) -> list[Flow]:
    return [] if is_generated(text) else find_flows(_file(text, suffix, description))

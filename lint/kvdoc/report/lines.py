"""The lines that reports quote."""

from collections.abc import Callable
from functools import lru_cache

from kvdoc.base.model import Span
from kvdoc.walker.tree import Tree

FILES_KEPT = 8


def line_reader(tree: Tree) -> Callable[[Span], str]:
    """Gives the line that a span starts on, or nothing. Findings come file by file, so few files need be kept."""
    lines_of = lru_cache(FILES_KEPT)(lambda path: tree.text(path).split("\n"))
    return lambda span: "".join(lines_of(span.path)[span.line - 1 : span.line])

"""Finds where recorded requests lose their prefix."""

CAUSES = (
    "system-changed",
    "tools-reordered",
    "tools-changed",
    "history-dropped",
    "history-rewritten",
    "parameter-changed",
    "not-cached",
)

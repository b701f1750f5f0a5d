"""The words for a fence or a comment that is never closed."""

from kvdoc.facts.readme import Block


def hidden_by(unclosed: Block, hidden: str) -> tuple[str, str]:
    """A finding's message and its help."""
    what = "code fence" if unclosed.kind == "fence" else "comment"
    return f"an unclosed {what} hides {hidden}", f"Close the {what} that opens here."

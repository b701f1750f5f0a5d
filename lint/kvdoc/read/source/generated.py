"""Knows a generated file by the notice that generators put in its opening comment."""

import re

HEAD_LENGTH = 2000
_OPENING_COMMENTS = re.compile(r'(?:\s+|(?://|#)[^\n]*|/\*(?s:.*?)(?:\*/|\Z)|"""(?s:.*?)(?:"""|\Z))*+')
_NOTICE = re.compile(
    r"(?im)^\W*@generated\b|<auto-?generated|^\W*file generated from\b"
    r"|^\W*(?:note: |warning: )?this (?:file|code|module) (?:is|was|has been) (?:auto-?|automatically )?generated\b"
    r"|^\W*(?:auto-?|automatically )generated(?: file| code)?(?:\W*$| (?:by|from) \S+$)"
    r"|generated\b[^\n]{0,120}\n?[^\n]{0,20}\bdo not (?:edit|modify)"
    r"(?:\W*$|\W* (?:this file|it|manually|directly|by hand)|[.!])"
    r"|^\W*do not (?:edit|modify)\b[^\n]{0,80}generated\b"
)


def is_generated(text: str) -> bool:
    head = text[:HEAD_LENGTH]
    if "generated" not in head.lower():
        return False
    comments = _OPENING_COMMENTS.match(head)
    return comments is not None and _NOTICE.search(comments[0]) is not None

"""How Claude's cache works, through whichever API it is called."""

import re

LOOK_BACK = 20
_MINIMUMS = {
    r"opus-4[-.][56]|haiku-4": 4096,
    r"3[-.](5-)?haiku|opus-4[-.]7": 2048,
    r"sonnet|opus-4|3-opus": 1024,
}
# A model that is not known is not accused of missing a cache that it may not have.
HIGHEST_MINIMUM = 4096


def is_claude(model: str) -> bool:
    return "claude" in model.lower()


def minimum(model: str) -> int:
    return next((tokens for pattern, tokens in _MINIMUMS.items() if re.search(pattern, model)), HIGHEST_MINIMUM)

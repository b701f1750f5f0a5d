"""What a file names, found without parsing it."""

import re

from kvdoc.facts.languages import BY_SUFFIX

# Stands among a file's words if it passes on names that it does not spell.
FORWARDS = "*"
# Stands before the name of each class that it declares.
DECLARES = "="
_WORD_BYTES = bytes(byte if chr(byte).isalnum() or byte == ord("_") or byte > 127 else ord(" ") for byte in range(256))


def words_in(suffix: str, text: str) -> str:
    """Its distinct words, each between spaces."""
    words = b" ".join(set(text.encode().translate(_WORD_BYTES).split())).decode()
    language = BY_SUFFIX.get(suffix)
    if language and re.search(language.forwards, text):
        words += f" {FORWARDS}"
    if language and language.declares_classes:
        words += "".join([f" {DECLARES}{name}" for name in re.findall(language.declares_classes, text)])
    return f" {words} "


def imports_in(_suffix: str, text: str) -> str:
    """Whatever looks like the name of a module, as a path. Spaces part them."""
    quoted = re.findall(r"""["']([@\w][\w./@-]*)["']""", text)
    dotted = re.findall(r"(?m)^\s*(?:from|import(?: static)?|use) (\w+(?:\.\w+)*)", text)
    return " ".join({*quoted, *(name.replace(".", "/") for name in dotted)})

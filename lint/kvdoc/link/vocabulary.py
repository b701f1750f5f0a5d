"""What the names of libraries mean. The words themselves are in the rules' `vocabulary.yaml`."""

import re
from functools import cached_property
from typing import Any

from msgspec import Struct


class SchemaWords(Struct, rename="kebab", forbid_unknown_fields=True):
    # The JSON type that each name of a type, or of a builder, gives.
    types: dict[str, list[str]]
    # What each other builder, method, annotation or keyword does to a schema.
    effects: dict[str, list[str]]
    # JSON Schema's own keywords, with the other names that libraries have for them.
    keywords: dict[str, list[str]]
    # The types and names of the parameters that a framework fills in itself.
    injected_types: str
    injected_names: list[str]


class Vocabulary:
    def __init__(self, words: dict[str, Any], schema: SchemaWords) -> None:
        self._operations = _inverted(words["operations"])
        self._patterns = {operation: re.compile(pattern) for operation, pattern in words["patterns"].items()}
        self.wrapper_types = frozenset(words["wrapper-types"])
        self.text_slots: list[str] = words["text-slots"]
        self.roles: list[str] = words["roles"]
        self.prompt_look = re.compile(words["prompt-look"])
        self.schema = schema

    def operation(self, name: str) -> str:
        if name not in self._operations:
            self._operations[name] = next((op for op, pattern in self._patterns.items() if pattern.search(name)), "")
        return self._operations[name]

    def effect(self, name: str) -> str:
        """What it does to a schema."""
        return self._effects.get(name, "")

    @cached_property
    def schema_types(self) -> dict[str, str]:
        return _inverted(self.schema.types)

    @cached_property
    def _effects(self) -> dict[str, str]:
        return _inverted(self.schema.effects)

    @cached_property
    def schema_keywords(self) -> dict[str, str]:
        return {keyword.lower(): keyword for keyword in self.schema.keywords} | _inverted(self.schema.keywords)


def _inverted(table: dict[str, list[str]]) -> dict[str, str]:
    return {word: meaning for meaning, words in table.items() for word in words}

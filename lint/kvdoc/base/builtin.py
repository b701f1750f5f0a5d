"""Loads the YAML that ships with the rules."""

import os
from typing import Any

from kvdoc.base.cache import Cache


def load(folder: str, pattern: str, cache: Cache) -> list[Any]:
    """The parsed files that match `pattern`. Caching them spares a warm run the import of PyYAML."""

    def parse() -> list[Any]:
        from fnmatch import filter as matching

        import yaml

        inner, names = os.path.split(os.path.join(folder, pattern))
        documents = []
        for name in sorted(matching(os.listdir(inner), names)):
            with open(os.path.join(inner, name), encoding="utf-8") as stream:
                documents.append(yaml.load(stream, yaml.CSafeLoader))
        return documents

    return cache.remember(f"builtin:{pattern}", list, parse)

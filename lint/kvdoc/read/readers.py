"""Turns one file into one kind of facts. This is all that a worker process does."""

from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from msgspec import msgpack

from kvdoc.base.encoding import Unreadable, decode
from kvdoc.base.settings import Settings
from kvdoc.facts.readme import Readme
from kvdoc.facts.source import Data, Source, Strings
from kvdoc.walker import files
from kvdoc.walker.tree import Tree, id_as_read

if TYPE_CHECKING:
    from kvdoc.read.readme.names import Names
    from kvdoc.read.source.code import CodeReader

Shape = Literal["readme", "source", "strings", "data"]
Reading = tuple[Shape, str]  # one shape of facts about one file


class Readers:
    """Imports each parser when the first file needs it."""

    def __init__(self, tree: Tree, settings: Settings, *, flows: bool) -> None:
        self._flows = flows
        self._tree = tree
        self._settings = settings
        # The built-in YAML, by the patterns that `needs` gives.
        self.builtin: dict[str, list[Any]] = {}

    def __getstate__(self) -> dict[str, Any]:
        """A spawned worker loads its own parsers, which cannot be pickled."""
        return {name: value for name, value in vars(self).items() if name not in ("_names", "_code")}

    @staticmethod
    def needs(reading: Reading) -> tuple[str, ...]:
        kind, path = reading
        if kind == "readme":
            return ("aliases.yaml",)
        if family := files.family_of(files.GRAMMARS.get(files.suffix(path), "")):
            return f"languages/{family}.yaml", "signals/*.yaml"
        return ()

    def read(self, reading: Reading) -> tuple[str, bytes]:
        """The id of the content that was read, and its encoded facts."""
        kind, path = reading
        content_id = ""
        try:
            data = self._tree.read(path)
            content_id = id_as_read(self._tree.ids[path], data)
            # A stray byte in a comment must not hide a source file's tools.
            facts = self._parse(kind, path, decode(data, "strict" if kind == "readme" else "replace"))
        except Unreadable as error:
            content_id = content_id or f"!{error}"
            faults = {"readme": Readme(str(error), error.line), "source": Source(fault=str(error)), "data": Data()}
            facts = faults.get(kind, Strings())
        return content_id, msgpack.encode(facts)

    def _parse(self, kind: Shape, path: str, text: str) -> object:
        if kind == "readme":
            from kvdoc.read.readme.parse import parse_readme

            return parse_readme(text, self._names)
        if grammar := files.GRAMMARS.get(files.suffix(path)):
            return self._code.source(text, grammar) if kind == "source" else self._code.strings(text, grammar)
        from kvdoc.read.source.data import read_data, read_prompt_file

        read = read_data if kind == "data" else read_prompt_file
        return read(text, is_yaml=files.suffix(path) in files.YAML_SUFFIXES)

    @cached_property
    def _names(self) -> "Names":
        from kvdoc.read.readme.names import Names

        return Names(self.builtin["aliases.yaml"][0], self._settings.aliases)

    @cached_property
    def _code(self) -> "CodeReader":
        from kvdoc.read.source.code import CodeReader

        return CodeReader(self.builtin, self._settings.signals, flows=self._flows)

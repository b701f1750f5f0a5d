"""Keeps each package's outcome between runs, with all that it was drawn from."""

from collections.abc import Iterator
from functools import cached_property

from msgspec import Raw, Struct, msgpack

from kvdoc.api.package import Package, Registered
from kvdoc.base.cache import digest
from kvdoc.base.model import Outcome
from kvdoc.base.settings import Settings
from kvdoc.link.program import STRUCTURAL, Answers, Program, Question
from kvdoc.walker.layout import Layout


class _Stored(Struct, array_like=True, gc=False):
    own_files: bytes
    # Empty unless a rule asked the project.
    project_files: bytes
    # What linking learnt of other packages' content.
    answers: Answers
    # Where its imports led. That is decoded, and asked again, only once the structure has changed.
    structure: str
    structural_answers: Raw
    outcome: Outcome
    names: Registered


class Outcomes:
    def __init__(self, program: Program, settings: Settings, sparse: set[str], *, past: bool = False) -> None:
        """A `past` state of the repository keeps apart the few outcomes in which it differs from the present."""
        self._program = program
        self._tree, self._cache = program.store.tree, program.store.cache
        self._catalog = settings.tool_catalog
        key = "outcomes:" + digest(settings, sorted(sparse))
        self._key = f"past {key}" if past else key
        self._stored = self._load(self._key)
        self._present = self._load(key) if past else {}
        self._holding: dict[str, _Stored] = {}

    def holds(self, layout: Layout) -> bool:
        for stored in filter(None, (self._present.get(layout.path), self._stored.get(layout.path))):
            if self._still_holds(stored, layout):
                self._holding[layout.path] = stored
                return True
        return False

    def _load(self, key: str) -> dict[str, _Stored]:
        data = self._cache.get(key)
        return msgpack.decode(data, type=dict[str, _Stored]) if data else {}

    def _still_holds(self, stored: _Stored, layout: Layout) -> bool:
        program = self._program
        if stored.own_files != self._own_digest(layout):
            return False
        if stored.project_files and stored.project_files != self._project_digest:
            return False
        if stored.structure and stored.structure != program.structure:
            if not program.still_holds(msgpack.decode(stored.structural_answers, type=Answers), stored.structure):
                return False
            stored.structure = program.structure
        return all(program.ask(question) == answer for question, answer in stored.answers.items())

    def outcome(self, layout: Layout) -> Outcome:
        return self._holding[layout.path].outcome

    def names(self, path: str) -> Registered:
        return self._holding[path].names

    def put(self, package: Package, outcome: Outcome) -> None:
        structural = {question: answer for question, answer in package.answers.items() if question[0] in STRUCTURAL}
        answers = {question: self._program.ask(question) for question in _questions_about_others(package)}
        self._stored[package.path] = self._holding[package.path] = _Stored(
            self._own_digest(package.layout),
            self._project_digest if package.consulted_project else b"",
            answers,
            self._program.structure if structural else "",
            Raw(msgpack.encode(structural)),
            outcome,
            package.names,
        )

    def save(self) -> None:
        current = {path: stored for path, stored in self._stored.items() if not path or path in self._program.layouts}
        self._cache.put(self._key, msgpack.encode(current))

    def _own_digest(self, layout: Layout) -> bytes:
        return self._tree.digest(layout.inputs()) + f"{layout.implied}{layout.built}".encode()

    @cached_property
    def _project_digest(self) -> bytes:
        """Covers all that `Project` offers, which is no package's README."""
        inputs = [path for layout in self._program.layouts.values() for path in layout.files]
        catalog = [self._catalog] if self._catalog and self._catalog in self._tree.ids else []
        return self._tree.digest([*inputs, *catalog]) + self._program.structure.encode()


def _questions_about_others(package: Package) -> Iterator[Question]:
    own = set(package.layout.files)
    for topic, subject, detail in package.answers:
        if topic == "content" and subject not in own:
            yield topic, subject, detail
        elif topic in ("mentions", "package") and subject != package.path:
            # Asking whether a package is the same is far quicker than searching it again.
            yield "package", subject, ""
    if package.consulted_project:
        yield from (("content", path, "") for path in package.project.loaded)

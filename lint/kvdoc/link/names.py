"""Resolves a name that a function does not define: outwards to its file, and on through imports."""

from typing import TYPE_CHECKING

from kvdoc.base import paths
from kvdoc.facts.code import SELF
from kvdoc.facts.languages import Language, language_of
from kvdoc.link import documents, objects
from kvdoc.link.values import UNKNOWN, Class, Frame, Items, Lazy, Namespace, Opaque, Record, Scalar, Text, Thunk, Value

if TYPE_CHECKING:
    from kvdoc.link.evaluate import Evaluator

_DEFINITIONS = ("function", "class")


def language_at(path: str) -> Language:
    language = language_of(path)
    assert language
    return language


def look_up(evaluator: "Evaluator", frame: Frame, name: str) -> Value:
    return resolved(evaluator, locate(evaluator, frame, name))


def resolved(evaluator: "Evaluator", found: Lazy) -> Value:
    return settled(evaluator, *found) if isinstance(found, Thunk) else evaluator.force(found)


def locate(evaluator: "Evaluator", frame: Frame, name: str) -> Lazy:
    """A thunk, where the name is a variable of the project's."""
    # A function may be called above its definition.
    own = frame.body.names.get(name)
    if own and frame.parent and frame.nodes[frame.nodes[own].args[0]].op in _DEFINITIONS:
        return Thunk(frame, own)
    language = language_at(frame.path)
    while True:
        if name == SELF and frame.receiver is not None:
            return evaluator.force(frame.receiver)
        if frame.parent and (captured := frame.parent.nodes[frame.function].under(name)):
            return Thunk(frame.parent, captured)
        if language.members_in_scope and frame.owner and objects.find_member(evaluator, frame.owner, name):
            return evaluator.member(evaluator.force(frame.receiver or frame.owner), name)
        if frame.parent is None:
            break
        frame = frame.parent
        if frame.parent and name != SELF and name in frame.body.names:
            return Thunk(frame, frame.body.names[name])
    if name == SELF:
        return Opaque(name)
    if name in frame.body.names:
        return Thunk(evaluator.top(frame.path), frame.body.names[name])
    found = _from_wildcards(evaluator, frame.path, name, set())
    if found is None and language.scope != "file":
        found = _from_neighbours(
            evaluator, frame.path, paths.parent(frame.path) if language.scope == "folder" else "", name
        )
    if found is None and language.scope == "package" and name[:1].isupper():
        # It may be a class of a package that this one refers to.
        folder = evaluator.reading.imported(frame.path, name)[1]
        found = _from_neighbours(evaluator, frame.path, folder, name) if folder else None
    if found is None and language.packages_in_scope and name.islower():
        found = imported(evaluator, frame.path, name)
    return found or Opaque(name, foreign=True)


def settled(evaluator: "Evaluator", frame: Frame, at: int) -> Value:
    """A variable as another function finds it. One that starts blank is surely set somewhere else."""
    value, node = evaluator.value(frame, at), frame.nodes[at]
    if node.op == "assign" and frame.nodes[node.args[0]].op != "parameter" and is_blank(value):
        return Opaque(node.name, type=value.type if isinstance(value, Record) else None)
    return value


def is_blank(value: Value) -> bool:
    if isinstance(value, Scalar):
        return not value.value or value.value is True
    if isinstance(value, Text):
        return not value.parts
    return (isinstance(value, Items) and not value.entries) or (isinstance(value, Record) and not value.fields)


def imported(evaluator: "Evaluator", importer: str, spec: str) -> Value:
    file, folder = evaluator.reading.imported(importer, spec)
    if file and not language_of(file):
        return documents.imported(evaluator, file)
    if file or folder:
        return Namespace(file, folder, importer)
    return Opaque(spec.rstrip("/").rpartition("/")[2].removeprefix("node:"), foreign=True)


def exported(evaluator: "Evaluator", module: Namespace, name: str, seen: set[str]) -> Lazy | None:
    """`seen` holds the files that were asked already, since imports may go round."""
    if language_at(module.importer).scope != "file":
        return _from_neighbours(evaluator, module.importer, module.folder, name)
    if module.file and module.file not in seen:
        seen.add(module.file)
        frame, known = evaluator.top(module.file), evaluator.reading.module(module.file)
        at = (frame.body.names if known.exports is None else known.exports).get(name)
        # `from . import a`, in an index file, asks that same file for `a`.
        if at and frame.memo.get(at) is not UNKNOWN:
            return Thunk(frame, at)
        if not at and (found := _from_wildcards(evaluator, module.file, name, seen)):
            return found
    inner = evaluator.reading.imported(module.importer, _relative(module, name))
    return Namespace(*inner, module.importer) if any(inner) and language_of(inner[0] or module.importer) else None


def _relative(module: Namespace, name: str) -> str:
    return "./" + "../" * module.importer.count("/") + paths.child(module.folder, name)


def _from_wildcards(evaluator: "Evaluator", path: str, name: str, seen: set[str]) -> Lazy | None:
    for at in evaluator.reading.module(path).wildcards:
        source = evaluator.value(evaluator.top(path), at)
        if isinstance(source, Class) and objects.find_member(evaluator, source, name):
            return evaluator.member(source, name)
        if isinstance(source, Record) and name in source.fields:
            return evaluator.force(source.fields[name])
        is_likely = isinstance(source, Namespace) and (
            not source.file or evaluator.reading.may_define(source.file, name)
        )
        if isinstance(source, Namespace) and is_likely and (found := exported(evaluator, source, name, seen)):
            return found
    return None


def _from_neighbours(evaluator: "Evaluator", importer: str, folder: str, name: str) -> Lazy | None:
    """From the files of a folder or, with none, of the importer's package."""
    reading = evaluator.reading
    near = reading.code_in(importer, folder) if folder else [importer]
    search = reading.declarers if language_at(importer).declares_classes else reading.mentions
    holders = [path for path in search(near[0], name) if not folder or paths.parent(path) == folder] if near else []
    for path in holders:
        if language_of(path) is language_of(importer) and reading.defines(path, name):
            frame = evaluator.top(path)
            return Thunk(frame, frame.body.names[name])
    return None

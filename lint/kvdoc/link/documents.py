"""Prompt files, and the data files that code loads."""

from typing import TYPE_CHECKING, Any

from msgspec import DecodeError, json

from kvdoc.base.encoding import Unreadable
from kvdoc.link import templates, texts
from kvdoc.link.values import UNKNOWN, Hole, Items, Literal, Opaque, Parts, Record, Scalar, Text, Value
from kvdoc.walker import files

if TYPE_CHECKING:
    from kvdoc.link.evaluate import Evaluator

MAX_INCLUDES = 5
MAX_PATH_STEPS = 12


def file_text(evaluator: "Evaluator", path: str) -> Text:
    return texts.literal(evaluator.reading.text(path), path, 1, 1, path.rpartition("/")[2])


def imported(evaluator: "Evaluator", path: str) -> Value:
    text = file_text(evaluator, path)
    return parsed(text) if files.suffix(path) in ("json", *files.YAML_SUFFIXES) else text


def load(evaluator: "Evaluator", near: str, path: Value) -> Text | None:
    """The file at a path, of which only the end need be known. A path with alternatives gives each of its files."""
    found = []
    for option in texts.expansions(_path_parts(evaluator, path, MAX_PATH_STEPS)):
        holes = [at for at, part in enumerate(option) if isinstance(part, Hole)]
        known = [part for part in option[holes[-1] + 1 if holes else 0 :] if isinstance(part, Literal)]
        tail = "".join([part.text for part in known])
        if (holes and not tail.startswith("/")) or files.suffix(tail) not in files.LOADED_SUFFIXES or "\n" in tail:
            continue
        # The path starts from the file that spells it, or from the one that reads it.
        starts = dict.fromkeys([*[part.path for part in known if part.path][:1], near])
        if file := next((file for start in starts if (file := evaluator.reading.text_file(start, tail))), ""):
            found.append(file_text(evaluator, file))
    return texts.either(found) if found else None


def rendered(evaluator: "Evaluator", text: Text, fill: templates.Fill, depth: int = 0) -> Text:
    near = next((part.path for part in texts.literals_of(text.parts) if part.path), "")

    def include(name: str) -> Text | None:
        inner = load(evaluator, near, texts.literal(name)) if near and depth < MAX_INCLUDES else None
        evaluator.spend(100)
        return rendered(evaluator, inner, fill, depth + 1) if inner else None

    return templates.render(text, fill, include)


def with_templates_rendered(evaluator: "Evaluator", text: Text) -> Text:
    """A template file's slots are holes, even where kvdoc did not see it filled."""

    def change(part: Literal | Hole) -> Parts:
        if isinstance(part, Literal) and files.suffix(part.path) in files.TEMPLATE_SUFFIXES and "{" in part.text:
            return rendered(evaluator, Text((part,)), templates.no_values).parts
        return (part,)

    return texts.rewritten(text, change)


def parsed(text: Text) -> Value:
    """JSON or YAML."""
    typed, literals = texts.plain(text), texts.literals_of(text.parts)
    if not typed or not literals:
        return UNKNOWN
    try:
        return _as_value(json.decode(typed), literals[0], typed, "")
    except (DecodeError, RecursionError):
        from kvdoc.base.yaml_nodes import compose, plain

        try:
            return _as_value(next(map(plain, compose(typed)), None), literals[0], typed, "")
        except Unreadable:
            return UNKNOWN


def strings_in(evaluator: "Evaluator", text: Text) -> list[Text]:
    """The strings of a JSON or YAML document, in order."""
    found = []
    pending: list[Value] = [parsed(text)]
    while pending:
        value = pending.pop()
        evaluator.spend(1)
        if isinstance(value, Text):
            found.append(value)
        elif isinstance(value, Record | Items):
            inner = list(value.fields.values()) if isinstance(value, Record) else value.entries
            pending += map(evaluator.force, reversed(inner))
    return found


def _as_value(data: Any, origin: Literal, typed: str, key: str) -> Value:
    if isinstance(data, dict):
        return Record({name: _later(item, origin, typed, name) for name, item in data.items()})
    if isinstance(data, list):
        return Items([_later(item, origin, typed, key) for item in data])
    if not isinstance(data, str):
        return Scalar(data)
    start = max(typed.find(data.strip().partition("\n")[0][:40]), 0)
    column = start - typed.rfind("\n", 0, start)
    return texts.literal(data, origin.path, origin.line + typed.count("\n", 0, start), column, key)


def _later(data: Any, origin: Literal, typed: str, key: str) -> Any:
    return lambda: _as_value(data, origin, typed, key)


def _path_parts(evaluator: "Evaluator", value: Value, steps: int) -> Parts:
    """`Path(here) / "a"`, `join(here, "a")` and `new URL("a", here)` all end in `/a`."""
    if isinstance(value, Text):
        return value.parts
    if not isinstance(value, Opaque) or not steps or value.arguments is None:
        return texts.as_text(value).parts
    operands = [] if value.receiver is None else [value.receiver]
    operands += [evaluator.force(argument) for argument in value.arguments.positional]
    if evaluator.vocabulary.operation(value.name) in ("open", "address") and value.arguments.positional:
        operands = operands[: len(operands) - len(value.arguments.positional) + 1]
    parts: list[Any] = []
    for operand in operands:
        is_mode = texts.plain(operand) in ("r", "rt", "rb", "utf8", "utf-8")
        parts += [] if is_mode else [*texts.literal("/").parts, *_path_parts(evaluator, operand, steps - 1)]
    return tuple(parts)

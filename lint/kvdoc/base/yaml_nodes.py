"""Reads YAML as nodes, within limits. Tags stay opaque: nothing is ever constructed from them."""

import yaml

from kvdoc.base.encoding import MAX_DEPTH, MAX_NODES, TOO_DEEP, TOO_MANY, Unreadable


def compose(text: str) -> list[yaml.Node]:
    """One node for each document."""
    try:
        _check_limits(text)
        return list(yaml.compose_all(text, yaml.CSafeLoader))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        # PyYAML's scanner looks ahead, and may reach its own limit on depth before ours is checked.
        cause = TOO_DEEP if "nesting depth" in str(error.problem) else f"is not valid YAML: {error.problem}"
        raise Unreadable(cause, line) from None
    except yaml.YAMLError as error:
        raise Unreadable(f"is not valid YAML: {str(error).splitlines()[0]}") from None


def line_of(node: yaml.Node) -> int:
    return int(node.start_mark.line) + 1


def pairs(node: yaml.MappingNode) -> list[tuple[yaml.Node, yaml.Node]]:
    """A mapping's pairs, with `<<` merges spliced in."""
    own = [(key, value) for key, value in node.value if key.tag != "tag:yaml.org,2002:merge"]
    merged: dict[str, tuple[yaml.Node, yaml.Node]] = {}
    for key, value in node.value:
        if key.tag == "tag:yaml.org,2002:merge":
            for source in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                if isinstance(source, yaml.MappingNode):
                    for pair in pairs(source):
                        merged.setdefault(str(pair[0].value), pair)
    names = {str(key.value) for key, _ in own}
    return [pair for name, pair in merged.items() if name not in names] + own


def plain(node: yaml.Node) -> object:
    """The node as JSON-like data. A scalar with any other tag is its text."""
    if isinstance(node, yaml.MappingNode):
        return {str(key.value): plain(value) for key, value in pairs(node)}
    if isinstance(node, yaml.SequenceNode):
        return [plain(item) for item in node.value]
    kind = node.tag.removeprefix("tag:yaml.org,2002:")
    if kind == "null":
        return None
    # YAML 1.1 also reads off, on, yes and no as booleans, which nobody who writes `rule: off` means.
    if kind == "bool" and node.value.lower() in ("true", "false"):
        return node.value.lower() == "true"
    if kind in ("int", "float"):
        try:
            return int(node.value) if kind == "int" else float(node.value)
        except ValueError:
            pass
    return node.value


def _check_limits(text: str) -> None:
    """Counts on the event stream, so that a bomb is refused before any of it is built."""
    anchors: dict[str, tuple[int, int]] = {}  # nodes and height under each finished anchor
    opened: list[tuple[str | None, int]] = []  # anchor, and the count when it opened
    heights = [0]
    nodes = 0
    for event in yaml.parse(text, yaml.CSafeLoader):
        if isinstance(event, yaml.ScalarEvent):
            nodes += 1
            if event.anchor:
                anchors[event.anchor] = (1 + len(event.value) // 50, 0)
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, nodes))
            heights.append(0)
            nodes += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            height = heights.pop() + 1
            heights[-1] = max(heights[-1], height)
            if anchor:
                anchors[anchor] = (nodes - before, height)
        elif isinstance(event, yaml.AliasEvent):
            cyclic = any(anchor == event.anchor for anchor, _ in opened)
            size, height = (MAX_NODES, 0) if cyclic else anchors.get(event.anchor or "", (1, 0))
            nodes += size
            heights[-1] = max(heights[-1], height)
        if nodes > MAX_NODES or len(opened) + heights[-1] > MAX_DEPTH:
            raise Unreadable(
                TOO_MANY if nodes > MAX_NODES else TOO_DEEP, event.start_mark.line + 1 if event.start_mark else 1
            )

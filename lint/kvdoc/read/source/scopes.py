"""Indexes a file's variables and functions, so that a name can be followed to its values."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ast_grep_py import SgNode

from kvdoc.read.source.syntax import Call, File

Variable = tuple[str, SgNode | None]  # a name, and the function or class that owns it
Effect = Literal["declare", "assign", "append", "extend", "iterate", "sort", "change"]
_SELF = re.compile(r"(?:self|this|cls)\.(#?\w+)")


class Binding(NamedTuple):
    """Something done to a variable."""

    effect: Effect
    site: SgNode
    value: SgNode
    # The field of `value` that the variable takes, when it is destructured.
    field: str = ""


class Scopes:
    def __init__(self, file: File) -> None:
        self.file = file
        self.functions: defaultdict[str, list[SgNode]] = defaultdict(list)
        self.callers: defaultdict[SgNode, list[SgNode]] = defaultdict(list)
        self.bindings: defaultdict[Variable, list[Binding]] = defaultdict(list)
        self._returns: defaultdict[SgNode | None, list[SgNode]] = defaultdict(list)
        self._parameters: dict[SgNode, list[str]] = {}
        self._declared: set[Variable] = set()
        self._index()

    def function_of(self, node: SgNode) -> SgNode | None:
        return self._enclosing(node, self.file.nodes.functions)

    def variable(self, node: SgNode, name: str = "") -> Variable:
        """The variable that a node names, or that `name` means where the node is."""
        name = name or node.text()
        if member := _SELF.fullmatch(name):
            return "." + member[1], self._enclosing(node, self.file.nodes.classes)
        head = name.partition(".")[0]
        scope = self.function_of(node)
        while scope is not None and (head, scope) not in self._declared:
            scope = self.function_of(scope)
        return name, scope

    def callees(self, call: Call) -> list[SgNode]:
        """The functions of this file that a call may run."""
        found = self.functions.get(call.name, [])
        if call.receiver is None or call.receiver.text() in ("self", "this", "cls"):
            return found
        # On any other object, only a name that no library would share says which method is meant.
        return found if len(found) == 1 and re.search("[a-z](_[a-z]|[A-Z])", call.name) else []

    def results(self, function: SgNode) -> list[SgNode]:
        body = function.field("body")
        if body is not None and (body.kind() not in self.file.nodes.blocks or self.file.nodes.tail_values):
            return [*self._returns[function], body]
        return self._returns[function]

    def argument(self, call: SgNode, function: SgNode, name: str) -> SgNode | None:
        """What a call gives for one of the function's parameters."""
        positional = []
        for argument in self.file.call(call).arguments:
            if not (fields := self.file.nodes.pairs.get(argument.kind())):
                positional.append(argument)
            elif (key := argument.field(fields[0])) and key.text() == name:
                return argument.field(fields[1])
        return dict(zip(self._parameters[function], positional, strict=False)).get(name)

    def is_parameter(self, variable: Variable) -> bool:
        return variable[1] is not None and variable[0] in self._parameters.get(variable[1], ())

    def note_change(self, site: SgNode, subject: SgNode, hops: int = 3) -> None:
        """Records that `site` changes the list behind `subject`, which may be an item, an alias or a parameter."""
        base = self._base(subject)
        variable = self.variable(base)
        change = Binding("change", site, site)
        if change in self.bindings[variable] or hops < 0:
            return
        for binding in list(self.bindings[variable]):
            if binding.effect in ("declare", "assign", "iterate"):
                self.note_change(site, binding.value, hops - 1)
        self.bindings[variable].append(change)
        name, function = variable
        if function is not None and self.is_parameter(variable):
            for call in self.callers[function]:
                if argument := self.argument(call, function, name):
                    self.note_change(site, argument, hops - 1)
        # The item that a callback is given comes from the list that the callback was passed to.
        if function is not None and self.is_parameter(variable) and (source := self.callback_source(function)):
            self.note_change(site, source, hops - 1)

    def callback_source(self, function: SgNode) -> SgNode | None:
        """The `items` of `items.forEach(function)`."""
        arguments = function.parent()
        call = arguments.parent() if arguments else None
        return self.file.call(call).receiver if call and call.kind() in self.file.nodes.calls else None

    def _base(self, node: SgNode) -> SgNode:
        """The list that an item, a slice or a view is taken from."""
        while True:
            node = self.file.unwrap(node)
            if node.kind() in self.file.nodes.subscripts:
                node = node.named_children()[0]
            elif node.kind() in self.file.nodes.calls:
                call = self.file.call(node)
                inner = call.receiver or next(iter(call.arguments), None)
                if inner is None or call.name not in ("enumerate", "reversed", "slice", "entries", "filter", "at"):
                    return node
                node = inner
            else:
                return node

    def _enclosing(self, node: SgNode, kinds: list[str]) -> SgNode | None:
        parent = node.parent()
        while parent is not None and parent.kind() not in kinds:
            parent = parent.parent()
        return parent

    def _index(self) -> None:
        file, nodes = self.file, self.file.nodes
        for function in file.of_kinds(*nodes.functions):
            self._index_function(function)
        for statement in file.of_kinds(*nodes.returns):
            self._returns[self.function_of(statement)].extend(file.children(statement))
        effects: dict[Effect, dict[str, tuple[str, str]]] = {
            "declare": nodes.declarations,
            "assign": nodes.assignments,
            "extend": nodes.additions,
            "iterate": nodes.loops,
        }
        kinds = {kind: (effect, fields) for effect, table in effects.items() for kind, fields in table.items()}
        found: list[tuple[SgNode, Binding]] = []
        for site in file.of_kinds(*kinds, *nodes.calls):
            if site.kind() in nodes.calls:
                found.extend(self._index_call(site))
            else:
                found.extend(self._index_statement(site, *kinds[site.kind()]))
        # Only now is every declaration known.
        for target, binding in found:
            variable = self.variable(target)
            if variable[1] is None and (holder := self._class_holding(binding.site)):
                variable = "." + variable[0], holder
            self.bindings[variable].append(binding)

    def _class_holding(self, site: SgNode) -> SgNode | None:
        return None if self.function_of(site) else self._enclosing(site, self.file.nodes.classes)

    def _index_function(self, function: SgNode) -> None:
        holder = function.parent()
        name = function.field("name") or (holder.field("name") or holder.field("left") if holder else None)
        if name:
            self.functions[name.text()].append(function)
        listed = function.field("parameters")
        parameters = self.file.children(listed) if listed else [p for p in [function.field("parameter")] if p]
        names = [match[1] if (match := re.match(r"[&*.]*(?:mut )?(\w+)", p.text())) else "" for p in parameters]
        self._parameters[function] = [name for name in names if name not in ("self", "cls")]
        self._declared.update((name, function) for name in names)

    def _index_call(self, site: SgNode) -> Iterator[tuple[SgNode, Binding]]:
        language, call = self.file.language, self.file.call(site)
        for function in self.callees(call):
            self.callers[function].append(site)
        if call.receiver is None:
            return
        target, values = call.receiver, call.arguments
        if re.fullmatch(language.modules, target.text()) and values:
            target, values = self.file.unwrap(values[0]), values[1:]
        if re.fullmatch(language.sorters, call.name):
            yield target, Binding("sort", site, site)
        elif re.fullmatch(language.extenders, call.name):
            yield from ((target, Binding("extend", site, value)) for value in values)
        elif re.fullmatch(language.appenders, call.name):
            yield from ((target, Binding("append", site, value)) for value in values)

    def _index_statement(
        self, site: SgNode, effect: Effect, fields: tuple[str, str]
    ) -> Iterator[tuple[SgNode, Binding]]:
        nodes = self.file.nodes
        target, value = site.field(fields[0]), site.field(fields[1])
        if target is None:
            return
        if target.kind() in nodes.subscripts:
            targets, effect = [(target.named_children()[0], "")], "append"
        elif target.kind() in nodes.members or not target.named_children():
            targets = [(target, "")]
        else:
            by_field = "object" in target.kind()
            leaves = target.find_all(any=[{"kind": kind} for kind in nodes.names])
            targets = [(leaf, leaf.text() if by_field else "") for leaf in leaves]
        for name, field in targets:
            if effect in ("declare", "iterate"):
                self._declared.add((name.text(), self.function_of(site)))
            if value is not None:
                yield name, Binding(effect, site, value, field)

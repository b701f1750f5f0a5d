"""TypeScript and JavaScript."""

from functools import partial

from ast_grep_py import SgNode

from kvdoc.facts.code import ABSENT, BASE, CONSTRUCTOR, DECORATOR, SELF, SPREAD, Module, spelled
from kvdoc.read.source.escapes import unescaped
from kvdoc.read.source.lowering import Lowering, field_text, first_part, parts

_CLOSURES = ("arrow_function", "function_expression", "generator_function")


class Lowerer(Lowering):
    FUNCTIONS = (*_CLOSURES, "function_declaration", "generator_function_declaration", "method_definition")

    on_comment = on_regex = on_interface_declaration = on_type_alias_declaration = Lowering.skip
    on_ambient_declaration = on_function_signature = on_type_arguments = on_jsx_text = Lowering.skip
    on_parenthesized_expression = on_await_expression = on_non_null_expression = on_else_clause = Lowering.inner
    on_as_expression = on_satisfies_expression = on_computed_property_name = on_decorator = Lowering.inner
    on_sequence_expression = on_type_assertion = Lowering.last
    on_identifier = on_shorthand_property_identifier = on_type_identifier = Lowering.variable
    on_number = on_true = on_false = Lowering.scalar
    on_this = Lowering.this
    on_super = Lowering.base
    on_null = on_undefined = Lowering.null
    on_binary_expression = Lowering.binary
    on_augmented_assignment_expression = Lowering.assign
    on_expression_statement = Lowering.statement
    on_return_statement = Lowering.give
    on_throw_statement = Lowering.throw
    on_break_statement = on_continue_statement = Lowering.jump
    on_ternary_expression = Lowering.conditional
    on_while_statement = on_do_statement = on_for_statement = Lowering.repeat
    on_try_statement = Lowering.attempt

    def lower_file(self, root: SgNode) -> Module:
        self._exports: dict[str, str] = {}
        module = super().lower_file(root)
        if self._exports:
            module.exports = {name: module.top.names.get(own, ABSENT) for name, own in self._exports.items()}
        return module

    def lower_function(self, node: SgNode) -> None:
        graph = self.graph
        if lone := node.field("parameter"):
            self.parameter(lone.text(), lone)
        for parameter in parts(node.field("parameters")):
            self._parameter(parameter)
        graph.body.result_type = self._type(node.field("return_type"))
        self.function_body(node.field("body"))

    def _parameter(self, node: SgNode) -> None:
        pattern = node.field("pattern")
        if pattern is None or pattern.kind() == "this":
            return
        kind = pattern.kind()
        name = pattern.text().replace("...", "*") if kind in ("identifier", "rest_pattern") else ""
        value = self.parameter(name, node, self._type(node.field("type")), self.lower(node.field("value")))
        if not name:
            self._destructure(pattern, value, declares=False)
        elif node.text().startswith(("private ", "public ", "protected ", "readonly ")):
            self.graph.store(self.graph.member(self.graph.read(SELF), name), value, node)

    def _type(self, node: SgNode | None) -> int:
        kind = node.kind() if node else ""
        if node is None or kind in ("object_type", "function_type", "literal_type"):
            return ABSENT
        if kind in ("type_identifier", "predefined_type"):
            return self.graph.read(node.text())
        if kind == "array_type":
            return self.generic("Array", self._type(first_part(node)))
        if kind == "generic_type":
            arguments = [self._type(argument) for argument in parts(node.field("type_arguments"))]
            return self.generic(field_text(node, "name"), *arguments)
        return self._type(first_part(node))

    def _destructure(self, pattern: SgNode, value: int, *, declares: bool, constant: bool = False) -> None:
        graph, kind = self.graph, pattern.kind()
        bind = partial(self._destructure, declares=declares, constant=constant)
        if kind in ("identifier", "shorthand_property_identifier_pattern"):
            graph.bind(pattern.text(), value, pattern, declares=declares, constant=constant)
        elif kind in ("assignment_pattern", "object_assignment_pattern") and (left := pattern.field("left")):
            bind(left, self.operator("or", [value, self.lower(pattern.field("right"))]))
        elif kind == "rest_pattern" and (rest := first_part(pattern)):
            bind(rest, value)
        elif kind == "array_pattern":
            for position, part in enumerate(parts(pattern)):
                start = graph.add("scalar", str(position))
                is_rest = part.kind() == "rest_pattern"
                bind(part, graph.add("slice", "", (value, start, ABSENT)) if is_rest else graph.part(value, position))
        elif kind == "object_pattern":
            keys: list[str] = []
            for part in parts(pattern):
                if part.kind() == "rest_pattern":
                    bind(part, graph.without(value, keys))
                else:
                    keys.append((part.field("key") or part.field("left") or part).text().strip("'\""))
                    bind(part.field("value") or part, graph.member(value, keys[-1]))
        else:
            graph.store(self.lower(pattern), value, pattern)

    def on_lexical_declaration(self, node: SgNode) -> int:
        constant = field_text(node, "kind") == "const"
        for declarator in parts(node):
            if name := declarator.field("name"):
                value = self.typed(self.lower(declarator.field("value")), self._type(declarator.field("type")))
                self._destructure(name, value, declares=node.kind() == "lexical_declaration", constant=constant)
        return ABSENT

    on_variable_declaration = on_lexical_declaration

    def on_assignment_expression(self, node: SgNode) -> int:
        graph, left = self.graph, node.field("left")
        target = field_text(node, "left")
        if left is not None and left.kind() in ("object_pattern", "array_pattern"):
            self._destructure(left, value := self.lower(node.field("right")), declares=False)
        elif target == "module.exports" and graph.body is self.module.top:
            value = graph.bind("default", self.lower(node.field("right")), node, constant=True)
            self.module.wildcards.append(value)
        elif target.removeprefix("module.").startswith("exports.") and graph.body is self.module.top:
            value = graph.bind(target.rpartition(".")[2], self.lower(node.field("right")), node, constant=True)
        else:
            value = self.assign(node)
        return value

    def on_update_expression(self, node: SgNode) -> int:
        return self.stepped(self.lower(node.field("argument")), field_text(node, "operator")[0])

    def on_import_statement(self, node: SgNode) -> int:
        graph = self.graph
        module = graph.add("import", field_text(node, "source")[1:-1], at=node)
        for clause in parts(first_part(node)):
            if clause.kind() == "identifier":
                graph.bind(clause.text(), graph.member(module, "default"), constant=True)
            elif clause.kind() == "namespace_import":
                graph.bind(clause.text().split()[-1], module, constant=True)
            elif clause.kind() == "named_imports":
                for specifier in parts(clause):
                    name = field_text(specifier, "name")
                    graph.bind(field_text(specifier, "alias") or name, graph.member(module, name), constant=True)
        return ABSENT

    def on_export_statement(self, node: SgNode) -> int:
        graph = self.graph
        if graph.body is not self.module.top:
            return self.block(node)
        is_default = any(child.kind() == "default" for child in node.children())
        if declaration := node.field("declaration"):
            start = len(graph.nodes)
            self.lower(declaration)
            bound = [new.name for new in graph.nodes[start:] if new.op in ("assign", "constant")]
            self._exports.update(("default" if is_default else name, name) for name in bound)
        elif value := node.field("value"):
            graph.bind("default", self.lower(value), node, constant=True)
            self._exports["default"] = "default"
        else:
            self._export_names(node)
        return ABSENT

    def _export_names(self, node: SgNode) -> None:
        graph, source, clause = self.graph, field_text(node, "source"), first_part(node)
        module = graph.add("import", source[1:-1]) if source else ABSENT
        if clause is not None and clause.kind() == "export_clause":
            for specifier in parts(clause):
                own = field_text(specifier, "name")
                name = field_text(specifier, "alias") or own
                if module:
                    # A name that is only passed on is no variable of this file.
                    graph.bind(f"export {name}", graph.member(module, own), constant=True)
                self._exports[name] = f"export {name}" if module else own
        elif clause is not None and clause.kind() == "namespace_export":
            name = clause.text().split()[-1]
            self._exports[name] = graph.nodes[graph.bind(f"export {name}", module, constant=True)].name
        elif module:
            self.module.wildcards.append(module)

    def on_string(self, node: SgNode) -> int:
        return self.text(unescaped(node.text()[1:-1]), node)

    def on_template_string(self, node: SgNode, *, is_raw: bool = False) -> int:
        pieces: list[int] = []
        run: list[SgNode] = []
        for child in [*node.named_children(), None]:
            if child is not None and child.kind() != "template_substitution":
                run.append(child)
                continue
            if run:
                typed = "".join([piece.text() for piece in run])
                pieces.append(self.text(typed if is_raw else unescaped(typed), run[0]))
                run = []
            if child is not None:
                pieces.append(self.inner(child))
        return self.joined(pieces, node)

    def on_array(self, node: SgNode) -> int:
        return self.graph.keyed("list", "", self._items(node), node)

    def _items(self, node: SgNode | None) -> list[tuple[str, int]]:
        return [
            (SPREAD, self.inner(item)) if item.kind() == "spread_element" else ("", self.lower(item))
            for item in parts(node)
        ]

    def on_object(self, node: SgNode) -> int:
        pairs: list[tuple[str, int]] = []
        for item in node.named_children():
            kind = item.kind()
            if kind == "pair" and (key := item.field("key")):
                value = self.lower(item.field("value"))
                is_computed = key.kind() == "computed_property_name"
                pairs.append(self.graph.entry(self.lower(key), value) if is_computed else (_key(key), value))
            elif kind == "shorthand_property_identifier":
                pairs.append((item.text(), self.lower(item)))
            elif kind == "spread_element":
                pairs.append((SPREAD, self.inner(item)))
            elif kind == "method_definition":
                pairs.append(self._method(item, []))
        return self.graph.keyed("record", "", pairs, node)

    def _method(self, node: SgNode, decorators: list[int]) -> tuple[str, int]:
        name = field_text(node, "name").strip("'\"")
        name = CONSTRUCTOR if name == "constructor" else name
        if any(child.kind() == "get" for child in node.children()):
            decorators = [*decorators, self.graph.read("property")]
        return name, self.function(node, name, decorators)

    def on_member_expression(self, node: SgNode) -> int:
        return self.graph.member(self.lower(node.field("object")), field_text(node, "property"), node)

    def on_subscript_expression(self, node: SgNode) -> int:
        return self.graph.add("index", "", (self.lower(node.field("object")), self.lower(node.field("index"))), at=node)

    def on_unary_expression(self, node: SgNode) -> int:
        return self.operator(field_text(node, "operator"), [self.lower(node.field("argument"))])

    def on_call_expression(self, node: SgNode) -> int:
        graph, function, given = self.graph, node.field("function"), node.field("arguments")
        if function is None or given is None:
            return self.block(node)
        if given.kind() == "template_string":
            tag, is_raw = self.lower(function), function.text() == "String.raw"
            template = self.on_template_string(given, is_raw=True) if is_raw else self.lower(given)
            return graph.call(tag, [("", template)], node)
        if function.kind() == "super":
            return self.call_constructor(self._items(given), node, inherited=True)
        callback = first_part(given) if field_text(function, "property") == "forEach" else None
        if callback is not None and callback.kind() in _CLOSURES:
            return self._for_each(function, callback)
        callee = graph.read("require") if function.kind() == "import" else self.lower(function)
        arguments = self._items(given)
        if (
            len(arguments) == 1
            and graph.nodes[arguments[0][1]].op == "text"
            and spelled(graph.nodes, callee) == "require"
        ):
            return graph.add("import", graph.nodes[arguments[0][1]].name)
        return graph.call(callee, arguments, node)

    def _for_each(self, function: SgNode, callback: SgNode) -> int:
        items = self.lower(function.field("object"))
        patterns = [one.field("pattern") for one in parts(callback.field("parameters"))]
        patterns = patterns or [callback.field("parameter")]

        def bind(element: int) -> None:
            for pattern, value in zip(patterns, (element, self.graph.add("position", "", (element,))), strict=False):
                if pattern is not None:
                    self._destructure(pattern, value, declares=True)

        return self.callback_loop(items, bind, callback, function)

    def on_new_expression(self, node: SgNode) -> int:
        return self.graph.call(self.lower(node.field("constructor")), self._items(node.field("arguments")), node)

    def on_arrow_function(self, node: SgNode) -> int:
        return self.function(node, field_text(node, "name"))

    on_function_expression = on_generator_function = on_arrow_function

    def on_function_declaration(self, node: SgNode) -> int:
        name = field_text(node, "name")
        return self.graph.bind(name, self.function(node, name), constant=True)

    on_generator_function_declaration = on_function_declaration

    def on_class(self, node: SgNode) -> int:
        pairs = [(DECORATOR, self.lower(decorator)) for decorator in node.field_children("decorator")]
        for heritage in parts(node):
            if heritage.kind() == "class_heritage":
                for clause in parts(heritage):
                    if base := clause.field("value"):
                        pairs.append((BASE, self.lower(base)))
                    else:
                        pairs += [(BASE, self._type(interface)) for interface in parts(clause)]
        decorators: list[int] = []
        for member in parts(node.field("body")):
            kind = member.kind()
            if kind == "decorator":
                decorators.append(self.lower(member))
            elif kind == "method_definition":
                pairs.append(self._method(member, decorators))
                decorators = []
            elif kind == "public_field_definition":
                name, declared = field_text(member, "name"), self._type(member.field("type"))
                pairs.append(
                    (name, self.declared("field", name, member, declared, self.lower(member.field("value")), [], ""))
                )
        return self.graph.keyed("class", field_text(node, "name"), pairs, node)

    def on_class_declaration(self, node: SgNode) -> int:
        return self.graph.bind(field_text(node, "name"), self.on_class(node), constant=True)

    on_abstract_class_declaration = on_class_declaration

    def on_enum_declaration(self, node: SgNode) -> int:
        members = [(field_text(one, "name"), self.lower(one.field("value"))) for one in parts(node.field("body"))]
        record = self.graph.keyed("record", "", [member for member in members if member[0]])
        return self.graph.bind(field_text(node, "name"), record, constant=True)

    def on_if_statement(self, node: SgNode) -> int:
        # A test that is kept beside the code it tests.
        return self.leave_out(node) if "import.meta.vitest" in field_text(node, "condition") else self.conditional(node)

    def on_for_in_statement(self, node: SgNode) -> int:
        graph, left = self.graph, node.field("left")

        def round_(element: int) -> int:
            value = element if field_text(node, "operator") == "of" else graph.add("position", "", (element,))
            if left is not None:
                self._destructure(left, value, declares=True)
            return self.lower(node.field("body"))

        graph.loop(self.lower(node.field("right")), round_, node)
        return ABSENT

    def on_switch_statement(self, node: SgNode) -> int:
        cases = [case for case in parts(node.field("body")) if case.field("body")]
        lowered = [(case.field("value"), partial(self.sequence, case.field_children("body"))) for case in cases]
        return self.cases(self.lower(node.field("value")), lowered)


def _key(node: SgNode) -> str:
    return unescaped(node.text()[1:-1]) if node.kind() == "string" else node.text()

"""Go."""

import re
from functools import partial

from ast_grep_py import SgNode

from kvdoc.facts.code import ABSENT, BASE, SELF, SPREAD, TYPE, Module, last_name
from kvdoc.read.source.escapes import unescaped
from kvdoc.read.source.lowering import Lowering, comment_above, field_text, first_part, parts

_LISTS = ("slice_type", "array_type", "implicit_length_array_type")
_STATUS = re.compile(
    r"(_|ok|nil|true|false|found|exists|\w*(err|Err|Error)s?\d*|[eE]rr[A-Z_]\w*)$|fmt\.Errorf|errors\."
)


class Lowerer(Lowering):
    FUNCTIONS = ("function_declaration", "method_declaration", "func_literal")

    on_comment = on_package_clause = on_function_type = on_channel_type = Lowering.skip
    on_parenthesized_expression = on_literal_element = on_pointer_type = on_type_elem = Lowering.inner
    on_parenthesized_type = Lowering.inner
    on_identifier = on_type_identifier = Lowering.variable
    on_int_literal = on_float_literal = on_true = on_false = Lowering.scalar
    on_nil = Lowering.null
    on_binary_expression = Lowering.binary
    on_expression_statement = on_go_statement = Lowering.statement
    on_return_statement = Lowering.give
    on_break_statement = on_continue_statement = Lowering.jump

    def lower_file(self, root: SgNode) -> Module:
        methods: dict[str, list[tuple[str, int]]] = {}
        firsts: dict[str, SgNode] = {}
        for node in root.named_children():
            if node.kind() == "method_declaration":
                receiver = re.search(r"(\w+)(?:\[.*\])?\s*\)$", field_text(node, "receiver"))
                owner = receiver[1] if receiver else ""
                name = field_text(node, "name")
                methods.setdefault(owner, []).append((name, self.function(node, name)))
                firsts.setdefault(owner, node)
            else:
                self.lower(node)
        for name, members in methods.items():
            self.graph.keyed("extension", name, [(TYPE, self.graph.read(name)), *members], firsts[name])
        self.graph.finish()
        return self.module

    def lower_function(self, node: SgNode) -> None:
        graph = self.graph
        for receiver in parts(node.field("receiver")):
            graph.body.receiver = field_text(receiver, "name")
            graph.bind(graph.body.receiver, graph.read(SELF))
        for parameter in parts(node.field("parameters")):
            kind, star = self.lower(parameter.field("type")), "*" if "variadic" in parameter.kind() else ""
            for name in [name.text() for name in parameter.field_children("name")] or [""]:
                self.parameter(star + name, parameter, kind)
                if field_text(parameter, "type").startswith(("*", "io.")):
                    graph.pointers.add(name)
        result = node.field("result")
        first = first_part(result) if result is not None and result.kind() == "parameter_list" else None
        graph.body.result_type = self.lower(first.field("type") if first else result)
        self.lower(node.field("body"))

    def on_import_spec(self, node: SgNode) -> int:
        path = field_text(node, "path")[1:-1]
        # The last part of a module's path may be only its version.
        name = field_text(node, "name") or re.sub(r"[/.]v\d+$", "", path).rpartition("/")[2]
        return self.graph.bind(name, self.graph.add("import", path), constant=True)

    def on_interpreted_string_literal(self, node: SgNode) -> int:
        return self.text(unescaped(node.text()[1:-1]), node)

    def on_raw_string_literal(self, node: SgNode) -> int:
        return self.text(node.text()[1:-1], node)

    def on_expression_list(self, node: SgNode) -> int:
        values = [self.lower(part) for part in parts(node)]
        # `return value, err` gives the value: an error is never what a model sees.
        if len(values) == 2 and _is_status(parts(node)[1]):
            del values[1]
        return values[0] if len(values) == 1 else self.graph.keyed("list", "", [("", value) for value in values])

    def on_short_var_declaration(self, node: SgNode) -> int:
        for name, value in self._paired(node):
            self.graph.bind(name.text(), value, node, declares=True)
        return ABSENT

    def on_assignment_statement(self, node: SgNode) -> int:
        if field_text(node, "left").strip("_, ") in ("", "err"):
            self.graph.run(self.lower(node.field("right")))
            return ABSENT
        if len(parts(node.field("left"))) == 1:
            return self.assign(node)
        for target, value in self._paired(node):
            self.graph.store(self.lower(target), value, node)
        return ABSENT

    def _paired(self, assignment: SgNode) -> list[tuple[SgNode, int]]:
        """Each target with its value. All are read before any is set, as `a, b = b, a` needs."""
        targets, right = parts(assignment.field("left")), assignment.field("right")
        if len(targets) == len(given := parts(right)):
            return [(target, self.lower(one)) for target, one in zip(targets, given, strict=True)]
        value = self.lower(right)
        if len(targets) == 2 and (_is_status(targets[1]) or self.graph.nodes[value].op in ("index", "typed")):
            return [(targets[0], value)]
        return [(target, self.graph.part(value, position)) for position, target in enumerate(targets)]

    def on_inc_statement(self, node: SgNode) -> int:
        self.stepped(self.inner(node), node.text()[-1])
        return ABSENT

    on_dec_statement = on_inc_statement

    def on_var_spec(self, node: SgNode) -> int:
        graph, values, declared = self.graph, parts(node.field("value")), node.field("type")
        is_top = graph.body is self.module.top
        above = (comment_above(node, "//") or comment_above(node.parent() or node, "//")) if is_top else ""
        for position, name in enumerate([name for name in node.field_children("name") if name.is_named()]):
            if embedded := re.search(r'(?m)^go:embed "?([^\s"]+)', above):
                value = graph.add("file", embedded[1], at=node)
            else:
                value = self.lower(values[position]) if position < len(values) else self._zero(declared)
            value = self.typed(value, self.lower(declared))
            graph.bind(name.text(), value, node, declares=not is_top, constant=node.kind() == "const_spec")
        return ABSENT

    on_const_spec = on_var_spec

    def _zero(self, kind: SgNode | None) -> int:
        if kind is not None and kind.kind() in _LISTS:
            return self.graph.add("list")
        if kind is not None and kind.text() == "string":
            return self.text("")
        if kind is not None and kind.kind() in ("qualified_type", "type_identifier"):
            return self.graph.keyed("record", kind.text(), [(TYPE, self.lower(kind))])
        return ABSENT

    def on_type_spec(self, node: SgNode) -> int:
        name, kind = field_text(node, "name"), node.field("type")
        value = (
            self._class(kind, name)
            if kind is not None and kind.kind() in ("struct_type", "interface_type")
            else self.lower(kind)
        )
        return self.graph.bind(name, value, constant=True)

    on_type_alias = on_type_spec

    def on_struct_type(self, node: SgNode) -> int:
        return self._class(node, "")

    def on_interface_type(self, _node: SgNode) -> int:
        return self.graph.read("any")

    def _class(self, node: SgNode, name: str) -> int:
        pairs: list[tuple[str, int]] = []
        for field in parts(first_part(node)) if node.kind() == "struct_type" else []:
            kind, names = self.lower(field.field("type")), [one.text() for one in field.field_children("name")]
            if not names:
                pairs.append((BASE, kind))
            for own in names:
                tags = self._tags(field_text(field, "tag"), is_private=own[0].islower())
                pairs.append((own, self.declared("field", own, field, kind, ABSENT, tags, "")))
        return self.graph.keyed("class", name, pairs, node)

    def _tags(self, tags: str, *, is_private: bool) -> list[int]:
        """`json:"id,omitempty"` is lowered as `json(rename="id", omitempty=true)`."""
        graph, calls = self.graph, []
        for name, typed in re.findall(r'(\w+):"((?:[^"\\]|\\.)*)"', tags):
            value = unescaped(typed)
            options = [option.replace("\\,", ",") for option in re.split(r"(?<!\\),", value)]
            if name == "json" and value == "-":
                options[0] = "skip"
            elif name == "json":
                options[0] = f"rename={options[0]}" if options[0] else "named"
            elif name != "jsonschema" or not re.match(r"(required|\w+=[^,]*)(,|$)", value):
                calls.append(graph.call(graph.read(name), [("", self.text(value))]))
                continue
            split = [option.partition("=") for option in options]
            keywords = [
                (key.strip(), self.text(text) if sign else graph.add("scalar", "true")) for key, sign, text in split
            ]
            calls.append(graph.call(graph.read("tag"), keywords))
        if is_private:
            calls.append(graph.call(graph.read("tag"), [("skip", graph.add("scalar", "true"))]))
        return calls

    def on_slice_type(self, node: SgNode) -> int:
        return self.generic("list", self.lower(node.field("element")))

    on_array_type = on_implicit_length_array_type = on_slice_type

    def on_map_type(self, node: SgNode) -> int:
        return self.generic("map", self.lower(node.field("key")), self.lower(node.field("value")))

    def on_generic_type(self, node: SgNode) -> int:
        arguments = [self.lower(argument) for argument in parts(node.field("type_arguments"))]
        return self.graph.add("generic", "", (self.lower(node.field("type")), *arguments))

    def on_qualified_type(self, node: SgNode) -> int:
        return self.graph.member(self.graph.read(field_text(node, "package")), field_text(node, "name"))

    def on_composite_literal(self, node: SgNode) -> int:
        return self._literal(node.field("body") or node, node.field("type"), node)

    def _literal(self, body: SgNode, kind: SgNode | None, at: SgNode) -> int:
        """An inner literal may leave its type out."""
        graph = self.graph
        while kind is not None and kind.kind() == "pointer_type":
            kind = first_part(kind)
        shape = kind.kind() if kind else ""
        inner_kind = kind.field("element") or kind.field("value") if kind else None

        def value_of(element: SgNode | None) -> int:
            inner = first_part(element)
            is_elided = inner is not None and inner.kind() == "literal_value"
            return self._literal(inner, inner_kind, inner) if inner and is_elided else self.lower(element)

        pairs: list[tuple[str, int]] = []
        for element in parts(body):
            if element.kind() != "keyed_element":
                pairs.append(("", value_of(element)))
                continue
            key, value = parts(element)[0], value_of(parts(element)[-1])
            is_field = shape != "map_type" and key.text().isidentifier()
            pairs.append((key.text(), value) if is_field else graph.entry(self.lower(key), value))
        if shape in _LISTS or (pairs and not pairs[0][0]):
            return self.typed(graph.keyed("list", "", [("", value) for _, value in pairs], at), self.lower(kind))
        name = "" if kind is None or shape in ("map_type", "struct_type") else kind.text()
        return graph.keyed("record", name, [(TYPE, self.lower(kind)), *pairs] if kind else pairs, at)

    def on_selector_expression(self, node: SgNode) -> int:
        return self.graph.member(self.lower(node.field("operand")), field_text(node, "field"), node)

    def on_index_expression(self, node: SgNode) -> int:
        return self.graph.add(
            "index", "", (self.lower(node.field("operand")), self.lower(node.field("index"))), at=node
        )

    def on_slice_expression(self, node: SgNode) -> int:
        return self.graph.add(
            "slice", "", [self.lower(node.field(one)) for one in ("operand", "start", "end")], at=node
        )

    def on_type_assertion_expression(self, node: SgNode) -> int:
        return self.typed(self.lower(node.field("operand")), self.lower(node.field("type")))

    on_type_conversion_expression = on_type_assertion_expression

    def on_unary_expression(self, node: SgNode) -> int:
        sign, operand = field_text(node, "operator"), self.lower(node.field("operand"))
        if sign in ("&", "*"):
            return self.graph.by_reference(operand)
        return self.operator(sign, [operand])

    def on_call_expression(self, node: SgNode) -> int:
        graph, given = self.graph, parts(node.field("arguments"))
        callee = self.lower(node.field("function"))
        if graph.nodes[callee].op == "name" and last_name(graph.nodes, callee) in ("make", "new") and given:
            return self._literal_of_nothing(given[0], node)
        if types := parts(node.field("type_arguments")):
            callee = graph.add("generic", "", (callee, *[self.lower(kind) for kind in types]))
        arguments = [
            (SPREAD, self.inner(one)) if one.kind() == "variadic_argument" else ("", self.lower(one)) for one in given
        ]
        return graph.call(callee, arguments, node)

    def _literal_of_nothing(self, kind: SgNode, at: SgNode) -> int:
        if kind.kind() in _LISTS:
            return self.typed(self.graph.add("list", at=at), self.lower(kind))
        return self.graph.keyed(
            "record", "" if kind.kind() == "map_type" else kind.text(), [(TYPE, self.lower(kind))], at
        )

    def on_func_literal(self, node: SgNode) -> int:
        return self.function(node)

    def on_function_declaration(self, node: SgNode) -> int:
        name = field_text(node, "name")
        return self.graph.bind(name, self.function(node, name), constant=True)

    def on_if_statement(self, node: SgNode) -> int:
        if start := node.field("initializer"):
            if field_text(start, "left") in ("err", "_, err"):
                self.graph.run(self.lower(start.field("right")))
            else:
                self.lower(start)
        return self.conditional(node)

    def on_for_statement(self, node: SgNode) -> int:
        graph, clause, body = self.graph, first_part(node), self.later(node.field("body"))
        if clause is None or clause.kind() != "range_clause":
            header = clause if clause is not None and clause.kind() == "for_clause" else node
            self.lower(header.field("initializer"))
            if header is clause:
                condition = header.field("condition")
            else:
                condition = None if clause == node.field("body") else clause

            def plain_round(_element: int) -> int:
                graph.either(self.lower(condition), body, None)
                return self.lower(header.field("update"))

            graph.loop(ABSENT, plain_round, node)
            return ABSENT
        items = self.lower(clause.field("right"))
        names = [name.text() for name in parts(clause.field("left"))]

        def round_(element: int) -> int:
            # With one variable, an iterator gives its values, and anything else its keys.
            gives_values = len(names) == 1 and graph.nodes[items].op == "call"
            values = [element] if gives_values else [graph.add("position", "", (element,)), element]
            for name, value in zip(names, values, strict=False):
                graph.bind(name, value, declares=True)
            return body()

        graph.loop(items, round_, node)
        return ABSENT

    def on_expression_switch_statement(self, node: SgNode) -> int:
        self.lower(node.field("initializer"))
        subject = self.lower(node.field("value"))
        cases = [case for case in parts(node) if case.kind().endswith("_case")]
        lowered = []
        for case in cases:
            label = None if case.kind() == "default_case" else first_part(case)
            lowered.append((label, partial(self.sequence, parts(case)[1:] if label else parts(case))))
        return self.cases(subject, lowered)

    on_type_switch_statement = on_select_statement = on_expression_switch_statement


def _is_status(node: SgNode) -> bool:
    """Whether the second of two values only says how a call went."""
    return _STATUS.match(node.text()) is not None

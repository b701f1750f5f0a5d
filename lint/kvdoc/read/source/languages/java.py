"""Java."""

import re
import textwrap
from collections.abc import Iterator
from functools import partial

from ast_grep_py import SgNode

from kvdoc.facts.code import ABSENT, BASE, CONSTRUCTOR, DECORATOR, SPREAD, TYPE, last_name, spelled
from kvdoc.read.source.classes import ClassLowering, child_of_kind
from kvdoc.read.source.escapes import unescaped
from kvdoc.read.source.graph import Pairs
from kvdoc.read.source.lowering import Lowering, field_text, first_part, parts

_TYPES = ("class_declaration", "interface_declaration", "enum_declaration", "record_declaration")
_FIELDS = ("field_declaration", "constant_declaration")
# Java has no literals for lists and maps. These calls stand for them.
_LISTS = re.compile(r"(?:^|\.)(?:(?:List|Stream|Set)\.of|Arrays\.asList|Collections\.(?:singleton|empty)List)$")
_MAPS = re.compile(r"(?:^|\.)(?:Map\.of|Collections\.(?:singleton|empty)Map)$")


class Lowerer(ClassLowering):
    FUNCTIONS = ("method_declaration", "constructor_declaration", "lambda_expression")
    LOCALS = ("formal_parameter", "variable_declarator")

    on_line_comment = on_block_comment = on_package_declaration = on_annotation_type_declaration = Lowering.skip
    on_parenthesized_expression = on_class_literal = Lowering.inner
    on_wildcard = on_annotated_type = Lowering.last
    on_identifier = ClassLowering.variable
    on_integral_type = on_floating_point_type = on_boolean_type = Lowering.variable
    on_decimal_integer_literal = on_decimal_floating_point_literal = on_true = on_false = Lowering.scalar
    on_this = Lowering.this
    on_super = Lowering.base
    on_null_literal = Lowering.null
    on_binary_expression = Lowering.binary
    on_assignment_expression = Lowering.assign
    on_expression_statement = Lowering.statement
    on_return_statement = Lowering.give
    on_throw_statement = Lowering.throw
    on_break_statement = on_continue_statement = Lowering.jump
    on_if_statement = on_ternary_expression = Lowering.conditional
    on_while_statement = on_do_statement = Lowering.repeat
    on_try_statement = on_try_with_resources_statement = Lowering.attempt
    on_class_declaration = on_interface_declaration = ClassLowering.class_declaration
    on_enum_declaration = on_record_declaration = ClassLowering.class_declaration

    def is_class(self, node: SgNode) -> bool:
        kind = node.kind()
        return kind in _TYPES or (
            kind == "object_creation_expression" and child_of_kind(node, "class_body") is not None
        )

    def member_names(self, cls: SgNode) -> Iterator[tuple[str, bool]]:
        for member in _declarations(cls):
            modifiers = child_of_kind(member, "modifiers")
            is_static = member.kind() in (*_TYPES, "constant_declaration", "enum_constant") or _is_static(modifiers)
            if member.kind() != "constructor_declaration":
                for named in member.field_children("declarator") or [member]:
                    yield field_text(named, "name"), is_static

    def members(self, cls: SgNode) -> Pairs:
        pairs = [(DECORATOR, annotation) for annotation in self._annotations(cls)]
        for part in parts(cls):
            if part.kind() in ("superclass", "super_interfaces", "extends_interfaces"):
                pairs += [(BASE, self.lower(base)) for base in parts(child_of_kind(part, "type_list") or part)]
        if is_enum := cls.kind() == "enum_declaration":
            pairs.append((BASE, self.graph.read("Enum")))
        for member in _declarations(cls):
            kind, name = member.kind(), field_text(member, "name")
            if kind in self.FUNCTIONS:
                name = CONSTRUCTOR if kind == "constructor_declaration" else name
                pairs.append((name, self.function(member, name, self._annotations(member))))
            elif kind in _TYPES:
                pairs.append((name, self.class_of(member)))
            elif kind in ("formal_parameter", "enum_constant"):
                pairs.append((name, self._field(member, member)))
            elif kind in _FIELDS and not is_enum:
                declarators = member.field_children("declarator")
                pairs += [(field_text(one, "name"), self._field(member, one)) for one in declarators]
            else:
                self.block(member)
        return pairs

    def _field(self, declaration: SgNode, declarator: SgNode) -> int:
        modifiers, value = child_of_kind(declaration, "modifiers"), self.lower(declarator.field("value"))
        decorators = self._annotations(declaration) + ([self.no_parameter()] if _is_static(modifiers) else [])
        name, kind = field_text(declarator, "name"), self.lower(declaration.field("type"))
        return self.declared("field", name, declarator, kind, value or self._resource(modifiers), decorators, "")

    def _resource(self, modifiers: SgNode | None) -> int:
        """An annotation that names a file on the class path has the container put that file here."""
        found = re.search(r'"classpath:([^"]+)"', modifiers.text()) if modifiers else None
        return self.graph.add("file", found[1], at=modifiers) if found else ABSENT

    def _annotations(self, node: SgNode) -> list[int]:
        return [self.lower(one) for one in parts(child_of_kind(node, "modifiers")) if one.kind().endswith("annotation")]

    def on_annotation(self, node: SgNode) -> int:
        arguments = []
        for one in parts(node.field("arguments")):
            is_pair = one.kind() == "element_value_pair"
            key = field_text(one, "key") if is_pair else "value"
            arguments.append(("" if key == "value" else key, self.lower(one.field("value") if is_pair else one)))
        return self.graph.call(self.graph.read(field_text(node, "name").rpartition(".")[2]), arguments, node)

    on_marker_annotation = on_annotation

    def lower_method(self, node: SgNode) -> None:
        declared = node.field("parameters")
        for one in [declared] if declared is not None and declared.kind() == "identifier" else parts(declared):
            if one.kind() == "identifier":
                self.parameter(one.text(), one)
            elif one.kind() == "spread_parameter":
                # To a framework that calls it, it is one parameter, a list.
                name, annotations = field_text(parts(one)[-1], "name"), self._annotations(one)
                kind = self.generic("List", self.lower(parts(one)[-2] if parts(one)[1:] else None))
                self.parameter(name if annotations else f"*{name}", one, kind, ABSENT, annotations)
            else:
                name, kind = field_text(one, "name"), self.lower(one.field("type"))
                value = self.parameter(name, one, kind, ABSENT, self._annotations(one))
                self.graph.bind(name, self._resource(child_of_kind(one, "modifiers")) or value)
                self.note_builder(name, one)
        self.graph.body.result_type = self.lower(node.field("type"))
        self.function_body(node.field("body"))

    def on_lambda_expression(self, node: SgNode) -> int:
        return self.function(node)

    def on_import_declaration(self, node: SgNode) -> int:
        """A path runs to the first class. Any names after that are members."""
        graph, names = self.graph, re.findall(r"\w+|\*", node.text().split(None, 1)[-1].removeprefix("static "))
        first = next((at for at, name in enumerate(names) if name[0].isupper()), len(names) - 1)
        value = graph.add("import", "/".join(names[: first + 1]).removesuffix("/*"))
        for name in names[first:]:
            value = value if name == "*" else graph.member(value, name)
        if names[-1:] == ["*"]:
            self.module.wildcards.append(value)
        elif names:
            graph.bind(names[-1], value, constant=True)
        return ABSENT

    def on_local_variable_declaration(self, node: SgNode) -> int:
        kind = ABSENT if field_text(node, "type") == "var" else self.lower(node.field("type"))
        for one in node.field_children("declarator") or [node]:
            self.local(node, one, self.lower(one.field("value")), kind)
        return ABSENT

    on_resource = on_local_variable_declaration

    def on_type_identifier(self, node: SgNode) -> int:
        return self.named(node.text())

    def on_scoped_type_identifier(self, node: SgNode) -> int:
        return self.graph.member(self.inner(node), parts(node)[-1].text())

    def on_generic_type(self, node: SgNode) -> int:
        arguments = [self.lower(one) for one in parts(child_of_kind(node, "type_arguments"))]
        return self.graph.add("generic", "", (self.inner(node), *arguments))

    def on_array_type(self, node: SgNode) -> int:
        return self.generic("List", self.lower(node.field("element")))

    def on_string_literal(self, node: SgNode) -> int:
        typed = node.text()
        if not typed.startswith('"""'):
            return self.text(_unescaped(typed[1:-1]), node)
        # The line of the closing quotes counts towards the indentation, even if it is blank.
        lines = textwrap.dedent(typed[3:-3].partition("\n")[2] + '"')[:-1].split("\n")
        return self.text(_unescaped("\n".join([line.rstrip(" \t") for line in lines])), node)

    def on_character_literal(self, node: SgNode) -> int:
        return self.text(_unescaped(node.text()[1:-1]), node)

    def on_array_initializer(self, node: SgNode) -> int:
        return self.graph.keyed("list", "", self._arguments(node), node)

    on_element_value_array_initializer = on_array_initializer

    def on_array_creation_expression(self, node: SgNode) -> int:
        return self.lower(node.field("value"))

    def on_cast_expression(self, node: SgNode) -> int:
        return self.typed(self.lower(node.field("value")), self.lower(node.field("type")))

    def on_field_access(self, node: SgNode) -> int:
        return self.graph.member(self.lower(node.field("object")), field_text(node, "field"), node)

    def on_method_reference(self, node: SgNode) -> int:
        return self.graph.member(self.inner(node), node.text().rpartition(":")[2].strip(), node)

    def on_array_access(self, node: SgNode) -> int:
        return self.graph.add("index", "", (self.lower(node.field("array")), self.lower(node.field("index"))), at=node)

    def on_unary_expression(self, node: SgNode) -> int:
        return self.operator(field_text(node, "operator"), [self.lower(node.field("operand"))])

    def on_update_expression(self, node: SgNode) -> int:
        return self.stepped(self.inner(node), "+" if "++" in node.text() else "-")

    def on_instanceof_expression(self, node: SgNode) -> int:
        subject = self.lower(node.field("left"))
        if name := field_text(node, "name"):
            self.graph.bind(name, self.typed(subject, self.lower(node.field("right"))))
        return self.operator("compare", [subject])

    def _arguments(self, node: SgNode | None) -> list[tuple[str, int]]:
        return [("", self.lower(one)) for one in parts(node)]

    def on_method_invocation(self, node: SgNode) -> int:
        graph, name, holder = self.graph, field_text(node, "name"), node.field("object")
        given = parts(node.field("arguments"))
        subject = self.lower(holder)
        element = field_text(given[0], "parameters").strip("()") if name == "forEach" and len(given) == 1 else ""
        if element.isidentifier():
            return self.callback_loop(subject, partial(graph.bind, element, declares=True), given[0], given[0])
        arguments = self._arguments(node.field("arguments"))
        values = [value for _, value in arguments]
        if name == "collect" and values and last_name(graph.nodes, values[0]) == "joining":
            separator, *ends = graph.nodes[values[0]].args[1:] or [self.text("")]
            joined = graph.call(graph.member(subject, "join", node), [("", separator)], node)
            return self.joined([*ends[:1], joined, *ends[1:]], node) if ends else joined
        if name == "subList" and len(values) == 2:
            is_to_end = last_name(graph.nodes, values[1]) == "size" and graph.nodes[values[1]].op == "call"
            return graph.add("slice", "", (subject, values[0], ABSENT if is_to_end else values[1]), at=node)
        callee = graph.member(subject, name, node) if holder else self._method(name)
        spelling = spelled(graph.nodes, callee, 2)
        if spelling == "System.lineSeparator":
            return self.text("\n")
        if _LISTS.search(spelling):
            return graph.keyed("list", "set" if spelling.endswith("Set.of") else "", arguments, node)
        if _MAPS.search(spelling):
            return graph.keyed("record", "", list(map(graph.entry, values[::2], values[1::2])), node)
        return graph.call(callee, arguments, node)

    def _method(self, name: str) -> int:
        """A variable does not hide a method."""
        hidden = self.graph.names.pop(name, None) if self.graph.body is not self.module.top else None
        method = self.named(name)
        if hidden:
            self.graph.names[name] = hidden
        return method

    def on_object_creation_expression(self, node: SgNode) -> int:
        graph, kind = self.graph, self.lower(node.field("type"))
        arguments, name = self._arguments(node.field("arguments")), last_name(graph.nodes, kind)
        if child_of_kind(node, "class_body"):
            kind = self.class_of(node, [kind])
        elif name in ("ArrayList", "LinkedList", "ArrayDeque", "CopyOnWriteArrayList"):
            copied = [value for _, value in arguments if graph.nodes[value].op not in ("scalar", "operator")]
            return graph.keyed("list", "", [(SPREAD, value) for value in copied], node)
        elif name.endswith(("HashMap", "TreeMap")):
            return graph.keyed("record", "", [(TYPE, kind), *[(SPREAD, value) for _, value in arguments]], node)
        return graph.call(kind, arguments, node)

    def on_explicit_constructor_invocation(self, node: SgNode) -> int:
        arguments = self._arguments(node.field("arguments"))
        return self.call_constructor(arguments, node, inherited=field_text(node, "constructor") == "super")

    def on_enhanced_for_statement(self, node: SgNode) -> int:
        return self.for_each(node.field("value"), field_text(node, "name"), self.lower(node.field("type")), node)

    def on_for_statement(self, node: SgNode) -> int:
        self.lower(node.field("init"))
        return self.repeat(node)

    def on_switch_expression(self, node: SgNode) -> int:
        cases = []
        for case in parts(node.field("body")):
            label = child_of_kind(case, "switch_label")
            statements = [one for one in parts(case) if one.kind() != "switch_label"]
            if statements:
                cases.append((first_part(label), partial(self._case, statements)))
        return self.cases(self.lower(node.field("condition")), cases)

    def _case(self, statements: list[SgNode]) -> int:
        """Its value is its one expression, or what it yields at its end."""
        if len(statements) == 1 and statements[0].kind() == "block":
            statements = parts(statements[0])
        if not statements:
            return ABSENT
        *earlier, last = statements
        self.sequence(earlier)
        if last.kind() not in ("expression_statement", "yield_statement"):
            return self.lower(last)
        self.graph.run(value := self.inner(last))
        return value


def _declarations(cls: SgNode) -> list[SgNode]:
    body = cls.field("body") or child_of_kind(cls, "class_body")
    components = parts(cls.field("parameters")) if cls.kind() == "record_declaration" else []
    listed = [one for one in parts(body) if one.kind() != "enum_body_declarations"]
    return [*components, *listed, *parts(child_of_kind(body, "enum_body_declarations"))]


def _is_static(modifiers: SgNode | None) -> bool:
    return modifiers is not None and any(one.kind() == "static" for one in modifiers.children())


def _unescaped(text: str) -> str:
    return unescaped(re.sub(r"(\\\\)|\\s", lambda escape: escape[1] or " ", text))

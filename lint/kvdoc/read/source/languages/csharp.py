"""C#."""

import re
from collections.abc import Iterator
from functools import partial

from ast_grep_py import SgNode

from kvdoc.facts.code import ABSENT, BASE, CONSTRUCTOR, DECORATOR, SELF, SPREAD, SUPER, TYPE, is_name, last_name
from kvdoc.read.source.classes import ClassLowering, child_of_kind
from kvdoc.read.source.graph import Pairs
from kvdoc.read.source.languages import csharp_strings
from kvdoc.read.source.lowering import Lowering, field_text, first_part, parts

_TYPES = tuple(f"{kind}_declaration" for kind in ("class", "interface", "struct", "record", "enum"))
_CLOSURES = ("lambda_expression", "anonymous_method_expression")
_CONSTANTS = {"string.Empty": "", "String.Empty": "", "Environment.NewLine": "\n"}
_LIST_TYPE = re.compile(r"List$|Collection$|^Queue$|^HashSet$")


class Lowerer(ClassLowering):
    FUNCTIONS = (
        *_CLOSURES,
        *("method_declaration", "constructor_declaration", "property_declaration", "local_function_statement"),
    )
    LOCALS = ("parameter", "variable_declarator")

    on_comment = on_file_scoped_namespace_declaration = on_delegate_declaration = on_global_attribute = Lowering.skip
    on_parenthesized_expression = on_await_expression = on_arrow_expression_clause = on_nullable_type = Lowering.inner
    on_typeof_expression = on_as_expression = on_constant_pattern = on_expression_element = Lowering.inner
    on_collection_element = on_checked_expression = Lowering.inner
    on_argument = on_implicit_array_creation_expression = on_array_creation_expression = Lowering.last
    on_alias_qualified_name = Lowering.last
    on_identifier = ClassLowering.variable
    on_predefined_type = Lowering.variable
    on_integer_literal = on_real_literal = on_boolean_literal = Lowering.scalar
    on_null_literal = on_default_expression = Lowering.null
    on_binary_expression = Lowering.binary
    on_expression_statement = Lowering.statement
    on_return_statement = Lowering.give
    on_throw_statement = Lowering.throw
    on_break_statement = on_continue_statement = Lowering.jump
    on_if_statement = on_conditional_expression = Lowering.conditional
    on_while_statement = on_do_statement = on_for_statement = Lowering.repeat
    on_try_statement = Lowering.attempt

    def is_class(self, node: SgNode) -> bool:
        return node.kind() in _TYPES

    def on_class_declaration(self, node: SgNode) -> int:
        graph, bound = self.graph, self.class_declaration(node)
        # Its other parts find these members as an extension.
        if "partial" in _modifiers(node):
            cls = graph.nodes[graph.nodes[bound].args[0]]
            members = [pair for pair in cls.pairs if is_name(pair[0])]
            graph.keyed("extension", cls.name, [(TYPE, graph.read(cls.name)), *members], node)
        return bound

    on_interface_declaration = on_struct_declaration = on_class_declaration
    on_record_declaration = on_enum_declaration = on_class_declaration

    def member_names(self, cls: SgNode) -> Iterator[tuple[str, bool]]:
        for member in _declarations(cls):
            is_static = member.kind() in _TYPES or not _modifiers(member).isdisjoint(("static", "const"))
            # In `Color Color = Color.Red`, the name is mostly the type's.
            if member.kind() != "constructor_declaration" and not _is_named_as_its_type(member):
                for named in _declarators(child_of_kind(member, "variable_declaration")) or [member]:
                    yield field_text(named, "name"), is_static

    def members(self, cls: SgNode) -> Pairs:
        pairs = [(DECORATOR, attribute) for attribute in self._attributes(cls)]
        for base in parts(child_of_kind(cls, "base_list")):
            if base.kind() != "argument_list":
                pairs.append((BASE, self.inner(base) if base.kind().startswith("primary") else self.lower(base)))
        if cls.kind() == "enum_declaration":
            pairs.append((BASE, self.graph.read("Enum")))
        for member in _declarations(cls):
            kind, name = member.kind(), field_text(member, "name")
            if kind == "property_declaration" and _getter(member):
                pairs.append((name, self.function(member, name, [self.graph.read("property")])))
            elif kind in ("method_declaration", "constructor_declaration"):
                name = CONSTRUCTOR if kind == "constructor_declaration" else name
                pairs.append((name, self.function(member, name, self._attributes(member))))
            elif kind in _TYPES:
                pairs.append((name, self.class_of(member)))
            elif kind in ("property_declaration", "parameter", "enum_member_declaration"):
                value = ABSENT if kind == "enum_member_declaration" else self.lower(_initial(member))
                pairs.append((name, self._field(member, member, member.field("type"), value)))
            elif declared := child_of_kind(member, "variable_declaration"):
                for one in _declarators(declared):
                    field = self._field(member, one, declared.field("type"), self.lower(_initial(one)))
                    pairs.append((field_text(one, "name"), field))
        return pairs

    def _field(self, member: SgNode, named: SgNode, kind: SgNode | None, value: int) -> int:
        modifiers, decorators = _modifiers(member), self._attributes(member)
        if not modifiers.isdisjoint(("static", "const", "private")):
            decorators.append(self.no_parameter())
        return self.declared("field", field_text(named, "name"), named, self.lower(kind), value, decorators, "")

    def _attributes(self, node: SgNode) -> list[int]:
        lists = [one for one in node.named_children() if one.kind() == "attribute_list"]
        own = [one for one in lists if not one.text().startswith("[return")]
        return [self.lower(attribute) for one in own for attribute in parts(one) if attribute.kind() == "attribute"]

    def on_attribute(self, node: SgNode) -> int:
        name = field_text(node, "name").rpartition(".")[2].removesuffix("Attribute")
        return self.graph.call(
            self.graph.read(name), self._arguments(child_of_kind(node, "attribute_argument_list")), node
        )

    def lower_method(self, node: SgNode) -> None:
        declared = node.field("parameters")
        if declared is not None and declared.kind() == "implicit_parameter":
            self.parameter(declared.text(), declared)
        for one in parts(declared):
            if one.kind() == "parameter":
                self._parameter(one)
            elif one == parts(declared)[-1]:
                self.parameter("*" + one.text(), one)
        if start := child_of_kind(node, "constructor_initializer"):
            arguments = self._arguments(child_of_kind(start, "argument_list"))
            self.call_constructor(arguments, start, inherited="base" in start.text().partition("(")[0])
        self.graph.body.result_type = self.lower(node.field("returns") or node.field("type"))
        self.function_body(node.field("body") or _getter(node) or child_of_kind(node, "block"))

    def _parameter(self, node: SgNode) -> None:
        name = field_text(node, "name")
        self.parameter(name, node, self.lower(node.field("type")), self.lower(_initial(node)), self._attributes(node))
        self.note_builder(name, node)

    def on_lambda_expression(self, node: SgNode) -> int:
        return self.function(node, "", self._attributes(node))

    on_anonymous_method_expression = on_lambda_expression

    def on_local_function_statement(self, node: SgNode) -> int:
        name = field_text(node, "name")
        return self.graph.bind(name, self.function(node, name, self._attributes(node)), constant=True)

    def on_using_directive(self, node: SgNode) -> int:
        """A plain `using` need not be followed: a class is found by its name."""
        graph, name = self.graph, parts(node)[-1].text().rpartition(".")[2]
        if any(one.kind() == "static" for one in node.children()):
            self.module.wildcards.append(graph.read(name))
        elif (alias := field_text(node, "name")) and alias != name:
            graph.bind(alias, graph.read(name), constant=True)
        return ABSENT

    def on_variable_declaration(self, node: SgNode) -> int:
        kind = self.lower(node.field("type"))
        for one in _declarators(node):
            self.local(node, one, self.lower(_initial(one)), kind)
        return ABSENT

    def on_assignment_expression(self, node: SgNode) -> int:
        value = self.assign(node)
        # `_ = Call()` is there for what it changes.
        if field_text(node, "left") == "_":
            self.graph.run(value)
        return value

    def on_generic_name(self, node: SgNode) -> int:
        arguments = [self.lower(one) for one in parts(child_of_kind(node, "type_argument_list"))]
        return self.graph.add("generic", "", (self.inner(node), *arguments))

    def on_array_type(self, node: SgNode) -> int:
        return self.generic("List", self.lower(node.field("type")))

    def on_member_access_expression(self, node: SgNode) -> int:
        if (known := _CONSTANTS.get(node.text())) is not None:
            return self.text(known)
        holder = node.field("expression") or node.field("qualifier") or node.child(0)
        own = {"this": SELF, "base": SUPER}.get(holder.kind()) if holder else None
        return self._member(self.graph.read(own) if own else self.lower(holder), node)

    on_qualified_name = on_member_access_expression

    def _member(self, holder: int, node: SgNode) -> int:
        return self.graph.member(holder, field_text(node, "name").partition("<")[0], node)

    def on_conditional_access_expression(self, node: SgNode) -> int:
        subject, binding = node.field("condition"), parts(node)[-1]
        # The grammar reads `a + b?.C` as `(a + b)?.C`.
        sum_ = subject if subject is not None and subject.kind() == "binary_expression" else None
        left = self.lower(sum_.field("left")) if sum_ else ABSENT
        holder = self.lower(sum_.field("right") if sum_ else subject)
        value = self._member(holder, binding) if binding.field("name") else self._element(holder, binding)
        return self.operator(field_text(sum_, "operator"), [left, value], node) if sum_ else value

    def on_element_access_expression(self, node: SgNode) -> int:
        return self._element(self.lower(node.field("expression")), node.field("subscript") or node)

    def _element(self, holder: int, brackets: SgNode) -> int:
        key = first_part(first_part(brackets))
        if key is None or key.kind() != "range_expression":
            return self.graph.add("index", "", (holder, self.lower(key)), at=brackets)
        return self.sliced(holder, key, brackets)

    def on_cast_expression(self, node: SgNode) -> int:
        return self.typed(self.lower(node.field("value")), self.lower(node.field("type")))

    def on_prefix_unary_expression(self, node: SgNode) -> int:
        sign, operand = node.children()[0].text(), self.inner(node)
        return (
            self.stepped(operand, sign[0]) if sign in ("++", "--") else self.operator(sign.replace("^", "-"), [operand])
        )

    def on_postfix_unary_expression(self, node: SgNode) -> int:
        sign, operand = node.children()[-1].text(), self.inner(node)
        return self.stepped(operand, sign[0]) if sign in ("++", "--") else operand

    def on_is_pattern_expression(self, node: SgNode) -> int:
        subject, pattern = self.lower(node.field("expression")), node.field("pattern")
        if (typed := field_text(node, "pattern")) in ("null", "not null"):
            return self.operator("==" if typed == "null" else "!=", [subject, self.null(node)])
        if pattern is not None and (name := field_text(pattern, "name")):
            self.graph.bind(name, self.typed(subject, self.lower(pattern.field("type"))))
        return self.operator("compare", [subject])

    def on_string_literal(self, node: SgNode) -> int:
        return self.text(csharp_strings.text_of(node), node)

    on_character_literal = on_verbatim_string_literal = on_raw_string_literal = on_string_literal

    def on_interpolated_string_expression(self, node: SgNode) -> int:
        holes = [one for one in node.named_children() if one.kind() == "interpolation"]
        runs = csharp_strings.runs_between(holes, node)
        pieces = [self.text(runs[0], node)]
        for hole, run in zip(holes, runs[1:], strict=True):
            value = next((one for one in parts(hole) if one.kind() != "interpolation_brace"), None)
            pieces += [self.lower(value), self.text(run, hole)]
        return self.joined(pieces, node)

    def on_collection_expression(self, node: SgNode) -> int:
        entries = []
        for one in parts(node):
            spread = child_of_kind(one, "spread_element")
            entries.append((SPREAD, self.inner(spread)) if spread else ("", self.lower(one)))
        return self.graph.keyed("list", "", entries, node)

    on_tuple_expression = on_collection_expression

    def on_initializer_expression(self, node: SgNode) -> int:
        fields = self._initialized(node)
        return self.graph.keyed("record", "", fields, node) if fields else self.on_collection_expression(node)

    def _initialized(self, initializer: SgNode | None) -> list[tuple[str, int]]:
        """The fields or keys that it sets. A list's initializer sets none."""
        fields = []
        for one in parts(initializer):
            left = one.field("left") if one.kind() == "assignment_expression" else None
            if left is not None and left.kind() == "identifier":
                fields.append((left.text(), self.lower(one.field("right"))))
            elif left is not None:
                fields.append(self.graph.entry(self.inner(left), self.lower(one.field("right"))))
            elif one.kind() == "initializer_expression" and len(pair := parts(one)) == 2:
                fields.append(self.graph.entry(self.lower(pair[0]), self.lower(pair[1])))
        return fields

    def on_anonymous_object_creation_expression(self, node: SgNode) -> int:
        fields, name = [], ""
        for one in parts(node):
            following = one.next()
            if following is not None and following.kind() == "=":
                name = one.text()
            else:
                fields.append(((name or one.text().rpartition(".")[2]).lstrip("@"), self.lower(one)))
                name = ""
        return self.graph.keyed("record", "", fields, node)

    def on_with_expression(self, node: SgNode) -> int:
        fields = [(parts(one)[0].text(), self.last(one)) for one in parts(node)[1:] if parts(one)]
        return self.graph.keyed("record", "", [(SPREAD, self.inner(node)), *fields], node)

    def _arguments(self, node: SgNode | None) -> list[tuple[str, int]]:
        return [(field_text(one, "name"), self.last(one)) for one in parts(node)]

    def on_invocation_expression(self, node: SgNode) -> int:
        if field_text(node, "function") == "nameof":
            return self.text(field_text(node, "arguments").strip("() ").rpartition(".")[2], node)
        graph, callee = self.graph, self.lower(node.field("function"))
        arguments, method = self._arguments(node.field("arguments")), graph.nodes[callee]
        if field_text(node, "function").lower() == "string.concat" and len(arguments) > 1:
            return self.joined([value for _, value in arguments], node)
        if method.op == "member" and method.name == "TakeLast" and arguments:
            start = self.operator("-", [arguments[0][1]])
            return graph.add("slice", "", (method.args[0], start, ABSENT), at=node)
        return (
            method.args[0]
            if method.op == "member" and method.name == "ConfigureAwait"
            else graph.call(callee, arguments, node)
        )

    def on_object_creation_expression(self, node: SgNode) -> int:
        graph, declared = self.graph, node.field("type") or _target_type(node)
        kind = self.lower(declared) or graph.read("new")
        name, initializer = last_name(graph.nodes, kind), child_of_kind(node, "initializer_expression")
        arguments = self._arguments(child_of_kind(node, "argument_list"))
        fields = self._initialized(initializer)
        if fields or "Dictionary" in name:
            made = [(SPREAD, graph.call(kind, arguments, node))] if arguments else []
            return graph.keyed("record", "" if name == "new" else name, [(TYPE, kind), *made, *fields], node)
        if parts(initializer) or _LIST_TYPE.search(name):
            copied = [(SPREAD, value) for _, value in arguments if graph.nodes[value].op not in ("scalar", "operator")]
            return graph.keyed("list", "", [*copied, *[("", self.lower(one)) for one in parts(initializer)]], node)
        return graph.call(kind, arguments, node)

    on_implicit_object_creation_expression = on_object_creation_expression

    def on_foreach_statement(self, node: SgNode) -> int:
        return self.for_each(node.field("right"), field_text(node, "left"), self.lower(node.field("type")), node)

    def on_switch_expression(self, node: SgNode) -> int:
        subject, *arms = parts(node)
        cases = [
            (None if parts(arm)[0].kind() == "discard" else parts(arm)[0], partial(self.last, arm))
            for arm in arms
            if parts(arm)
        ]
        return self.cases(self.lower(subject), cases)

    def on_switch_statement(self, node: SgNode) -> int:
        cases = []
        for section in parts(node.field("body")):
            statements = [one for one in parts(section) if one.kind().endswith(("statement", "block"))]
            if statements:
                label = None if first_part(section) in statements else first_part(section)
                cases.append((label, partial(self.sequence, statements)))
        return self.cases(self.lower(node.field("value")), cases)


def _declarations(cls: SgNode) -> list[SgNode]:
    """With a primary constructor's parameters, and what is under any `#if`."""
    found = [one for one in parts(child_of_kind(cls, "parameter_list")) if one.kind() == "parameter"]
    pending = parts(cls.field("body"))[::-1]
    while pending:
        one = pending.pop()
        if one.kind().startswith("preproc"):
            pending += parts(one)[::-1]
        elif one.kind().endswith("_declaration"):
            found.append(one)
    return found


def _is_named_as_its_type(member: SgNode) -> bool:
    return member.kind() == "property_declaration" and field_text(member, "type").rstrip("?") == field_text(
        member, "name"
    )


def _declarators(declaration: SgNode | None) -> list[SgNode]:
    return [one for one in parts(declaration) if one.kind() == "variable_declarator"]


def _modifiers(node: SgNode) -> set[str]:
    return {one.text() for one in node.named_children() if one.kind() == "modifier"}


def _initial(node: SgNode) -> SgNode | None:
    """What follows the `=` of a declaration."""
    return parts(node)[-1] if any(one.kind() == "=" for one in node.children()) else None


def _getter(member: SgNode) -> SgNode | None:
    """The code that gives a property its value."""
    bodies = (one.field("body") for one in parts(member.field("accessors")) if field_text(one, "name") == "get")
    return child_of_kind(member, "arrow_expression_clause") or next(bodies, None)


def _target_type(creation: SgNode) -> SgNode | None:
    """`new()` makes whatever it is declared to be."""
    holder = creation.parent()
    if holder is not None and holder.kind() == "variable_declarator":
        holder = holder.parent()
    is_declared = holder is not None and holder.kind() in ("variable_declaration", "property_declaration")
    return holder.field("type") if holder is not None and is_declared else None

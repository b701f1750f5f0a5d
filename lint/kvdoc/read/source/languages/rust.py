"""Rust."""

import re
from functools import partial

from ast_grep_py import SgNode

from kvdoc.facts.code import ABSENT, BASE, DECORATOR, SELF, SPREAD, TYPE, Module
from kvdoc.read.source.escapes import unescaped
from kvdoc.read.source.languages.rust_macros import Macros
from kvdoc.read.source.lowering import Lowering, comment_above, field_text, first_part, parts

_FOR_TESTS = re.compile(r"#\[(cfg\((all\()?test\b|(\w+::)?test\b)")
_ROOTS = {"crate": "/", "self": "+", "super": "+/.."}


class Lowerer(Lowering):
    FUNCTIONS = ("function_item", "closure_expression")

    on_line_comment = on_block_comment = on_attribute_item = on_inner_attribute_item = Lowering.skip
    on_macro_definition = on_lifetime = on_function_type = Lowering.skip
    on_parenthesized_expression = on_try_expression = on_await_expression = on_else_clause = Lowering.inner
    on_type_cast_expression = on_async_block = on_unsafe_block = on_abstract_type = on_dynamic_type = Lowering.inner
    on_bounded_type = Lowering.inner
    on_reference_type = on_pointer_type = Lowering.last
    on_identifier = on_type_identifier = on_primitive_type = on_self = Lowering.variable
    on_integer_literal = on_float_literal = on_boolean_literal = Lowering.scalar
    on_binary_expression = Lowering.binary
    on_assignment_expression = on_compound_assignment_expr = Lowering.assign
    on_expression_statement = Lowering.statement
    on_return_expression = Lowering.give
    on_break_expression = on_continue_expression = Lowering.jump
    on_if_expression = Lowering.conditional
    on_while_expression = on_loop_expression = Lowering.repeat

    def lower_file(self, root: SgNode) -> Module:
        if any(child.text() == "#![cfg(test)]" for child in parts(root)[:20] if child.kind() == "inner_attribute_item"):
            self.leave_out(root)
            return self.module
        return super().lower_file(root)

    def lower_function(self, node: SgNode) -> None:
        graph = self.graph
        for parameter in parts(node.field("parameters")):
            pattern = parameter.field("pattern") or parameter
            if parameter.kind() not in ("self_parameter", "attribute_item") and pattern.kind() != "self":
                name = pattern.text() if pattern.kind() == "identifier" else ""
                value = self.parameter(
                    name, parameter, self.lower(parameter.field("type")), ABSENT, self._attributes(parameter)
                )
                if field_text(parameter, "type").startswith("&mut"):
                    graph.pointers.add(name)
                if not name:
                    self._destructure(pattern, value)
        graph.body.result_type = self.lower(node.field("return_type"))
        graph.body.doc = comment_above(node, "///", "attribute_item")
        if value := self.lower(node.field("body")):
            graph.run(value)
            graph.give(value)

    def block(self, node: SgNode) -> int:
        """Its value is that of its last expression. What only tests compile is left out."""
        value, is_for_tests = ABSENT, False
        children = parts(node)
        for child in children:
            kind = child.kind()
            if kind == "attribute_item":
                is_for_tests = is_for_tests or _FOR_TESTS.match(child.text()) is not None
            elif is_for_tests:
                is_for_tests = False
                self.leave_out(child)
                if kind == "mod_item" and child.field("body") is None:
                    self.test_modules.append(_module_path(child) or field_text(child, "name"))
            elif child is children[-1] and kind == "expression_statement" and not child.text().endswith(";"):
                value = self.inner(child)
            else:
                value = self.lower(child)
        return value if node.kind() == "block" else ABSENT

    def on_string_literal(self, node: SgNode) -> int:
        # A backslash at the end of a line also takes the next line's indentation.
        text = re.sub(r"(?<!\\)((?:\\\\)*)\\\n\s*", r"\1", node.text().lstrip("bc")[1:-1])
        return self.text(unescaped(text), node)

    on_char_literal = on_string_literal

    def on_raw_string_literal(self, node: SgNode) -> int:
        return self.text(node.text().lstrip("bcr").strip("#")[1:-1], node)

    def on_macro_invocation(self, node: SgNode) -> int:
        return Macros(self).invocation(node)

    def _attributes(self, node: SgNode) -> list[int]:
        found = []
        previous = node.prev()
        while previous is not None and previous.kind() in ("attribute_item", "line_comment"):
            if previous.kind() == "attribute_item" and (attribute := first_part(previous)):
                found.append(Macros(self).attribute(attribute))
            previous = previous.prev()
        return [attribute for attribute in reversed(found) if attribute]

    def _destructure(self, pattern: SgNode | None, value: int) -> None:
        if pattern is None:
            return
        graph, kind, inner = self.graph, pattern.kind(), parts(pattern)
        if kind in ("identifier", "shorthand_field_identifier"):
            if not pattern.text()[0].isupper():
                graph.bind(pattern.text(), value, pattern, declares=True)
        elif kind == "tuple_pattern":
            for position, part in enumerate(
                [part for part in pattern.children() if part.kind() not in ("(", ",", ")")]
            ):
                self._destructure(part, graph.part(value, position))
        elif kind == "struct_pattern":
            for field in inner[1:]:
                name = field.field("name")
                self._destructure(field.field("pattern") or name, graph.member(value, name.text() if name else ""))
        elif kind in ("tuple_struct_pattern", "mut_pattern", "reference_pattern", "ref_pattern") and inner:
            self._destructure(inner[-1], value)
        elif kind == "match_pattern":
            self._destructure(first_part(pattern), value)

    def on_let_declaration(self, node: SgNode) -> int:
        pattern, value = node.field("pattern"), self.lower(node.field("value"))
        if pattern is not None and pattern.text() == "_":
            self.graph.run(value)
        self._destructure(pattern, self.typed(value, self.lower(node.field("type"))))
        return ABSENT

    def on_let_condition(self, node: SgNode) -> int:
        value = self.lower(node.field("value"))
        self._destructure(node.field("pattern"), value)
        return self.operator("matches", [value])

    def on_let_chain(self, node: SgNode) -> int:
        return self.operator("and", [self.lower(part) for part in parts(node)])

    def on_const_item(self, node: SgNode) -> int:
        self.graph.bind(field_text(node, "name"), self.lower(node.field("value")), node, constant=True)
        return ABSENT

    on_static_item = on_const_item

    def on_type_item(self, node: SgNode) -> int:
        self.graph.bind(field_text(node, "name"), self.lower(node.field("type")), constant=True)
        return ABSENT

    def on_function_item(self, node: SgNode) -> int:
        name = field_text(node, "name")
        self.graph.bind(name, self.function(node, name, self._attributes(node)), constant=True)
        return ABSENT

    def on_closure_expression(self, node: SgNode) -> int:
        return self.function(node)

    def on_mod_item(self, node: SgNode) -> int:
        graph, name = self.graph, field_text(node, "name")
        if body := node.field("body"):
            start = len(graph.nodes)
            self.block(body)
            members = [(new.name, at) for at, new in enumerate(graph.nodes[start:], start) if new.op == "constant"]
            graph.bind(name, graph.keyed("record", "", members), constant=True)
        else:
            path = _module_path(node)
            graph.bind(name, graph.add("import", f"./{path}" if path else f"+/{name}"), constant=True)
        return ABSENT

    def on_use_declaration(self, node: SgNode) -> int:
        self._use(node.field("argument"), ABSENT)
        return ABSENT

    def _use(self, node: SgNode | None, base: int) -> None:
        graph, kind = self.graph, node.kind() if node else ""
        if node is None:
            return
        if kind == "scoped_use_list":
            self._use(node.field("list"), self._path(field_text(node, "path"), base))
        elif kind == "use_list":
            for part in parts(node):
                self._use(part, base)
        elif kind == "use_wildcard":
            if graph.body is self.module.top:
                self.module.wildcards.append(self._path(node.text()[:-3], base))
        else:
            path = field_text(node, "path") if kind == "use_as_clause" else node.text()
            value = base if path == "self" else self._path(path, base)
            graph.bind(field_text(node, "alias") or graph.nodes[value].name, value, constant=True)

    def _path(self, path: str, base: int = ABSENT, at: SgNode | None = None) -> int:
        graph = self.graph
        for name in re.sub(r"<[^<>]*>", "", path).split("::"):
            if not name:
                continue
            if base and name == "super":
                base = graph.add("import", graph.nodes[base].name + "/..")
            elif base:
                base = graph.member(base, name.strip(), at)
            elif name in _ROOTS:
                base = graph.add("import", _ROOTS[name])
            else:
                base = graph.read(SELF if name == "Self" else name)
        return base

    def on_scoped_identifier(self, node: SgNode) -> int:
        path = node.field("path")
        if path is not None and path.kind() == "generic_type":
            return self.graph.member(self.lower(path), field_text(node, "name"))
        return self._path(node.text())

    on_scoped_type_identifier = on_scoped_identifier

    def on_generic_type(self, node: SgNode) -> int:
        arguments = [self.lower(one) for one in parts(node.field("type_arguments")) if one.kind() != "lifetime"]
        return self.graph.add("generic", "", (self.lower(node.field("type") or node.field("function")), *arguments))

    on_generic_function = on_generic_type_with_turbofish = on_generic_type

    def on_array_type(self, node: SgNode) -> int:
        return self.generic("Vec", self.lower(node.field("element")))

    def on_struct_item(self, node: SgNode) -> int:
        name, pairs = field_text(node, "name"), [(DECORATOR, one) for one in self._attributes(node)]
        if node.kind() == "enum_item":
            pairs.append((BASE, self.graph.read("Enum")))
        for field in parts(node.field("body")):
            if own := field_text(field, "name"):
                doc = comment_above(field, "///", "attribute_item")
                kind = self.lower(field.field("type"))
                pairs.append((own, self.declared("field", own, field, kind, ABSENT, self._attributes(field), doc)))
        pairs += self.doc(comment_above(node, "///", "attribute_item"))
        self.graph.bind(name, self.graph.keyed("class", name, pairs, node), constant=True)
        return ABSENT

    on_enum_item = on_struct_item

    def on_impl_item(self, node: SgNode) -> int:
        graph = self.graph
        pairs = [(BASE, self.lower(trait))] if (trait := node.field("trait")) else []
        for member in parts(node.field("body")):
            name = field_text(member, "name")
            if member.kind() == "function_item":
                pairs.append((name, self.function(member, name, self._attributes(member))))
            elif member.kind() in ("const_item", "type_item"):
                value = self.lower(member.field("value") or member.field("type"))
                pairs.append((name, self.declared("field", name, member, ABSENT, value, [], "")))
        if kind := node.field("type"):
            name = re.sub(r"<.*", "", kind.text(), flags=re.S).rpartition("::")[2]
            graph.keyed("extension", name, [(TYPE, self.lower(kind)), *pairs], node)
        else:
            graph.bind(name := field_text(node, "name"), graph.keyed("class", name, pairs, node), constant=True)
        return ABSENT

    on_trait_item = on_impl_item

    def on_struct_expression(self, node: SgNode) -> int:
        name = field_text(node, "name")
        pairs = [(TYPE, self._path(name))]
        for field in parts(node.field("body")):
            if field.kind() == "field_initializer":
                pairs.append((field_text(field, "field"), self.lower(field.field("value"))))
            elif field.kind() == "base_field_initializer":
                pairs.insert(1, (SPREAD, self.inner(field)))
            elif field.kind() == "shorthand_field_initializer":
                pairs.append((field.text(), self.inner(field)))
        return self.graph.keyed("record", name.replace("::", "."), pairs, node)

    def on_array_expression(self, node: SgNode) -> int:
        return self.graph.keyed("list", "", [("", self.lower(part)) for part in parts(node)], node)

    on_tuple_expression = on_array_expression

    def on_field_expression(self, node: SgNode) -> int:
        value, name = self.lower(node.field("value")), field_text(node, "field")
        return self.graph.part(value, int(name)) if name.isdigit() else self.graph.member(value, name, node)

    def on_index_expression(self, node: SgNode) -> int:
        holder, key = parts(node)[:2]
        if key.kind() != "range_expression":
            return self.graph.add("index", "", (self.lower(holder), self.lower(key)), at=node)
        return self.sliced(self.lower(holder), key, node)

    def on_range_expression(self, node: SgNode) -> int:
        return self.graph.call(self.graph.read("range"), [("", self.lower(bound)) for bound in parts(node)], node)

    def on_reference_expression(self, node: SgNode) -> int:
        value = self.lower(node.field("value"))
        return self.graph.by_reference(value) if node.text().startswith("&mut") else value

    def on_unary_expression(self, node: SgNode) -> int:
        sign = node.text()[0]
        return self.inner(node) if sign == "*" else self.operator(sign, [self.inner(node)])

    def on_call_expression(self, node: SgNode) -> int:
        callee = self.lower(node.field("function"))
        return self.graph.call(callee, [("", self.lower(one)) for one in parts(node.field("arguments"))], node)

    def on_for_expression(self, node: SgNode) -> int:
        def round_(element: int) -> int:
            self._destructure(node.field("pattern"), element)
            return self.lower(node.field("body"))

        self.graph.loop(self.lower(node.field("value")), round_, node)
        return ABSENT

    def on_match_expression(self, node: SgNode) -> int:
        graph, subject = self.graph, self.lower(node.field("value"))

        def lower(arm: SgNode) -> int:
            self._destructure(arm.field("pattern"), subject)
            graph.run(value := self.lower(arm.field("value")))
            return value

        arms = [
            graph.arm(self.operator("matches", [subject]), partial(lower, arm)) for arm in parts(node.field("body"))
        ]
        return graph.merge(arms[:-1], arms[-1]) if arms else ABSENT


def _module_path(node: SgNode) -> str:
    """What a module's `#[path]` says."""
    previous = node.prev()
    while previous is not None and previous.kind() == "attribute_item":
        if path := re.match(r'#\[path\s*=\s*"([^"]+)"', previous.text()):
            return path[1]
        previous = previous.prev()
    return ""

"""Python."""

from collections.abc import Callable
from functools import partial
from inspect import cleandoc

from ast_grep_py import SgNode

from kvdoc.facts.code import ABSENT, BASE, CONSTRUCTOR, DECORATOR, KEYWORDS, SELF, SPREAD, SUPER, spelled
from kvdoc.read.source.languages.python_strings import unescaped
from kvdoc.read.source.lowering import Lowering, field_text, first_part, parts

# The variable that a comprehension gathers its values in.
_GATHERED = "(gathered)"


class Lowerer(Lowering):
    FUNCTIONS = ("function_definition", "lambda")

    on_comment = on_future_import_statement = on_global_statement = on_assert_statement = Lowering.skip
    on_parenthesized_expression = on_await = on_type = on_decorator = on_as_pattern_target = Lowering.inner
    on_integer = on_float = on_true = on_false = Lowering.scalar
    on_none = Lowering.null
    on_binary_operator = on_boolean_operator = Lowering.binary
    on_augmented_assignment = Lowering.assign
    on_return_statement = Lowering.give
    on_raise_statement = Lowering.throw
    on_break_statement = on_continue_statement = Lowering.jump
    on_while_statement = Lowering.repeat
    on_try_statement = Lowering.attempt

    def lower_function(self, node: SgNode) -> None:
        graph = self.graph
        for position, parameter in enumerate(parts(node.field("parameters"))):
            name = (parameter.field("name") or first_part(parameter) or parameter).text()
            if parameter.kind() in ("list_splat_pattern", "dictionary_splat_pattern"):
                name = parameter.text()
            if name.strip("*/") and (position or name not in (SELF, "cls")):
                self.parameter(
                    name, parameter, self.lower(parameter.field("type")), self.lower(parameter.field("value"))
                )
        graph.body.result_type = self.lower(node.field("return_type"))
        body = node.field("body")
        if node.kind() == "lambda":
            graph.give(self.lower(body))
        else:
            graph.body.doc = _docstring(first_part(body))
            self.lower(body)

    def on_identifier(self, node: SgNode) -> int:
        name = node.text()
        return self.graph.read(SELF if name == "cls" and name not in self.graph.names else name)

    def on_expression_statement(self, node: SgNode) -> int:
        # A string that stands alone is a comment.
        return ABSENT if node.text()[:1] in "\"'" and _docstring(node) else self.statement(node)

    def on_string(self, node: SgNode) -> int:
        start, *children = node.named_children()
        prefix = start.text().lower()
        pieces: list[int] = []
        for child in children:
            kind = child.kind()
            if kind == "interpolation":
                value = self.lower(child.field("expression"))
                if (style := child.field("format_specifier")) and "%" in style.text():
                    value = self.graph.call(
                        self.graph.member(value, "strftime"), [("", self.text(style.text()))], child
                    )
                pieces.append(value)
            elif kind == "string_content":
                text = child.text().replace("{{", "{").replace("}}", "}") if "f" in prefix else child.text()
                pieces.append(self.text(text if "r" in prefix else unescaped(text), child))
        return self.joined(pieces, node)

    def on_concatenated_string(self, node: SgNode) -> int:
        return self.joined([self.lower(part) for part in parts(node)], node)

    def on_assignment(self, node: SgNode) -> int:
        graph, left, right = self.graph, node.field("left"), node.field("right")
        value = self.typed(self.lower(right), self.lower(node.field("type")))
        if left is not None and left.kind() == "identifier":
            graph.bind(left.text(), value, node, constant=left.text().isupper())
        else:
            graph.store(self.lower(left), value, node)
        return ABSENT if graph.nodes[value].op == "call" else value

    def on_named_expression(self, node: SgNode) -> int:
        return self.graph.bind(field_text(node, "name"), self.lower(node.field("value")), node)

    def on_as_pattern(self, node: SgNode) -> int:
        value = self.inner(node)
        self.graph.store(self.lower(node.field("alias")), value, node)
        return value

    def on_delete_statement(self, node: SgNode) -> int:
        for target in parts(node):
            if target.kind() == "subscript":
                self.graph.store(self.lower(target), ABSENT, node)
        return ABSENT

    def on_import_statement(self, node: SgNode) -> int:
        for name in node.field_children("name"):
            alias = field_text(name, "alias")
            module = field_text(name, "name") if alias else name.text().partition(".")[0]
            self.graph.bind(alias or module, self.graph.add("import", _path(module)), constant=True)
        return ABSENT

    def on_import_from_statement(self, node: SgNode) -> int:
        graph = self.graph
        module = graph.add("import", _path(field_text(node, "module_name")))
        for name in node.field_children("name"):
            own = field_text(name, "name") or name.text()
            graph.bind(field_text(name, "alias") or own, graph.member(module, own), constant=True)
        if node.text().endswith("*") and graph.body is self.module.top:
            self.module.wildcards.append(module)
        return ABSENT

    def on_attribute(self, node: SgNode) -> int:
        return self.graph.member(self.lower(node.field("object")), field_text(node, "attribute"), node)

    def on_member_type(self, node: SgNode) -> int:
        return self.graph.member(self.inner(node), parts(node)[-1].text())

    def on_subscript(self, node: SgNode) -> int:
        graph, value, keys = self.graph, self.lower(node.field("value")), node.field_children("subscript")
        if len(keys) == 1 and keys[0].kind() == "slice":
            bounds, at = [ABSENT, ABSENT, ABSENT], 0
            for child in keys[0].children():
                if child.kind() == ":":
                    at += 1
                elif "comment" not in child.kind():
                    bounds[at] = self.lower(child)
            return graph.add("slice", "", (value, *bounds[:2]), at=node)
        return graph.add("index" if len(keys) == 1 else "generic", "", (value, *[self.lower(k) for k in keys]), at=node)

    def on_generic_type(self, node: SgNode) -> int:
        base, arguments = parts(node)[:2]
        return self.graph.add("generic", "", [self.lower(part) for part in [base, *parts(arguments)]])

    def on_union_type(self, node: SgNode) -> int:
        return self.operator("|", [self.lower(part) for part in parts(node)])

    def on_call(self, node: SgNode) -> int:
        graph, given = self.graph, node.field("arguments")
        if field_text(node, "function") == SUPER:
            return graph.read(SUPER)
        callee = self.lower(node.field("function"))
        is_generator = given is not None and given.kind() == "generator_expression"
        call = graph.call(callee, [("", self.lower(given))] if is_generator else self._items(given), node)
        if graph.nodes[callee].name == CONSTRUCTOR and spelled(graph.nodes, callee).startswith(SUPER):
            graph.run_base_constructor(call)
            return ABSENT
        return call

    def _items(self, node: SgNode | None) -> list[tuple[str, int]]:
        items = []
        for item in parts(node):
            kind = item.kind()
            if kind == "keyword_argument":
                items.append((field_text(item, "name"), self.lower(item.field("value"))))
            elif kind in ("list_splat", "list_splat_pattern", "dictionary_splat"):
                items.append((KEYWORDS if kind == "dictionary_splat" else SPREAD, self.inner(item)))
            else:
                items.append(("", self.lower(item)))
        return items

    def on_list(self, node: SgNode) -> int:
        return self.graph.keyed("list", "set" if node.kind() == "set" else "", self._items(node), node)

    on_tuple = on_set = on_expression_list = on_pattern_list = on_tuple_pattern = on_list_pattern = on_list

    def on_dictionary(self, node: SgNode) -> int:
        graph = self.graph
        pairs = [
            graph.entry(self.lower(item.field("key")), self.lower(item.field("value")))
            if item.kind() == "pair"
            else (SPREAD, self.inner(item))
            for item in parts(node)
        ]
        return graph.keyed("record", "", pairs, node)

    def on_list_comprehension(self, node: SgNode) -> int:
        graph, kind, body = self.graph, node.kind(), node.field("body")
        gathered = f"{_GATHERED}{len(graph.nodes)}"

        def gather() -> int:
            if body is not None and body.kind() == "pair":
                place = graph.add("index", "", (graph.read(gathered), self.lower(body.field("key"))))
                graph.store(place, self.lower(body.field("value")))
            else:
                graph.run(graph.call(graph.member(graph.read(gathered), "append"), [("", self.lower(body))]))
            return ABSENT

        empty = graph.add("record" if "dictionary" in kind else "list", "set" if "set" in kind else "", at=node)
        graph.bind(gathered, empty, declares=True)
        self._clauses(parts(node)[1:], gather)
        return graph.read(gathered)

    on_generator_expression = on_set_comprehension = on_dictionary_comprehension = on_list_comprehension

    def _clauses(self, clauses: list[SgNode], gather: Callable[[], int]) -> int:
        if not clauses:
            return gather()
        rest = partial(self._clauses, clauses[1:], gather)
        if clauses[0].kind() == "if_clause":
            return self.graph.either(self.inner(clauses[0]), rest, None)
        return self._for(clauses[0], rest)

    def on_for_statement(self, node: SgNode) -> int:
        return self._for(node, self.later(node.field("body")))

    def _for(self, node: SgNode, body: Callable[[], int]) -> int:
        graph = self.graph

        def round_(element: int) -> int:
            left = node.field("left")
            if left is not None and left.kind() == "identifier":
                graph.bind(left.text(), element, declares=True)
            else:
                graph.store(self.lower(left), element)
            return body()

        graph.loop(self.lower(node.field("right")), round_, node)
        return ABSENT

    def on_if_statement(self, node: SgNode) -> int:
        return self._branches([node, *node.field_children("alternative")])

    def _branches(self, clauses: list[SgNode]) -> int:
        clause = clauses[0]
        if clause.kind() == "else_clause":
            return self.lower(clause.field("body"))
        condition = self.lower(clause.field("condition"))
        otherwise = partial(self._branches, clauses[1:]) if clauses[1:] else None
        return self.graph.either(condition, self.later(clause.field("consequence")), otherwise)

    def on_conditional_expression(self, node: SgNode) -> int:
        then, condition, otherwise = parts(node)[:3]
        return self.graph.add("choice", "", (self.lower(condition), self.lower(then), self.lower(otherwise)))

    def on_match_statement(self, node: SgNode) -> int:
        graph = self.graph
        self.lower(node.field("subject"))
        return graph.merge(
            [graph.arm(ABSENT, self.later(case.field("consequence"))) for case in parts(node.field("body"))], None
        )

    def on_comparison_operator(self, node: SgNode) -> int:
        return self.operator(field_text(node, "operators"), [self.lower(part) for part in parts(node)])

    def on_not_operator(self, node: SgNode) -> int:
        return self.operator("not", [self.inner(node)])

    def on_unary_operator(self, node: SgNode) -> int:
        return self.operator(field_text(node, "operator"), [self.inner(node)])

    def on_lambda(self, node: SgNode) -> int:
        return self.function(node)

    def on_decorated_definition(self, node: SgNode) -> int:
        name, value = self._definition(node)
        return self.graph.bind(name, value, constant=True)

    on_function_definition = on_class_definition = on_decorated_definition

    def _definition(self, node: SgNode) -> tuple[str, int]:
        decorators = []
        if definition := node.field("definition"):
            decorators = [self._decorator(part) for part in parts(node) if part.kind() == "decorator"]
            node = definition
        name = field_text(node, "name")
        if node.kind() == "function_definition":
            return name, self.function(node, name, decorators)
        bases = [(BASE, value) for key, value in self._items(node.field("superclasses")) if not key]
        pairs = [
            *bases,
            *[(DECORATOR, one) for one in decorators],
            *self.doc(_docstring(first_part(node.field("body")))),
        ]
        self._members(parts(node.field("body")), pairs)
        return name, self.graph.keyed("class", name, pairs, node)

    def _decorator(self, node: SgNode) -> int:
        value = self.inner(node)
        return value if self.graph.nodes[value].op == "call" else self.graph.call(value, (), node)

    def _members(self, statements: list[SgNode], pairs: list[tuple[str, int]]) -> None:
        fields: list[tuple[str, int]] = []
        for statement, following in zip(statements, [*statements[1:], None], strict=False):
            inner = first_part(statement) if statement.kind() == "expression_statement" else statement
            if inner is None:
                continue
            if inner.kind().endswith("_definition"):
                pairs.append(self._definition(inner))
            elif inner.kind() == "assignment":
                name, default = field_text(inner, "left"), self._default(inner, fields)
                kind = self.lower(inner.field("type"))
                pairs.append((name, self.declared("field", name, inner, kind, default, [], _docstring(following))))
                fields.append((name, default))

    def _default(self, assignment: SgNode, fields: list[tuple[str, int]]) -> int:
        """A field's value may use the fields above it. A method may not."""
        right = assignment.field("right")
        if right is None:
            return ABSENT

        def lower() -> int:
            for name, value in fields[-20:]:
                if value and name in right.text():
                    self.graph.bind(name, value, declares=True)
            return self.lower(right)

        return self.graph.arm(ABSENT, lower).value


def _docstring(statement: SgNode | None) -> str:
    string = (
        first_part(statement) if statement is not None and statement.kind() == "expression_statement" else statement
    )
    if string is None or string.kind() != "string":
        return ""
    start, *children = string.named_children()
    text = "".join([child.text() for child in children[:-1]])
    return cleandoc(text if "r" in start.text().lower() else unescaped(text))


def _path(module: str) -> str:
    """`..a.b` is `../a/b`."""
    name = module.lstrip(".")
    ups = len(module) - len(name)
    return ("./" + "../" * (ups - 1) if ups else "") + name.replace(".", "/")

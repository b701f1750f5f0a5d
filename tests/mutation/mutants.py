"""mutmut's mutants of a file, each of which can be put into the running process."""

import ast
import inspect
import sys
from functools import cache
from hashlib import sha1
from importlib import import_module
from typing import NamedTuple

from mutmut.mutation.file_mutation import create_mutations


class Mutant(NamedTuple):
    key: str
    path: str
    # The function's name, after that of its class if it has one.
    names: tuple
    lines: range
    function_lines: range
    # The function's source, as it is and with the fault.
    before: str
    after: str

    def apply(self, patch):
        function, faulty = self._functions()
        for part in ("__code__", "__defaults__", "__kwdefaults__"):
            patch.setattr(function, part, getattr(faulty, part))

    @cache  # noqa: B019
    def _functions(self):
        function = module = import_module(module_name(self.path))
        for name in self.names:
            function = getattr(function, name)
        # `super()` compiles only inside a class.
        source = f"class {self.names[0]}:\n{self.after}" if self.names[1:] else self.after
        made = {}
        exec(compile(source, self.path, "exec"), vars(module), made)
        faulty = vars(made[self.names[0]])[self.names[1]] if self.names[1:] else made[self.names[0]]
        return inspect.unwrap(function), inspect.unwrap(faulty)

    def __str__(self):
        start = _shared(self.before, self.after)
        end = _shared(self.before[start:][::-1], self.after[start:][::-1])
        old, new = (" ".join(text[start : len(text) - end].split()) for text in (self.before, self.after))
        return f"{self.path}:{self.lines[0]}: [-{old}-]{{+{new}+}}"


def module_name(path):
    return path.removeprefix("lint/").removesuffix(".py").replace("/", ".")


def mutants_of(path):
    with open(path, encoding="utf-8") as stream:
        code = stream.read()
    rows = code.splitlines(keepends=True)
    functions = dict(_functions(ast.parse(code).body, ()))
    module, mutations, _, _ = create_mutations(path, code)
    for mutation in mutations:
        span = mutation.source_span
        lines = next((lines for lines in functions if span.start_line in lines), None)
        if lines is None:
            continue
        head = "".join(rows[lines.start - 1 : span.start_line - 1]) + rows[span.start_line - 1][: span.start_column]
        tail = rows[span.end_line - 1][span.end_column :] + "".join(rows[span.end_line : lines.stop - 1])
        before = "".join(rows[lines.start - 1 : lines.stop - 1])
        after = head + _bare(module, mutation) + tail
        try:
            ast.parse(f"if True:\n{after}" if after[0] == " " else after)
        except SyntaxError:
            print(f"{path}:{span.start_line}: a mutant does not compile, and is left out", file=sys.stderr)
            continue
        key = sha1(f"{path}{before}{after}".encode()).hexdigest()
        yield Mutant(key, path, functions[lines], range(span.start_line, span.end_line + 1), lines, before, after)


def _bare(module, mutation):
    """A node's place leaves out its brackets, so the source still has them."""
    node = mutation.mutated_node
    if getattr(mutation.original_node, "lpar", None) and hasattr(node, "lpar"):
        node = node.with_changes(lpar=[], rpar=[]) if type(node).__name__ != "GeneratorExp" else node
    return module.code_for_node(node)


def _functions(statements, names):
    for node in statements:
        if isinstance(node, ast.ClassDef) and not names:
            yield from _functions(node.body, (node.name,))
        elif isinstance(node, ast.FunctionDef):
            yield range(node.lineno, node.end_lineno + 1), (*names, node.name)


def _shared(first, second):
    return next(
        (at for at, (a, b) in enumerate(zip(first, second, strict=False)) if a != b), min(len(first), len(second))
    )

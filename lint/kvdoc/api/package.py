"""The facts that a rule may read. Each is read when it is first asked for, and once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from kvdoc.base import paths
from kvdoc.base.model import Edit, Evidence, Fix, Ignore, Known, Span, Status
from kvdoc.base.settings import Settings
from kvdoc.facts.readme import Readme
from kvdoc.facts.source import HOLE, Data, Hit, Source, Strings, Text
from kvdoc.read.store import Store
from kvdoc.walker import files
from kvdoc.walker.layout import Layout

KIND_ORDER = ("tool", "prompt", "message", "adapter", "history", "config")


class Package:
    def __init__(self, layout: Layout, project: "Project") -> None:
        self.layout = layout
        self.path = layout.path
        self.settings = project.settings
        self._facts = project.facts
        self._project = project
        self._constants: dict[str, defaultdict[str, list[Text]]] = {}
        # Whether a rule looked past this package, so that its verdict depends on other files too.
        self.consulted_project = False
        # The engine fills these in for the rules that run last.
        self.idle_ignores: list[tuple[str, Ignore]] = []
        self.fixed_entries: list[tuple[Span, Known]] = []

    @property
    def name(self) -> str:
        """How a message refers to it."""
        return "the root package" if self.path == "." else self.path

    @property
    def is_strict(self) -> bool:
        """Whether it owes the section whatever its source holds."""
        return self.settings.strict and not self.layout.implied

    @property
    def project(self) -> "Project":
        self.consulted_project = True
        return self._project

    @cached_property
    def readme(self) -> Readme:
        return self._facts.readme(self.layout.readme) if self.layout.readme else Readme()

    @cached_property
    def translations(self) -> dict[str, Readme]:
        return {path: self._facts.readme(path) for path in self.layout.translations}

    @cached_property
    def sources(self) -> dict[str, Source]:
        sources = {path: self._facts.source(path) for path in self.layout.code()}
        tests = tuple(
            prefix
            for path, source in sources.items()
            for module in source.test_modules
            for prefix in files.rust_module_paths(path, module)
        )
        for path in sources:
            if path.startswith(tests):
                sources[path] = Source("is a module under `#[cfg(test)]`")
        return sources

    @property
    def is_listed(self) -> bool:
        has_unread_source = any(source.fault for source in self.sources.values())
        return not self.layout.implied or bool(self.evidence) or has_unread_source

    @cached_property
    def data(self) -> dict[str, Data]:
        return {path: self._facts.data(path) for path in self.layout.data_files()}

    @cached_property
    def strings(self) -> dict[str, Strings]:
        return {path: self._facts.strings(path) for path in self.layout.text_files()}

    def at(self, line: int) -> Span:
        """A line of the README."""
        return Span(self.layout.readme or self.layout.manifest, line)

    @cached_property
    def lines(self) -> list[str]:
        """The README's lines, for a rule that writes a fix."""
        text = self._facts.text(self.layout.readme) if self.layout.readme else ""
        return text.removesuffix("\n").split("\n") if text else []

    def fix(self, edits: Iterable[Edit]) -> Fix:
        """A change to the README, which need not exist yet."""
        return Fix(self.layout.readme or paths.child(self.path, "README.md"), tuple(edits))

    def hits(self, kind: str) -> Iterator[tuple[str, Hit]]:
        return ((path, hit) for path, source in self.sources.items() for hit in source.hits if hit.kind == kind)

    def resolve(self, path: str, text: Text) -> tuple[str, Text]:
        """The value of a constant that a signal matched by name, from this file or another of the package."""
        if text.value != HOLE or not text.name:
            return path, text
        for candidate in [path, *self.sources] if text.name.isupper() else [path]:
            if candidate not in self._constants:
                self._constants[candidate] = defaultdict(list)
                for other in self._facts.strings(candidate).texts:
                    self._constants[candidate][other.name].append(other)
            if len(found := self._constants[candidate][text.name]) == 1:
                return candidate, found[0]
        return path, text

    def registered(self, kind: str) -> set[str]:
        """The names of the tools or variables that the source registers."""
        names = (self.resolve(path, hit.name)[1].value for path, hit in self.hits(kind) if hit.name)
        return {name for name in names if HOLE not in name}

    @cached_property
    def evidence(self) -> tuple[Evidence, ...]:
        """Why the package is model-visible, the most telling first."""
        found = [
            Evidence(Span(path, hit.line, hit.column), hit.signal, hit.kind, hit.sure)
            for path, source in self.sources.items()
            for hit in source.hits
            if hit.kind in KIND_ORDER
        ]
        # Several signals may match one line; the surest speaks for it.
        found = list({(e.span.path, e.span.line, e.kind): e for e in sorted(found, key=lambda e: e.sure)}.values())
        if pattern := paths.first_match(self.settings.model_visible, self.path):
            found.append(Evidence(self.settings.model_visible[pattern].span, "config", "config", sure=False))
        return tuple(sorted(found, key=lambda e: (not e.sure, KIND_ORDER.index(e.kind), e.span)))

    @cached_property
    def exemption(self) -> str | None:
        """The key of `exempt` that covers this package."""
        return paths.first_match(self.settings.exempt, self.path) if self.path else None

    @cached_property
    def status(self) -> Status:
        if self.exemption:
            return "exempt"
        if not self.readme.begun:
            return "missing" if self.is_strict or self.evidence else "not-required"
        if not self.readme.complete:
            return "incomplete"
        return "short-form" if self.readme.short_form else "documented"

    def ignores(self) -> Iterator[tuple[str, Ignore]]:
        """The ignore comments in its own files. Those in the config are the settings' to give."""
        holders: dict[str, Readme | Source | Data] = {**self.translations, **self.sources, **self.data}
        if self.layout.readme:
            holders[self.layout.readme] = self.readme
        holders.pop(self.settings.path, None)
        return ((path, ignore) for path, facts in holders.items() for ignore in facts.ignores)


class Project:
    """What lies beyond one package."""

    def __init__(
        self, layouts: dict[str, Layout], settings: Settings, facts: Store, rule_names: Iterable[str], sparse: set[str]
    ) -> None:
        # The folders that a sparse checkout lacks files of.
        self.sparse = sparse
        self.layouts = layouts
        self.settings = settings
        self.facts = facts
        self.rule_names = list(rule_names)

    def package(self, path: str) -> Package:
        return Package(self.layouts[path], self)

    def packages(self) -> Iterator[Package]:
        return map(self.package, self.layouts)

    @cached_property
    def tools(self) -> set[str]:
        return set(self.settings.tools).union(*(package.registered("tool") for package in self.packages()))

    @cached_property
    def variables(self) -> set[str]:
        return set(self.settings.prompt_variables).union(*(p.registered("variable") for p in self.packages()))

    @cached_property
    def catalog(self) -> Readme | None:
        path = self.settings.tool_catalog
        return self.facts.readme(path) if path and self.facts.exists(path) else None

    def imported_by(self, package: Package) -> list[Package]:
        """The packages of this project that a package's shipped source imports."""
        found = set()
        for path, strings in package.strings.items():
            for name in strings.imports:
                relative = name.startswith(".")
                name = paths.resolve(paths.parent(path), name) if relative else name
                known = self.layouts if relative else self._by_import_name
                if holder := paths.nearest(name, known):
                    found.add(holder if relative else self._by_import_name[holder])
        imported = [self.package(path) for path in sorted(found - {package.path})]
        self.facts.prepare(("strings", path) for other in imported for path in other.layout.text_files())
        return imported

    @cached_property
    def _by_import_name(self) -> dict[str, str]:
        names = {}
        for path, layout in self.layouts.items():
            # A Python package is imported by its folder's name, which need not be the manifest's.
            for file in layout.files:
                if file.endswith("/__init__.py") and "/" not in (
                    inner := layout.inner(file)[:-12].removeprefix("src/")
                ):
                    names[inner] = path
            names[self.facts.import_name(layout.manifest)] = path
        return names

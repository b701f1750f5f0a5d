"""The facts about other packages that a rule may read."""

from collections.abc import Iterator
from functools import cached_property

from kvdoc.api.package import Package, Registered
from kvdoc.api.rule import Rule
from kvdoc.base.settings import Settings
from kvdoc.facts.readme import Readme
from kvdoc.link.results import Results


class Project:
    """What lies beyond one package."""

    def __init__(self, results: Results, settings: Settings, rules: dict[str, Rule], sparse: set[str]) -> None:
        self.results = results
        self.layouts = results.program.layouts
        self.store = results.program.store
        self.settings = settings
        self.rule_names = list(rules)
        self.flow_rules = {name for name, rule in rules.items() if rule.reads_flows}
        # The folders that a sparse checkout lacks files of.
        self.sparse = sparse
        # Those of the packages whose stored outcomes hold, which need not be linked again.
        self.known_names: dict[str, Registered] = {}

    def package(self, path: str) -> Package:
        return Package(self.layouts[path], self)

    def packages(self) -> Iterator[Package]:
        return map(self.package, self.layouts)

    @cached_property
    def tools(self) -> set[str]:
        return set(self.settings.tools).union(*(names.tools for names in self._names))

    @cached_property
    def variables(self) -> set[str]:
        return set(self.settings.prompt_variables).union(*(names.variables for names in self._names))

    @cached_property
    def loaded(self) -> set[str]:
        """The files that are no package's source, but that some package's tools or variables may come from."""
        read = {path for names in self._names for path in names.sources}
        return read.difference(*(layout.files for layout in self.layouts.values()))

    @cached_property
    def _names(self) -> list[Registered]:
        return [self.known_names.get(path) or self.package(path).names for path in self.layouts]

    @cached_property
    def catalog(self) -> Readme | None:
        path = self.settings.tool_catalog
        return self.store.readme(path) if path and path in self.store.tree.ids else None

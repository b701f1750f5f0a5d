"""The facts that a rule may read. Each is read when it is first asked for, and once."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import Struct

from kvdoc.base import paths
from kvdoc.base.model import Edit, Evidence, Fix, Ignore, Known, Span, Status
from kvdoc.base.settings import Listing, listing_for
from kvdoc.facts.items import HOLE, Item, ItemKind, unnamed
from kvdoc.facts.languages import language_of
from kvdoc.facts.linked import Flow, Linked
from kvdoc.facts.readme import Readme
from kvdoc.facts.source import Data, Source
from kvdoc.link.inventory import KIND_ORDER, inventory
from kvdoc.link.program import Answers
from kvdoc.walker import files
from kvdoc.walker.layout import Layout

if TYPE_CHECKING:
    from kvdoc.api.project import Project
    from kvdoc.api.quotes import Quotes


class Registered(Struct, array_like=True, gc=False):
    """What a package registers, and others may refer to."""

    tools: list[str]
    variables: list[str]
    # The files outside its own that these were drawn from.
    sources: list[str]


class Package:
    def __init__(self, layout: Layout, project: "Project") -> None:
        self.layout = layout
        self.path = layout.path
        self.settings = project.settings
        self.flow_rules = project.flow_rules
        self._store = project.store
        self._project = project
        # What its verdict depends on besides its own files: these answers, and all source if a rule asked the project.
        self.answers: Answers = {}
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
    def is_partial(self) -> bool:
        """Whether a sparse checkout lacks some of its files."""
        return self.path in self._project.sparse

    @property
    def is_listed(self) -> bool:
        return not self.layout.implied or bool(self.evidence) or any(self.faults())

    @property
    def project(self) -> "Project":
        self.consulted_project = True
        return self._project

    @cached_property
    def readme(self) -> Readme:
        return self._store.readme(self.layout.readme) if self.layout.readme else Readme()

    @cached_property
    def translations(self) -> dict[str, Readme]:
        return {path: self._store.readme(path) for path in self.layout.translations}

    @cached_property
    def sources(self) -> dict[str, Source]:
        sources = {path: self._store.source(path) for path in self.layout.code}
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

    @cached_property
    def linked(self) -> dict[str, Linked]:
        """For each file that a signal matches in."""
        found = {}
        for path, source in self.sources.items():
            if source.has_matches:
                found[path], answers = self._project.results.of(path)
                self.answers |= answers
        return found

    @cached_property
    def data(self) -> dict[str, Data]:
        return self._store.data(self.layout.data)

    @cached_property
    def quotes(self) -> "Quotes":
        from kvdoc.api.quotes import Quotes

        return Quotes(self, self._project.results)

    def may_name_tool(self, word: str) -> bool:
        """Whether a tool whose name is made at run time could have this one, or its source has it as a string."""
        for name in (unnamed(item.name) for item in self.items_of("tool")):
            if name.strip(HOLE) and word.endswith(f"_{name}"):
                return True
            if HOLE in name and name != HOLE and re.fullmatch(".+".join(map(re.escape, name.split(HOLE))), word):
                return True
        paths_with_word = self._project.results.program.ask(("mentions", self.path, re.split(r"\W", word)[0]))
        texts = (self._store.text(path) for path in paths_with_word.splitlines())
        return any(f'"{word}"' in text or f"'{word}'" in text for text in texts)

    @cached_property
    def flows(self) -> list[Flow]:
        """One for each origin, by its shortest path."""
        found = [flow for linked in self.linked.values() for flow in linked.flows if all(map(self._ships, flow.path))]
        found.sort(key=lambda flow: (flow.daily, len(flow.path)), reverse=True)
        return list({(flow.hazard, flow.path[0].path, flow.path[0].line): flow for flow in found}.values())

    @cached_property
    def items(self) -> tuple[Item, ...]:
        """All that it shows the model."""
        return inventory(
            [draft for linked in self.linked.values() for draft in linked.drafts if self._ships(draft.item.span)],
            self.evidence,
        )

    @cached_property
    def evidence(self) -> tuple[Evidence, ...]:
        """Why the package is model-visible, the most telling first."""
        found = [one for linked in self.linked.values() for one in linked.evidence if self._ships(one.span)]
        # Several signals may match one line; the most telling speaks for it.
        found = list({(e.span.path, e.span.line, e.kind): e for e in sorted(found, key=_weight, reverse=True)}.values())
        if listing := listing_for(self.path, self.settings.model_visible):
            found.append(Evidence(listing.span, "config", "config", sure=False))
        return tuple(sorted(found, key=_weight))

    def _ships(self, span: Span) -> bool:
        """A helper's caller may turn out to be a test."""
        return span.path not in self.sources or not self.sources[span.path].skipped

    def items_of(self, kind: ItemKind) -> list[Item]:
        return [item for item in self.items if item.kind == kind]

    def flow_into(self, kind: ItemKind) -> Flow | None:
        """A value that keeps its tools, or its prompts, from staying the same."""
        flows = (flow for flow in self.flows if flow.hazard in ("volatile", "unordered"))
        return next((flow for flow in flows if flow.reaches_tools == (kind == "tool")), None)

    @property
    def tool_names(self) -> set[str]:
        return {item.name for item in self.items if item.kind == "tool" and HOLE not in item.name}

    @property
    def names(self) -> Registered:
        variables = [name for linked in self.linked.values() for name in linked.variables]
        read = {subject for topic, subject, _ in self.answers if topic == "content"}
        return Registered(sorted(self.tool_names), variables, sorted(read.difference(self.layout.files)))

    def faults(self) -> Iterator[tuple[Span, str]]:
        """Each place where its source could not be read, and why."""
        for facts in (self.sources, self.linked, self.data):
            yield from ((Span(path, one.fault_line), one.fault) for path, one in facts.items() if one.fault)

    def unfollowed(self) -> Iterator[Span]:
        """Requests whose values were not all followed to where they come from."""
        return (span for linked in self.linked.values() for span in linked.unfollowed)

    def skipped(self) -> Iterator[tuple[str, str]]:
        """The source files that are no evidence, and why."""
        for path in self.layout.files:
            if path in self.sources and self.sources[path].skipped:
                yield path, self.sources[path].skipped
            elif language_of(path) and path not in self.sources:
                yield path, f"is {self.layout.why_unshipped(path)}"

    def at(self, line: int) -> Span:
        """A line of the README."""
        return Span(self.layout.readme or self.layout.manifest, line)

    @cached_property
    def lines(self) -> list[str]:
        """The README's lines, for a rule that writes a fix."""
        text = self._store.text(self.layout.readme) if self.layout.readme else ""
        return text.removesuffix("\n").split("\n") if text else []

    def fix(self, edits: Iterable[Edit]) -> Fix:
        """A change to the README, which need not exist yet."""
        return Fix(self.layout.readme or paths.child(self.path, "README.md"), tuple(edits))

    @cached_property
    def exemption(self) -> Listing | None:
        return self.settings.exemption_of(self.path) if self.path else None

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

    def ignores_in(self, path: str) -> list[Ignore]:
        """Those of a source file of another package, which one of this package's findings shows."""
        return self._store.source(path).ignores if language_of(path) else []


def _weight(evidence: Evidence) -> tuple[object, ...]:
    return not evidence.sure, not evidence.has_item, KIND_ORDER.index(evidence.kind), evidence.span

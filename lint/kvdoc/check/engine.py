"""Runs the rules over the packages. It knows no rule by name."""

from collections.abc import Iterator
from functools import cached_property

from msgspec import msgpack
from msgspec.structs import replace

from kvdoc.api.package import Package
from kvdoc.api.project import Project
from kvdoc.api.rule import Rule, Ruleset
from kvdoc.base import log, paths
from kvdoc.base.cache import Cache, digest
from kvdoc.base.log import stage
from kvdoc.base.model import Finding, Ignore, Outcome
from kvdoc.base.settings import BASELINE_NAME, Settings
from kvdoc.check.outcomes import Outcomes
from kvdoc.facts.items import Item
from kvdoc.link.program import Program
from kvdoc.link.results import Results
from kvdoc.read.store import Store
from kvdoc.walker.discovery import discover
from kvdoc.walker.layout import Layout
from kvdoc.walker.root import Place
from kvdoc.walker.tree import Tree

MAX_EVIDENCE = 20


class Analysis:
    """One tree under one config."""

    def __init__(
        self, tree: Tree, place: Place, settings: Settings, ruleset: Ruleset, cache: Cache, *, past: bool = False
    ) -> None:
        """A `past` state of the repository reuses the stored verdicts, but does not replace them."""
        self.tree = tree
        self.place = place
        self.settings = settings
        self.ruleset = ruleset
        self.cache = cache
        self._is_past = past
        self.found = discover(tree, settings, place.folders, cache)
        self._rules = [rule for rule in ruleset.rules.values() if rule.name in settings.severities]
        self.store = Store(tree, settings, cache, ruleset.folder)
        self.program = Program(self.store, self.found.layouts)
        results = Results(self.program, flows=any(rule.reads_flows for rule in self._rules))
        self.project = Project(results, settings, ruleset.rules, self.found.sparse)

    def again(self) -> "Analysis":
        """The same analysis, after the tree has changed."""
        return Analysis(self.tree, self.place, self.settings, self.ruleset, self.cache)

    def owner(self, path: str) -> str | None:
        """The package that a file or folder belongs to."""
        return paths.nearest(path, self.found.layouts)

    @cached_property
    def selected(self) -> dict[str, Layout]:
        """The packages that the command line names."""
        layouts = self.found.layouts
        if self.place.is_whole:
            return layouts
        chosen = {self.owner(file) for file in self.place.files if not self.is_excluded(file)}
        for folder in self.place.folders:
            chosen.update(path for path in layouts if paths.is_within(path, folder))
            # A folder inside a package stands for it, unless it has packages of its own.
            if not any(paths.is_within(path, folder) for path in layouts) and not self.is_excluded(folder):
                chosen.add(self.owner(folder))
        return {path: layout for path, layout in layouts.items() if path in chosen}

    def is_excluded(self, path: str) -> bool:
        return self.found.excludes(path) or self.found.excludes(path + "/package.json")

    def is_named(self, path: str) -> bool:
        """Whether the command line covers a file that is in no package."""
        return path in self.place.files or any(paths.is_within(path, folder) for folder in self.place.folders)

    def inputs(self) -> Iterator[str]:
        """The files on disk that a run reads. Other text files are left out, since a report may be one of them."""
        files = [self.settings.path, BASELINE_NAME, "README.md", self.settings.tool_catalog, *self.found.indexes]
        for layout in [self.found.outside, *self.found.layouts.values()]:
            files += [layout.manifest, layout.readme, *layout.translations, *layout.code, *layout.data]
        return (self.tree.on_disk(path) for path in files if path)

    @cached_property
    def outcomes(self) -> list[Outcome]:
        return [outcome for path in self.selected if (outcome := self._judged[path]).is_listed]

    @cached_property
    def findings(self) -> list[Finding]:
        found = [finding for outcome in self.outcomes for finding in outcome.findings]
        # Several packages may be reached from one line of a helper that they share.
        borrowed = [one for one in found if one.related and self.owner(one.span.path) not in (one.package, None)]
        found = _without_repeats(found, borrowed)
        found += [finding for finding in self._judged[""].findings if self.is_named(finding.span.path)]
        return sorted(found, key=lambda finding: (finding.span, finding.rule, finding.subject))

    @cached_property
    def indexes(self) -> dict[str, bool]:
        """Whether each folder README has a filled KV Cache effect field."""
        listed = {outcome.readme for outcome in self.outcomes}
        named = [path for path in self.found.indexes if self.is_named(path) and path not in listed]

        def read() -> list[bool]:
            self.store.prepare_readmes(named)
            return [self.store.readme(path).has_cache_field for path in named]

        key = "indexes:" + digest(self.settings.aliases, self.tree.digest(named))
        return dict(zip(named, self.cache.remember(key, list, read), strict=True))

    def items(self, path: str) -> tuple[Item, ...]:
        """What a selected package shows the model. It is kept apart from the outcome, which every run decodes."""
        key = self._judged[path].items_key
        return self.cache.remember(key, tuple[Item, ...], lambda: self.project.package(path).items) if key else ()

    def stored_outcomes(self) -> set[str]:
        """The selected packages whose stored outcome holds, so that nothing they are made of has changed."""
        stored = Outcomes(self.program, self.settings, self.found.sparse)
        return {path for path, layout in self.selected.items() if stored.holds(layout)}

    def prepare(self, layouts: list[Layout]) -> None:
        """Reads and links, on every core, what these packages will be asked for."""
        with stage("reading READMEs"):
            readmes = [path for layout in layouts for path in (layout.readme, *layout.translations) if path]
            # A first run will want the folders' READMEs too, and workers take time to start.
            is_first = self.place.is_whole and not self.cache.has_history
            self.store.prepare_readmes([*readmes, *self.found.indexes] if is_first else readmes)
        with stage("reading and linking source"):
            self.project.results.prepare([path for layout in layouts for path in layout.code])

    @cached_property
    def _judged(self) -> dict[str, Outcome]:
        """Judges only the packages whose inputs differ from those of a stored outcome."""
        layouts = [self.found.outside, *self.selected.values()]
        stored = Outcomes(self.program, self.settings, self.found.sparse, past=self._is_past)
        stale = [layout for layout in layouts if not stored.holds(layout)]
        log.note(f"{len(stale)} of {len(layouts)} verdicts are not in the cache")
        if stale:
            outdated = {layout.path for layout in stale}
            self.project.known_names = {path: stored.names(path) for path in self.selected if path not in outdated}
            self.prepare(stale)
            with stage("running rules"):
                for layout in stale:
                    package = Package(layout, self.project)
                    stored.put(package, self.judge(package))
            stored.save()
        return {layout.path: stored.outcome(layout) for layout in layouts}

    def judge(self, package: Package) -> Outcome:
        if log.listeners:
            for path, why in package.skipped():
                log.note(f"skipped {path}: it {why}")
        comments = [*package.ignores(), *self._config_ignores(package)]
        ignores = {(path, ignore.rule, ignore.line): ignore for path, ignore in comments}
        used: set[tuple[str, str, int]] = set()
        findings = []
        for rule in self._rules:
            if rule.last:
                package.idle_ignores = [(key[0], ignore) for key, ignore in ignores.items() if key not in used]
            if not rule.applies_to(package):
                continue
            for finding in self.run(rule, package):
                places = list(_comment_places(finding))
                silencers = [key for key in places if key in ignores or self._is_ignored_elsewhere(package, *key)]
                used.update(silencers)
                if not silencers:
                    findings.append(finding)
        return Outcome(
            package.path,
            package.status,
            package.layout.readme,
            package.readme.has_cache_field,
            bool(package.readme.fault),
            package.evidence[:MAX_EVIDENCE],
            tuple(findings),
            package.is_listed,
            self._keep(package.items),
        )

    def _is_ignored_elsewhere(self, package: Package, path: str, rule: str, line: int) -> bool:
        others = package.ignores_in(path) if self.owner(path) != package.path else []
        return any((ignore.rule, ignore.line) == (rule, line) for ignore in others)

    def _keep(self, items: tuple[Item, ...]) -> str:
        if not items:
            return ""
        data = msgpack.encode(items)
        self.cache.put(key := "items:" + digest(data), data)
        return key

    def _config_ignores(self, package: Package) -> Iterator[tuple[str, Ignore]]:
        """A comment on an exemption, for a rule about packages, belongs to the exempt package."""
        settings = self.settings
        for ignore in settings.ignores:
            rule = self.ruleset.rules.get(ignore.rule)
            listings = [listing for listing in settings.exempt.values() if listing.span.line - ignore.line in (0, 1)]
            is_about_package = bool(listings) and rule is not None and rule.reach != "outside"
            if package.exemption == listings[0] if is_about_package else not package.path:
                yield settings.path, ignore

    def run(self, rule: Rule, package: Package) -> Iterator[Finding]:
        severity = self.settings.severities[rule.name]
        for finding in rule.check(package):
            yield replace(finding, rule=rule.name, severity=severity, package=package.path or None)


def _without_repeats(findings: list[Finding], borrowed: list[Finding]) -> list[Finding]:
    """Of the `borrowed` findings, drops each whose rule and place another finding has."""
    ids = set(map(id, borrowed))
    kept = [finding for finding in findings if id(finding) not in ids]
    taken = {(finding.rule, finding.span) for finding in kept}
    firsts = {(finding.rule, finding.span): finding for finding in reversed(borrowed)}
    return kept + [finding for key, finding in firsts.items() if key not in taken]


def _comment_places(finding: Finding) -> Iterator[tuple[str, str, int]]:
    """A comment works on or just above the finding's own line, or any other line which it shows."""
    for span in (finding.span, *(related.span for related in finding.related)):
        yield from ((span.path, finding.rule, line) for line in (span.line, span.line - 1))

"""Finds the file that an import, or a path in the code, leads to."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Any

from kvdoc.base import paths
from kvdoc.facts.languages import Language, language_of
from kvdoc.walker import files, manifests
from kvdoc.walker.layout import Layout
from kvdoc.walker.tree import Tree

# Where a package may keep the source that its name stands for.
SOURCE_FOLDERS = ("src", "", "lib", "source")
MAX_EXTENDS = 5


class Imports:
    """Every answer depends only on which files there are, and on manifests and TypeScript configs."""

    def __init__(self, tree: Tree, layouts: dict[str, Layout]) -> None:
        self._tree = tree
        self._layouts = layouts
        self._aliases = cache(self._read_aliases)
        # Hundreds of configs may extend one.
        self._config = cache(lambda path: manifests.parsed(manifests.TYPESCRIPT_CONFIG, tree.text(path)))
        self.references = cache(self._read_references)

    def module(self, importer: str, spec: str) -> tuple[str, str]:
        """The file and the folder of a module. Either is empty if there is none."""
        language = language_of(importer)
        assert language
        if language.declares_classes:
            return "", self._folder_of_class(importer, spec, language)
        for stem in self._stems(importer, spec.partition("?")[0], language):
            file = self._file_at(stem, language)
            # A Python package needs no index file, and a Go package has none.
            is_module = language.scope == "folder" or not spec.startswith(".") or language.name == "python"
            if file or (is_module and self.code_in(stem, language)):
                return file, stem
        return "", ""

    def _folder_of_class(self, importer: str, spec: str, language: Language) -> str:
        """`spec` is the end of a folder's path, or of a file's without its suffix. The nearest is taken."""
        last, package = spec.rpartition("/")[2], paths.nearest(importer, self._layouts) or "."
        stems = [stem for stem in self._classes.get((language.name, last), []) if f"/{stem}".endswith(f"/{spec}")]
        # A bare name says too little to be looked for everywhere.
        if "/" not in spec:
            stems = [stem for stem in stems if paths.nearest(stem, self._layouts) in self.references(package)]
        stems.sort(key=lambda stem: not paths.is_within(stem, package))
        return next((stem if stem in self._folders else paths.parent(stem) for stem in stems), "")

    def _read_references(self, package: str) -> set[str]:
        """The packages that a manifest refers to, and those that they do."""
        found = [package]
        for folder in found:
            manifest = self._layouts[folder].manifest if folder in self._layouts else ""
            listed = manifests.references(manifest, self._tree.text(manifest)) if manifest else []
            found += {paths.parent(paths.resolve(folder, one)) for one in listed}.difference(found)
        return set(found)

    @cached_property
    def _classes(self) -> dict[tuple[str, str], list[str]]:
        """Each source file's path without its suffix, and each folder's, by language and last part."""
        named: defaultdict[tuple[str, str], dict[str, None]] = defaultdict(dict)
        for folder, code in self._folders.items():
            for path in code:
                if (language := language_of(path)) and language.declares_classes:
                    for stem in (path.rpartition(".")[0], folder):
                        named[language.name, stem.rpartition("/")[2]][stem] = None
        return {key: list(stems) for key, stems in named.items()}

    def package_names(self) -> dict[str, list[str]]:
        python = {
            name: [paths.nearest(root, self._layouts) or "." for root in roots]
            for name, roots in self._python_roots.items()
        }
        return python | self._packages

    def code_in(self, folder: str, language: Language) -> list[str]:
        return [path for path in self._folders.get(folder, []) if files.suffix(path) in language.grammars]

    def text_file(self, importer: str, tail: str) -> str:
        """A file by the known end of its path: from the importer's folder upwards, or anywhere in its package."""
        tail = tail.replace("\\", "/").rpartition("classpath:")[2].lstrip("/")
        package = paths.nearest(importer, self._layouts) or "."
        for folder in _upward(paths.parent(importer)):
            if (path := paths.resolve(folder, tail)) in self._tree.ids:
                return path
            if folder == package:
                break
        ending = "/" + re.sub(r"^(\.\.?/)+", "", tail)
        named = [path for path in self._by_name.get(ending.rpartition("/")[2], []) if f"/{path}".endswith(ending)]
        shipped = [path for path in named if not files.is_test_data(path)]
        found = [path for path in shipped if paths.is_within(path, package)] or (shipped if "/" in ending[1:] else [])
        nearest = [path for path in found if paths.is_within(path, paths.parent(importer))] or found
        # An embedded resource is named by its namespace and its folders, with dots between them.
        if not nearest and "/" not in tail and tail.count(".") > 1:
            return self.text_file(importer, tail.partition(".")[2])
        return nearest[0] if len(nearest) == 1 else ""

    def _stems(self, importer: str, spec: str, language: Language) -> Iterator[str]:
        folder = paths.parent(importer)
        package = paths.nearest(importer, self._layouts) or "."
        if spec.startswith("."):
            yield paths.resolve(folder, spec)
        elif spec.startswith("+"):
            stem = importer.rpartition(".")[0]
            yield paths.resolve(folder if stem.rpartition("/")[2] in language.indexes else stem, spec[2:])
        elif spec.startswith("/"):
            yield from (paths.resolve(paths.resolve(package, root), spec[1:]) for root in SOURCE_FOLDERS)
        else:
            if language.name == "typescript":
                yield from self._aliased(folder, spec)
            if name := paths.nearest(spec, self._packages):
                rest = re.sub(r"^(dist|build)(/|$)", "", spec[len(name) + 1 :])
                for root in self._packages[name]:
                    yield from (paths.resolve(paths.resolve(root, inner), rest) for inner in SOURCE_FOLDERS)
            if language.name == "python":
                yield from self._python_stems(folder, spec)

    def _python_stems(self, folder: str, spec: str) -> Iterator[str]:
        for above in _upward(folder):
            # A folder with an index is itself imported, and so is not where imports start.
            if paths.child(above, "__init__.py") not in self._tree.ids or above in self._layouts:
                yield paths.child(above, spec)
                yield paths.child(above, "src/" + spec)
        for root in self._python_roots.get(spec.partition("/")[0], []):
            yield paths.child(root, spec)

    def _file_at(self, stem: str, language: Language) -> str:
        # TypeScript imports `a.ts` as `a.js`.
        bare = stem.rpartition(".")[0] if files.suffix(stem) in language.grammars else stem
        for start in (bare, *(paths.child(bare, index) for index in language.indexes)):
            for suffix in language.grammars:
                if (path := f"{start}.{suffix}") in self._tree.ids:
                    return path
        return stem if stem in self._tree.ids and files.suffix(stem) in files.LOADED_SUFFIXES else ""

    def _aliased(self, folder: str, spec: str) -> Iterator[str]:
        config = next(
            (c for f in _upward(folder) if (c := paths.child(f, manifests.TYPESCRIPT_CONFIG)) in self._tree.ids), ""
        )
        exact, patterns = self._aliases(config) if config else ({}, [])
        yield from exact.get(spec, [])
        for start, targets in patterns:
            if spec.startswith(start):
                yield from (target.replace("*", spec[len(start) :]) for target in targets)
        # Bundlers are told these in code, which kvdoc does not run.
        if spec.startswith(("@/", "~/", "#")):
            yield from (
                paths.child(above, inner + spec[1:].lstrip("/")) for above in _upward(folder) for inner in ("src/", "")
            )

    def _read_aliases(self, config: str) -> tuple[dict[str, list[str]], list[tuple[str, list[str]]]]:
        """A tsconfig.json's `paths`: the plain ones, and the starts of those with a star."""
        options: dict[str, Any] = {}
        for _ in range(MAX_EXTENDS):
            document = self._config(config)
            options = document.get("compilerOptions") or {}
            base = paths.resolve(paths.parent(config), str(document.get("extends")).removesuffix(".json") + ".json")
            if (
                manifests.setting(options, "paths")
                or manifests.setting(options, "baseUrl")
                or base not in self._tree.ids
                or not manifests.may_configure_typescript(base)
            ):
                break
            config = base
        start = paths.resolve(paths.parent(config), str(manifests.setting(options, "baseUrl") or "."))
        listed = manifests.setting(options, "paths")
        table = {
            pattern: [paths.resolve(start, str(target)) for target in targets]
            for pattern, targets in (listed.items() if isinstance(listed, dict) else [])
            if isinstance(targets, list)
        }
        patterns = [(pattern[:-1], targets) for pattern, targets in table.items() if pattern.endswith("*")]
        if manifests.setting(options, "baseUrl"):
            patterns.append(("", [paths.child(start, "*")]))
        return table, sorted(patterns, key=lambda pattern: -len(pattern[0]))

    @cached_property
    def _packages(self) -> dict[str, list[str]]:
        """The folders that each import name stands for."""
        names = defaultdict(list)
        for path, layout in self._layouts.items():
            if name := manifests.import_name(layout.manifest, self._tree.text(layout.manifest)):
                names[name].append(path)
        return dict(names)

    @cached_property
    def _python_roots(self) -> dict[str, list[str]]:
        """A Python package is imported by its folder's name, which need not be the manifest's."""
        roots: defaultdict[str, dict[str, None]] = defaultdict(dict)
        for layout in self._layouts.values():
            for inner in (layout.inner(path) for path in layout.files if path.endswith(".py")):
                start = "src" if inner.startswith("src/") else ""
                if "/" in (rest := inner.removeprefix("src/")):
                    roots[rest.partition("/")[0]][paths.resolve(layout.path, start)] = None
        return {name: list(found) for name, found in roots.items()}

    @cached_property
    def _folders(self) -> dict[str, list[str]]:
        folders = defaultdict(list)
        for layout in self._layouts.values():
            for path in layout.code:
                folders[paths.parent(path)].append(path)
        return folders

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        named = defaultdict(list)
        for path in sorted(path for path in self._tree.ids if files.suffix(path) in files.LOADED_SUFFIXES):
            named[path.rpartition("/")[2]].append(path)
        return named


def _upward(folder: str) -> list[str]:
    return [folder, *paths.above(folder)]

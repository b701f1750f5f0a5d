"""Decides which folders are packages, and gives each its files."""

import re
from collections import defaultdict
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import Struct

from kvdoc.base import paths
from kvdoc.base.settings import Settings
from kvdoc.facts.languages import BY_SUFFIX
from kvdoc.walker import files
from kvdoc.walker.layout import Layout
from kvdoc.walker.listing import gitignore
from kvdoc.walker.manifests import (
    GRADLE_FILES,
    LOOSE_MANIFESTS,
    MANIFESTS,
    PROJECT_SUFFIX,
    TYPESCRIPT_CONFIG,
    WORKSPACE_FILES,
    build_folder,
    declares_package,
    declares_workspace,
    is_stub,
    is_test_project,
    manifests_among,
)
from kvdoc.walker.tree import Tree

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

# Whatever lies directly in one of these is a real package, even if it is called `examples` or `tests`.
CONTAINERS = frozenset(["packages", "crates", "libs", "apps", "plugins", "modules", "services"])
_SIDE_FOLDERS = (
    files.EXAMPLE_FOLDERS | files.TEST_FOLDERS | files.FIXTURE_FOLDERS | {"templates", "template", "buildsrc"}
)
_TOOLING = re.compile(r"(?:script|tools|bin|ci|hack|xtask)/|[^/]*(?:config|rc|shared|workspace|file)\.\w+$|setup\.py$")
_READ_SUFFIXES = frozenset([*BY_SUFFIX, *files.TEXT_SUFFIXES])
_LANGUAGES = (
    "ar|bg|bn|cn|cs|da|de|el|en|es|fa|fi|fr|he|hi|hu|id|it|ja|jp|ko|kr|ms|nb|nl|no|pl|pt|ro|ru|sk|sr|sv|sw|ta|th|tr|tw"
    "|uk|ur|vi|zh|chs|cht"
)
_TRANSLATION = re.compile(rf"readme[._-](?:{_LANGUAGES})(?:[_-]?(?:[a-z]{{2}}|han[st]))?\.md")


class Discovery(Struct):
    layouts: dict[str, Layout]
    # The files in no package.
    outside: Layout
    # The READMEs of the folders between the root and a package.
    indexes: list[str]
    # Folders with a manifest that are not packages, and why.
    passed_over: dict[str, str]
    exclude: "GitIgnoreSpec | None"
    # The folders that a sparse checkout lacks files of.
    sparse: set[str]

    def excludes(self, path: str) -> bool:
        return self.exclude is not None and self.exclude.match_file(path)

    def has_match(self, pattern: str, *, with_passed_over: bool) -> bool:
        folders = [*self.layouts, *self.sparse, *(self.passed_over if with_passed_over else [])]
        return any(paths.matches(pattern, folder) for folder in folders)


def discover(tree: Tree, settings: Settings, named: list[str]) -> Discovery:
    """`named` holds the folders on the command line."""
    listing: defaultdict[str, list[str]] = defaultdict(list)
    # A name that is not UTF-8 could be neither shown nor configured.
    for path in sorted(path for path in tree.ids if path.isascii() or not re.search("[\ufffd\udc80-\udcff]", path)):
        folder, _, name = path.rpartition("/")
        listing[folder or "."].append(name)
    survey = _Survey(tree, listing, settings, named)
    passed_over = {folder: why for folder in survey.manifests if (why := survey.why_not_package(folder))}
    layouts = {
        folder: Layout(folder, paths.child(folder, manifest))
        for folder, manifest in sorted(survey.manifests.items())
        if folder not in passed_over
    }
    for layout in layouts.values():
        layout.built = survey.build_folder(layout.path)
    outside = Layout("", "")
    _assign_files(survey, layouts, outside)
    if settings.packages is None:
        _imply_packages(survey, layouts, outside, passed_over)
    # Outside packages, only YAML is read.
    outside.files = [path for path in outside.files if files.suffix(path) in files.YAML_SUFFIXES]
    declared = {folder for folder, layout in layouts.items() if not layout.implied}
    between = {above for folder in declared for above in _above(folder)} - declared - {"."}
    indexes = [readme for folder in sorted(between) if (readme := _readme(folder, listing.get(folder, [])))]
    sparse = {above for path in tree.not_checked_out for above in _above(path)}
    return Discovery(dict(sorted(layouts.items())), outside, indexes, passed_over, survey.exclude, sparse)


class _Survey:
    def __init__(self, tree: Tree, listing: dict[str, list[str]], settings: Settings, named: list[str]) -> None:
        self.tree = tree
        self.listing = listing
        self.patterns = settings.packages
        self.named = [folder for folder in named if folder != "."]
        self.exclude = gitignore(list(settings.exclude)) if settings.exclude else None
        self._environments = [folder for folder, names in listing.items() if "pyvenv.cfg" in names]
        self.manifests = {folder: name for folder, names in listing.items() if (name := self._manifest(folder, names))}
        for pattern in self.patterns or []:
            # A project with no manifests can still name its folders.
            if not any(paths.matches(pattern, folder) for folder in self.manifests):
                for folder, names in listing.items():
                    for above in [folder, *_above(folder)]:
                        if paths.matches(pattern, above):
                            self.manifests.setdefault(above, paths.child(folder, names[0]).removeprefix(above + "/"))

    def _manifest(self, folder: str, names: list[str]) -> str:
        for name in manifests_among(names):
            # A Gradle script is code, so only its source tells a project from a parent.
            if name in GRADLE_FILES and not self._source_sets(folder):
                continue
            # Only these must be opened to be sure of them.
            if name not in ("Cargo.toml", "setup.py", "pom.xml") or declares_package(name, self._text(folder, name)):
                return name
        return ""

    def _source_sets(self, folder: str) -> set[str]:
        """The names in its `src` folder."""
        return self._all_source_sets.get(folder, set())

    @cached_property
    def _all_source_sets(self) -> dict[str, set[str]]:
        sets = defaultdict(set)
        for folder in self.listing:
            above, found, rest = f"/{folder}/".partition("/src/")
            if found:
                sets[above[1:] or "."].add(rest.partition("/")[0])
        return sets

    def _holds_only_tests(self, folder: str) -> bool:
        name = self.manifests[folder]
        if name in ("pom.xml", *GRADLE_FILES):
            sets = self._source_sets(folder)
            return (bool(sets) and all("test" in one.lower() for one in sets)) or folder.endswith(("-tests", "-it"))
        is_sample = folder.rpartition("/")[2].lower() in files.EXAMPLE_FOLDERS
        return name.endswith(PROJECT_SUFFIX) and (is_sample or is_test_project(name, self._text(folder, name)))

    def _text(self, folder: str, name: str) -> str:
        return self.tree.text(paths.child(folder, name))

    def build_folder(self, folder: str) -> str:
        """Where a TypeScript package's config sends its output, if the repository holds any."""
        if TYPESCRIPT_CONFIG not in self.listing.get(folder, []) or folder not in self._with_javascript:
            return ""
        output = paths.resolve(folder, build_folder(self._text(folder, TYPESCRIPT_CONFIG)) or ".")
        return "" if paths.is_within(folder, output) or output == paths.child(folder, "src") else output + "/"

    @cached_property
    def _with_javascript(self) -> set[str]:
        holders = (folder for folder, names in self.listing.items() if any(name.endswith("js") for name in names))
        return {above for folder in holders for above in _above(folder)}

    def is_excluded(self, path: str) -> bool:
        return self.exclude is not None and self.exclude.match_file(path)

    def is_installed(self, folder: str) -> bool:
        return self._is_in_environment(folder) or not files.INSTALLED_FOLDERS.isdisjoint(folder.split("/"))

    def _is_in_environment(self, folder: str) -> bool:
        return any(paths.is_within(folder, environment) for environment in self._environments)

    def is_workspace(self, folder: str) -> bool:
        names = self.listing[folder]
        return any(name in names for name in WORKSPACE_FILES) or any(
            declares_workspace(name, self._text(folder, name)) for name in MANIFESTS if name in names
        )

    def why_not_package(self, folder: str) -> str:
        if self.is_excluded(paths.child(folder, self.manifests[folder])):
            return "`exclude` lists it"
        if folder in self.named:
            return ""
        if self.patterns is not None:
            listed = paths.first_match(self.patterns, folder) and not self.is_installed(folder)
            return "" if listed else "`packages` does not list it"
        is_inner = folder != "." and paths.nearest(paths.parent(folder), self.manifests) not in (None, ".")
        has_readme = _readme(folder, self.listing[folder]) is not None
        if (
            self.manifests[folder] == "package.json"
            and (is_inner or len(self.listing[folder]) == 1)
            and not has_readme
            and is_stub(self._text(folder, "package.json"))
        ):
            return "its package.json has no name, and only says how to load the folder"
        if folder != "." and self._holds_only_tests(folder):
            return "it is a project of tests or samples"
        # Inside a named folder, the guesswork starts afresh, unless the folder holds real packages as it is.
        why = self.guess(".", folder)
        start = next((named for named in self.named if why and paths.is_within(folder, named)), None)
        return self.guess(start, folder) if start and self.guess(".", start + "/x") else why

    def guess(self, start: str, folder: str) -> str:
        """Why the names from `start` down to a folder say that it holds no shipped code."""
        if folder == start:
            return ""
        if self._is_in_environment(folder):
            return "it is in a virtual environment"
        names = (folder if start == "." else folder[len(start) + 1 :]).split("/")
        above, above_name = start, ""
        for depth, typed in enumerate(names, 1):
            name = typed.lower()
            if (above_name, name) == ("src", "main"):
                break
            contained = above_name in CONTAINERS and above not in self.manifests
            if name[0] == "." or name in files.INSTALLED_FOLDERS:
                return f"it is in `{typed}`"
            holds_others = (
                name in files.VENDOR_FOLDERS or name in files.FIXTURE_FOLDERS or name.endswith(("_tests", "-tests"))
            )
            if holds_others and depth < len(names):
                return f"it is in a `{typed}` folder"
            if (
                name in _SIDE_FOLDERS
                and not contained
                and (depth < len(names) or above in self.manifests or depth == 1)
            ):
                return f"it is in a `{typed}` folder"
            in_package = above in self.manifests
            if in_package and (
                name in files.BUILD_FOLDERS or (name == "src" and above != "." and not self.is_workspace(above))
            ):
                return f"it is in the `{typed}` folder of another package"
            above, above_name = paths.child(above, typed), name
        return ""


def _assign_files(survey: _Survey, layouts: dict[str, Layout], outside: Layout) -> None:
    """A file belongs to the nearest package above it."""
    for folder, names in survey.listing.items():
        layout = layouts.get(paths.nearest(folder, layouts) or "", outside)
        if folder == layout.path:
            layout.readme = _readme(folder, names)
        elif survey.is_installed(folder[len(layout.path) :] if layout.path in survey.named else folder):
            continue
        for name in names:
            lower, path = name.lower(), paths.child(folder, name)
            if lower.startswith("readme") and lower.endswith(".md"):
                if folder == layout.path and _TRANSLATION.fullmatch(lower) and not survey.is_excluded(path):
                    layout.translations.append(path)
            elif lower.rpartition(".")[2] in _READ_SUFFIXES and not survey.is_excluded(path):
                layout.files.append(path)


def _imply_packages(survey: _Survey, layouts: dict[str, Layout], outside: Layout, passed_over: dict[str, str]) -> None:
    """Gives a package to the source that lies between the declared ones."""
    ancestors = {above for folder in layouts for above in _above(folder)}
    roots = {folder: layouts.pop(folder) for folder in _workspace_roots(survey, layouts, ancestors)}
    outside.files += [path for root in roots.values() for path in root.files]
    holders = {".": ""} | {folder: root.manifest for folder, root in roots.items()}
    for folder, names in survey.listing.items():
        for name in LOOSE_MANIFESTS:
            if name in names and not holders.get(folder) and not survey.guess(".", folder):
                holders[folder] = paths.child(folder, name)
    implied = {folder: Layout(folder, manifest, implied=bool(layouts)) for folder, manifest in holders.items()}
    for path in outside.files:
        layout = implied[paths.nearest(path, implied) or "."]
        is_set_aside = paths.nearest(path, passed_over) or survey.guess(
            layout.path, paths.child(paths.parent(path), "x")
        )
        if files.suffix(path) not in files.YAML_SUFFIXES and not is_set_aside:
            layout.files.append(path)
    for folder, layout in implied.items():
        if folder not in layouts and (code := layout.code()):
            layout.manifest = layout.manifest or code[0]
            layout.readme = _readme(folder, survey.listing.get(folder, []))
            layouts[folder] = layout
        elif folder in roots:
            passed_over[folder] = "it is the root of a workspace, with no source of its own"


def _workspace_roots(survey: _Survey, layouts: dict[str, Layout], ancestors: set[str]) -> list[str]:
    """The folders that only gather other packages."""
    roots = []
    for folder in ancestors & layouts.keys():
        layout = layouts[folder]
        code = [layout.inner(path) for path in layout.code()]
        if folder == ".":
            strays = [other + "/" for other in survey.manifests if other not in layouts]
            strays += [name + "/" for name in CONTAINERS if any(path.startswith(name + "/") for path in layouts)]
            gathers = all(_TOOLING.match(path) or path.startswith(tuple(strays)) for path in code)
        else:
            gathers = survey.is_workspace(folder) and not any(path.startswith("src/") for path in code)
        if gathers:
            roots.append(folder)
    return sorted(roots)


def _readme(folder: str, names: list[str]) -> str | None:
    name = "README.md" if "README.md" in names else next((n for n in names if n.lower() == "readme.md"), None)
    return paths.child(folder, name) if name else None


def _above(folder: str) -> list[str]:
    found = []
    while folder != ".":
        found.append(folder := paths.parent(folder))
    return found

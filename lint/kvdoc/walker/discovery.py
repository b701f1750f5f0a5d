"""Finds the packages, and gives each its files."""

import re
from collections import defaultdict

from msgspec import Raw, Struct, msgpack

from kvdoc.base import paths, patterns
from kvdoc.base.cache import Cache, digest
from kvdoc.base.settings import Settings
from kvdoc.facts.languages import BY_SUFFIX
from kvdoc.walker import files
from kvdoc.walker.layout import Layout
from kvdoc.walker.listing import exclusions
from kvdoc.walker.manifests import LOOSE_MANIFESTS
from kvdoc.walker.survey import CONTAINERS, Survey, readme_in
from kvdoc.walker.tree import Tree

_TOOLING = patterns.lazy(
    r"(?:script|tools|bin|ci|hack|xtask)/|[^/]*(?:config|rc|shared|workspace|file)\.\w+$|setup\.py$"
)
_READ_SUFFIXES = frozenset([*BY_SUFFIX, *files.TEXT_SUFFIXES])
_LANGUAGES = (
    "ar|bg|bn|cn|cs|da|de|el|en|es|fa|fi|fr|he|hi|hu|id|it|ja|jp|ko|kr|ms|nb|nl|no|pl|pt|ro|ru|sk|sr|sv|sw|ta|th|tr|tw"
    "|uk|ur|vi|zh|chs|cht"
)
_TRANSLATION = patterns.lazy(rf"readme[._-](?:{_LANGUAGES})(?:[_-]?(?:[a-z]{{2}}|han[st]))?\.md")


class Discovery(Struct):
    layouts: dict[str, Layout]
    # The files in no package.
    outside: Layout
    # The READMEs of the folders between the root and a package.
    indexes: list[str]
    # Folders with a manifest that are not packages, and why.
    passed_over: dict[str, str]
    exclude: tuple[str, ...]
    # The folders that a sparse checkout lacks files of.
    sparse: set[str]
    # Beside the names of files, it depends only on the text of these.
    opened: list[str]

    def excludes(self, path: str) -> bool:
        return (spec := exclusions(self.exclude)) is not None and spec.match_file(path)

    def has_match(self, pattern: str, *, with_passed_over: bool) -> bool:
        folders = [*self.layouts, *self.sparse, *(self.passed_over if with_passed_over else [])]
        return any(paths.matches(pattern, folder) for folder in folders)


class _Stored(Struct, array_like=True):
    names: str
    texts: bytes
    found: Raw


def discover(tree: Tree, settings: Settings, named: list[str], cache: Cache) -> Discovery:
    """`named` holds the folders on the command line. Most edits change no name and no manifest."""
    key = f"discovery:{tree.is_commit}"
    listed = "\0".join([*tree.ids, "", *sorted(tree.not_checked_out), "", *named]).encode(errors="surrogatepass")
    names = digest(listed, settings.packages, settings.exclude)
    if (data := cache.get(key)) and (stored := msgpack.decode(data, type=_Stored)).names == names:
        found = msgpack.decode(stored.found, type=Discovery)
        if tree.digest(found.opened) == stored.texts:
            return found
    found = _discover(tree, settings, named)
    cache.put(key, msgpack.encode(_Stored(names, tree.digest(found.opened), Raw(msgpack.encode(found)))))
    return found


def _discover(tree: Tree, settings: Settings, named: list[str]) -> Discovery:
    listing: defaultdict[str, list[str]] = defaultdict(list)
    # A name that is not UTF-8 could be neither shown nor configured.
    for path in sorted(path for path in tree.ids if path.isascii() or not re.search("[\ufffd\udc80-\udcff]", path)):
        folder, _, name = path.rpartition("/")
        listing[folder or "."].append(name)
    survey = Survey(tree, listing, settings, named)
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
    for layout in layouts.values():
        layout.sort_files()
    if settings.packages is None:
        _imply_packages(survey, layouts, outside, passed_over)
    # Outside packages, only YAML is read.
    outside.files = [path for path in outside.files if files.suffix(path) in files.YAML_SUFFIXES]
    outside.sort_files()
    declared = {folder for folder, layout in layouts.items() if not layout.implied}
    between = {above for folder in declared for above in paths.above(folder)} - declared - {"."}
    indexes = [readme for folder in sorted(between) if (readme := readme_in(folder, listing.get(folder, [])))]
    sparse = {above for path in tree.not_checked_out for above in paths.above(path)}
    return Discovery(
        dict(sorted(layouts.items())),
        outside,
        indexes,
        passed_over,
        tuple(settings.exclude),
        sparse,
        list(survey.opened),
    )


def _assign_files(survey: Survey, layouts: dict[str, Layout], outside: Layout) -> None:
    """A file belongs to the nearest package above it."""
    for folder, names in survey.listing.items():
        layout = layouts.get(paths.nearest(folder, layouts) or "", outside)
        if folder == layout.path:
            layout.readme = readme_in(folder, names)
        elif survey.is_installed(folder[len(layout.path) :] if layout.path in survey.named else folder):
            continue
        for name in names:
            lower, path = name.lower(), paths.child(folder, name)
            if lower.startswith("readme") and lower.endswith(".md"):
                if folder == layout.path and _TRANSLATION.fullmatch(lower) and not survey.is_excluded(path):
                    layout.translations.append(path)
            elif lower.rpartition(".")[2] in _READ_SUFFIXES and not survey.is_excluded(path):
                layout.files.append(path)


def _imply_packages(survey: Survey, layouts: dict[str, Layout], outside: Layout, passed_over: dict[str, str]) -> None:
    """Gives a package to the source that lies between the declared ones."""
    ancestors = {above for folder in layouts for above in paths.above(folder)}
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
        layout.sort_files()
        if folder not in layouts and layout.code:
            layout.manifest = layout.manifest or layout.code[0]
            layout.readme = readme_in(folder, survey.listing.get(folder, []))
            layouts[folder] = layout
        elif folder in roots:
            passed_over[folder] = "it is the root of a workspace, with no source of its own"


def _workspace_roots(survey: Survey, layouts: dict[str, Layout], ancestors: set[str]) -> list[str]:
    """The folders that only gather other packages."""
    roots = []
    for folder in ancestors & layouts.keys():
        layout = layouts[folder]
        code = [layout.inner(path) for path in layout.code]
        if folder == ".":
            strays = [other + "/" for other in survey.manifests if other not in layouts]
            strays += [name + "/" for name in CONTAINERS if any(path.startswith(name + "/") for path in layouts)]
            gathers = all(_TOOLING.match(path) or path.startswith(tuple(strays)) for path in code)
        else:
            gathers = survey.is_workspace(folder) and not any(path.startswith("src/") for path in code)
        if gathers:
            roots.append(folder)
    return sorted(roots)

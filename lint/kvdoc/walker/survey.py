"""Decides which folders with a manifest are packages."""

from collections import defaultdict
from functools import cached_property

from kvdoc.base import paths
from kvdoc.base.settings import Settings
from kvdoc.walker import files
from kvdoc.walker.listing import exclusions
from kvdoc.walker.manifests import (
    GRADLE_FILES,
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

# Whatever lies directly in one of these is a real package, even if it is called `examples` or `tests`.
CONTAINERS = frozenset(["packages", "crates", "libs", "apps", "plugins", "modules", "services"])
_SIDE_FOLDERS = (
    files.EXAMPLE_FOLDERS | files.TEST_FOLDERS | files.FIXTURE_FOLDERS | {"templates", "template", "buildsrc"}
)


class Survey:
    def __init__(self, tree: Tree, listing: dict[str, list[str]], settings: Settings, named: list[str]) -> None:
        self.tree = tree
        # The manifests whose text it went by.
        self.opened: dict[str, None] = {}
        self.listing = listing
        self.patterns = settings.packages
        self.named = [folder for folder in named if folder != "."]
        self.exclude = exclusions(tuple(settings.exclude))
        self._environments = [folder for folder, names in listing.items() if "pyvenv.cfg" in names]
        self.manifests = {folder: name for folder, names in listing.items() if (name := self._manifest(folder, names))}
        for pattern in self.patterns or []:
            # A project with no manifests can still name its folders.
            if not any(paths.matches(pattern, folder) for folder in self.manifests):
                for folder, names in listing.items():
                    for above in [folder, *paths.above(folder)]:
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
        self.opened[path := paths.child(folder, name)] = None
        return self.tree.text(path)

    def build_folder(self, folder: str) -> str:
        """Where a TypeScript package's config sends its output, if the repository holds any."""
        if TYPESCRIPT_CONFIG not in self.listing.get(folder, []) or folder not in self._with_javascript:
            return ""
        output = paths.resolve(folder, build_folder(self._text(folder, TYPESCRIPT_CONFIG)) or ".")
        return "" if paths.is_within(folder, output) or output == paths.child(folder, "src") else output + "/"

    @cached_property
    def _with_javascript(self) -> set[str]:
        holders = (folder for folder, names in self.listing.items() if any(name.endswith("js") for name in names))
        return {above for folder in holders for above in paths.above(folder)}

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
        has_readme = readme_in(folder, self.listing[folder]) is not None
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


def readme_in(folder: str, names: list[str]) -> str | None:
    name = "README.md" if "README.md" in names else next((n for n in names if n.lower() == "readme.md"), None)
    return paths.child(folder, name) if name else None

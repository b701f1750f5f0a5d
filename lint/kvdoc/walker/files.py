"""Tells, by its path, what a file is to kvdoc."""

import re
from functools import cache

from kvdoc.base import paths, patterns
from kvdoc.facts.languages import BY_SUFFIX

TEMPLATE_SUFFIXES = frozenset(
    ["j2", "jinja", "jinja2", "hbs", "mustache", "tmpl", "tpl", "gotmpl", "prompty", "st", "liquid"]
)
PROMPT_SUFFIXES = TEMPLATE_SUFFIXES | {"md", "mdx", "txt", "prompt"}
YAML_SUFFIXES = frozenset(["yaml", "yml"])
TEXT_SUFFIXES = PROMPT_SUFFIXES | YAML_SUFFIXES
# What code may load as text or data.
LOADED_SUFFIXES = TEXT_SUFFIXES | {"json", "xml"}

TEST_FOLDERS = frozenset(
    ["test", "tests", "__tests__", "e2e", "__mocks__", "integration_tests", "integration-tests", "__snapshots__"]
)
FIXTURE_FOLDERS = frozenset(["fixtures", "fixture", "__fixtures__", "__testfixtures__", "testdata", "test-fixtures"])
EXAMPLE_FOLDERS = frozenset(["example", "examples", "_examples", "sample", "samples", "demo", "demos", "cookbook"])
VENDOR_FOLDERS = frozenset(
    ["vendor", "_vendor", "vendored", "third_party", "third-party", "thirdparty", "archive", "archived", "_archive"]
)
INSTALLED_FOLDERS = frozenset(["node_modules", "site-packages", "__pycache__", "bower_components"])
BUILD_FOLDERS = frozenset(["dist", "build", "out", "target"])
# These hold no shipped source at the top of a package. Further down they are ordinary module names.
OUTER_FOLDERS = BUILD_FOLDERS | frozenset(
    ["coverage", "docs", "doc", "bench", "benches", "benchmarks", "spec", "archive", "scripts", "evals"]
)
_UNSHIPPED_FOLDERS = (
    TEST_FOLDERS | FIXTURE_FOLDERS | EXAMPLE_FOLDERS | VENDOR_FOLDERS | {"generated", "__generated__", "_generated"}
) - {"archive"}
_TEST_SUPPORT = (
    r"_*(?:test[-_]?(?:utils?|helpers?|support|data)|mocks"
    r"|(?:unit|integration|e2e|smoke|functional|acceptance|live|standard)[-_]tests"
    r"|tests[-_](?:unit|integ|integration|e2e))_*"
    # A .NET test project.
    r"|.+\.(?:unit|integration|functional|e2e)?tests?(?:\..+)?"
)
_DOCUMENT_NAME = patterns.lazy(r"(?i)readme|changelog|changes\b|history\.|licen[cs]e|contributing|notice|requirements")
# Source that kvdoc has no reader for.
OTHER_LANGUAGES = {
    "groovy": "Groovy",
    "kt": "Kotlin",
    "scala": "Scala",
    "clj": "Clojure",
    "vb": "Visual Basic",
    "fs": "F#",
    "rb": "Ruby",
    "php": "PHP",
    "swift": "Swift",
    "dart": "Dart",
    "ex": "Elixir",
    "erl": "Erlang",
    "hs": "Haskell",
    "ml": "OCaml",
    "lua": "Lua",
    "zig": "Zig",
    "jl": "Julia",
    "r": "R",
    "c": "C",
    "cc": "C++",
    "cpp": "C++",
    "vue": "Vue",
    "svelte": "Svelte",
    "ipynb": "Jupyter",
}


def suffix(path: str) -> str:
    return path.rpartition(".")[2].lower()


def why_unshipped(inner_path: str) -> str:
    """Why a file, given by its path inside its package, is no evidence. Empty when it is shipped."""
    folder, _, name = inner_path.lower().rpartition("/")
    if why := _why_not_in(folder, name.endswith(".cs")):
        return why
    if name.startswith(".#"):
        return "an editor's lock file"
    language = BY_SUFFIX.get(suffix(name))
    is_named_so = language and re.search(language.unshipped, name)
    return "named as a test, example, declaration or generated file" if is_named_so else ""


@cache
def _why_not_in(path: str, is_dotnet: bool) -> str:
    if source_set := re.search(r"(?:^|/)src/(\w+)/(?:java|kotlin|resources)(?:/|$)", path):
        if re.search("test|^it$|^jmh$", source_set[1]):
            return f"in a `src/{source_set[1]}` folder"
        # The rest is a package's name, such as `com.example.demo`.
        path = path[: source_set.start()]
    for depth, folder in enumerate(filter(None, path.split("/"))):
        outer = depth == 0 and (folder in OUTER_FOLDERS or (is_dotnet and folder in ("bin", "obj")))
        if outer or folder in _UNSHIPPED_FOLDERS or folder[0] == "." or re.fullmatch(_TEST_SUPPORT, folder):
            return f"in a `{folder}` folder"
    return ""


def is_test_data(path: str) -> bool:
    *folders, name = path.lower().split("/")
    in_tests = not (TEST_FOLDERS | FIXTURE_FOLDERS | VENDOR_FOLDERS).isdisjoint(folders)
    return in_tests or re.search(r"[._-](test|spec|fixture|snapshot)\.", name) is not None


def may_hold_prompt(inner_path: str) -> bool:
    """A changelog or a licence stands at the top of its package. Further down, such a name may be a prompt's."""
    is_document = "/" not in inner_path and _DOCUMENT_NAME.match(inner_path)
    return suffix(inner_path) in TEXT_SUFFIXES and not is_document


def rust_module_paths(declarer: str, module: str) -> tuple[str, str]:
    """The file and the folder of a module, given by its name or its `#[path]`."""
    folder, _, name = declarer.rpartition("/")
    if module.endswith(".rs"):
        file = paths.resolve(folder, module)
        return file, file.removesuffix(".rs") + "/"
    stem = paths.resolve(folder, module) if name in ("lib.rs", "main.rs", "mod.rs") else f"{declarer[:-3]}/{module}"
    return stem + ".rs", stem + "/"


def may_reach_a_model(path: str) -> bool:
    is_readme = path.rpartition("/")[2].lower().startswith("readme")
    return not is_readme and (suffix(path) in BY_SUFFIX or suffix(path) in LOADED_SUFFIXES)

"""Tells, by its path, what a file is to kvdoc."""

import re

# JavaScript is read with the TSX grammar, so that one set of node kinds serves both languages.
GRAMMARS = {
    **dict.fromkeys(("ts", "mts", "cts"), "typescript"),
    **dict.fromkeys(("tsx", "js", "jsx", "mjs", "cjs"), "tsx"),
    "py": "python",
    "rs": "rust",
    "go": "go",
}
PROMPT_SUFFIXES = frozenset(
    ["md", "mdx", "txt", "prompt", "prompty", "j2", "jinja", "jinja2", "hbs", "mustache", "tmpl", "tpl"]
)
YAML_SUFFIXES = frozenset(["yaml", "yml"])
TEXT_SUFFIXES = PROMPT_SUFFIXES | YAML_SUFFIXES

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
_TEST_SUPPORT = re.compile(r"_*(?:test[-_]?(?:utils?|helpers?|support|data)|\w+[-_]tests|mocks)_*")
_UNSHIPPED_NAME = re.compile(
    r"[._-](?:test|tests|spec|test-d|spec-d|e2e|bench|stories|fixture|fixtures|example|min|bundle|gen|generated|pb2?|pb2_grpc)"
    r"\.\w+$|\.d\.[cm]?ts$|^(?:test_.*\.py|conftest\.py|tests?\.\w+|examples?\.\w+|test[-_]?(?:utils|helpers)\.\w+)$"
)
_DOCUMENT_NAME = re.compile(r"(?i)readme|changelog|changes\b|history\.|licen[cs]e|contributing|notice|requirements")


def suffix(path: str) -> str:
    return path.rpartition(".")[2].lower()


def family_of(language: str) -> str:
    """The language whose signals and description serve this one."""
    return "typescript" if language in ("tsx", "javascript") else language


def why_unshipped(inner_path: str) -> str:
    """Why a file, given by its path inside its package, is no evidence. Empty when it is shipped."""
    *folders, name = inner_path.lower().split("/")
    for depth, folder in enumerate(folders):
        outer = depth == 0 and folder in OUTER_FOLDERS
        if outer or folder in _UNSHIPPED_FOLDERS or folder[0] == "." or _TEST_SUPPORT.fullmatch(folder):
            return f"in a `{folder}` folder"
    return "named as a test, example, declaration or generated file" if _UNSHIPPED_NAME.search(name) else ""


def is_test_data(path: str) -> bool:
    *folders, name = path.lower().split("/")
    in_tests = not (TEST_FOLDERS | FIXTURE_FOLDERS | VENDOR_FOLDERS).isdisjoint(folders)
    return in_tests or re.search(r"[._-](test|spec|fixture|snapshot)\.", name) is not None


def may_hold_prompt(path: str) -> bool:
    name = path.rpartition("/")[2]
    return suffix(name) in TEXT_SUFFIXES and not _DOCUMENT_NAME.match(name)

"""How each language that kvdoc reads names its files and finds its names."""

from typing import Literal

from msgspec import Struct


class Language(Struct, frozen=True, kw_only=True):
    # Also the name of its module in `read/source/languages`.
    name: str
    # The ast-grep grammar for each suffix.
    grammars: dict[str, str]
    # The names that its test runners and generators give their files. A word elsewhere in a name means nothing.
    unshipped: str = "(?!)"
    # The files that stand for their folder.
    indexes: tuple[str, ...] = ()
    # Where a name that is neither defined nor imported may come from.
    scope: Literal["file", "folder", "package"] = "file"
    # Whether such a name may also be a member of the class around it, or another package.
    members_in_scope: bool = False
    packages_in_scope: bool = False
    # Whether a class may get members in other files.
    open_classes: bool = False
    # Marks a file that passes on names which it does not spell.
    forwards: str = "(?!)"
    # Marks a file that declares other files to be tests.
    declares_tests: str = ""
    # Matches from where a file's own tests start, if nothing else follows them.
    closing_tests: str = ""
    # Finds the classes that a file declares, where those are all that other files can name.
    declares_classes: str = ""


_CLASS = r"(?:class|interface|enum|record|struct) +(?:(?:class|struct) +)?(\w+)"
LANGUAGES = (
    Language(
        name="typescript",
        # JavaScript is read with the TSX grammar, so that one set of node kinds serves both languages.
        grammars={"ts": "typescript", "tsx": "tsx", "mts": "typescript", "cts": "typescript"}
        | dict.fromkeys(("js", "jsx", "mjs", "cjs"), "tsx"),
        unshipped=(
            r"\.(?:tests?|spec|vitest|test-d|spec-d|e2e|e2e-spec|cy|bench|stories|fixtures?|example|min|bundle|gen"
            r"|generated)\.\w+$|\.d\.[cm]?ts$|_(?:test|pb)\.\w+$|^(?:test|examples?|test[-_]?(?:utils|helpers))\.\w+$"
        ),
        indexes=("index", "mod"),
        forwards=r"export\s*\*|module\.exports",
    ),
    Language(
        name="python",
        grammars={"py": "python"},
        unshipped=r"^test_|_test\.py$|_pb2(?:_grpc)?\.py$|^(?:conftest|tests?|examples?)\.py$",
        indexes=("__init__",),
        forwards=r"import \*",
    ),
    Language(
        name="rust",
        grammars={"rs": "rust"},
        indexes=("mod", "lib", "main"),
        packages_in_scope=True,
        closing_tests=r"\n#\[cfg\(test\)\]\n(?:#\[.*\n)*mod \w+ \{"
        r"(?:\n(?!(?:pub|fn|impl|const|static|async|struct|mod)\b).*+)*+\Z",
        declares_tests=r"#\[cfg\((?:all\()?test\b[^\]]*\]\s*(?:#\[[^\]]*\]\s*)*(?:pub\S* )?mod \w+;",
        open_classes=True,
        forwards=r"(?m)^(?:pub\S* )?use [^;]*::\*",
    ),
    Language(
        name="go", grammars={"go": "go"}, unshipped=r"_test\.go$|\.(?:pb|gen)\.go$", scope="folder", open_classes=True
    ),
    Language(
        name="java",
        grammars={"java": "java"},
        scope="folder",
        members_in_scope=True,
        declares_classes=_CLASS,
    ),
    Language(
        name="csharp",
        grammars={"cs": "csharp"},
        unshipped=r"\.(?:g|g\.i|designer|generated)\.cs$",
        scope="package",
        members_in_scope=True,
        open_classes=True,
        declares_classes=_CLASS,
    ),
)
BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.grammars}


def language_of(path: str) -> Language | None:
    return BY_SUFFIX.get(path.rpartition(".")[2].lower())

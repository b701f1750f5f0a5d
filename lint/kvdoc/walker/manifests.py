"""Reads the little that kvdoc needs from a manifest. A broken manifest is some other tool's finding."""

import re
from typing import TYPE_CHECKING, Any

from msgspec import DecodeError, json

from kvdoc.base import patterns

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

GRADLE_FILES = ("build.gradle", "build.gradle.kts")
MANIFESTS = ("package.json", "pyproject.toml", "Cargo.toml", "go.mod", "setup.py", "pom.xml", *GRADLE_FILES)
PROJECT_SUFFIX = ".csproj"
# These mark an application that is not packaged.
LOOSE_MANIFESTS = ("requirements.txt", "Pipfile", "setup.cfg", "environment.yml", "deno.json", "deno.jsonc")
WORKSPACE_FILES = ("pnpm-workspace.yaml", "go.work", "lerna.json")
TYPESCRIPT_CONFIG = "tsconfig.json"
# A package.json with no other keys only tells Node how to load its folder.
_STUB_KEYS = frozenset(["type", "main", "module", "types", "typings", "sideEffects", "browser", "exports", "private"])
# A string, which stays, or what TypeScript allows in its JSON and no parser does: a comment or a trailing comma.
_LENIENCE = patterns.lazy(r'("(?:[^"\\]|\\.)*+")|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)|,(?=\s*+[}\]])')


def parsed(name: str, text: str) -> dict[str, Any]:
    try:
        if name.endswith(".toml"):
            import tomllib

            return tomllib.loads(text)
        if name == TYPESCRIPT_CONFIG and re.search(r"//|/\*|,\s*[}\]]", text):
            # A comma may come to stand last only once a comment is gone.
            for _ in range(2):
                text = _LENIENCE.sub(lambda match: match[1] or "", text)
        value = json.decode(text) if name.endswith(".json") else {}
    except (DecodeError, ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def _elements(text: str, path: str) -> list["Element"]:
    from xml.etree.ElementTree import ParseError, fromstring

    try:
        return fromstring(text.strip()).findall(path)
    except (ParseError, ValueError, LookupError):
        return []


def _element_text(text: str, path: str) -> str:
    return next(((found.text or "").strip() for found in _elements(text, path)), "")


def manifests_among(names: list[str]) -> list[str]:
    """The likeliest first."""
    return [name for name in MANIFESTS if name in names] + [name for name in names if name.endswith(PROJECT_SUFFIX)]


def references(manifest: str, text: str) -> list[str]:
    """The paths of the projects that a .NET project uses."""
    found = _elements(text, ".//{*}ProjectReference") if manifest.endswith(PROJECT_SUFFIX) else []
    return [one.get("Include", "").replace("\\", "/") for one in found]


def is_test_project(name: str, text: str) -> bool:
    if not name.endswith(PROJECT_SUFFIX):
        return False
    if re.search(r"(?:^|[a-z.])(?:Tests?|Benchmarks?|Samples?)\.csproj$|\.(?:Unit|Integration)Test", name):
        return True
    used = {one.get("Include") for one in _elements(text, ".//{*}PackageReference")}
    return "Microsoft.NET.Test.Sdk" in used or _element_text(text, ".//{*}IsTestProject").lower() == "true"


def setting(document: Any, *keys: str) -> Any:
    for key in keys:
        document = document.get(key) if isinstance(document, dict) else None
    return document


def declares_package(name: str, text: str) -> bool:
    if name == "setup.py":
        # Many projects have a module called setup.py that has nothing to do with packaging.
        return not text.strip() or re.search(r"setuptools|distutils|(?m:^setup\()", text) is not None
    if name == "Cargo.toml":
        document = parsed(name, text)
        return "package" in document or "workspace" not in document
    if name == "pom.xml":
        # A parent, or a bill of materials.
        return _element_text(text, "{*}packaging") != "pom"
    return True


def is_stub(text: str) -> bool:
    keys = parsed("package.json", text).keys()
    return bool(keys - {"private"}) and keys <= _STUB_KEYS


def declares_workspace(name: str, text: str) -> bool:
    if "workspace" not in text:
        return False
    document = parsed(name, text)
    places = (["workspaces"], ["workspace"], ["tool", "uv", "workspace"], ["tool", "rye", "workspace"])
    return any(setting(document, *keys) is not None for keys in places)


def import_name(manifest: str, text: str) -> str:
    """What other packages call this one."""
    name = manifest.rpartition("/")[2]
    if name == "pom.xml":
        return _element_text(text, "{*}artifactId")
    if name.endswith(PROJECT_SUFFIX):
        return name.removesuffix(PROJECT_SUFFIX)
    if name == "go.mod":
        return next(
            (line.split()[1] for line in text.split("\n") if line.split()[:1] == ["module"] and line.split()[1:]), ""
        )
    document = parsed(name, text)
    places = (["name"], ["lib", "name"], ["package", "name"], ["project", "name"], ["tool", "poetry", "name"])
    found = next((value for keys in places if isinstance(value := setting(document, *keys), str)), "")
    return found if name.endswith(".json") else found.replace("-", "_")


def may_configure_typescript(path: str) -> bool:
    """Only such a file is followed through `extends`, since each must be watched for changes."""
    name = path.rpartition("/")[2]
    return "tsconfig" in path or "typescript" in path or any(word in name for word in ("config", "base", "paths"))


def build_folder(text: str) -> str:
    """Where a tsconfig.json puts its output."""
    folder = setting(parsed(TYPESCRIPT_CONFIG, text), "compilerOptions", "outDir")
    return folder if isinstance(folder, str) else ""

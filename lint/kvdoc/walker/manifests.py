"""Reads the little that kvdoc needs from a manifest. A broken manifest is some other tool's finding."""

import re
from typing import Any

from msgspec import DecodeError, json

MANIFESTS = ("package.json", "pyproject.toml", "Cargo.toml", "go.mod", "setup.py")
# These mark an application that is not packaged.
LOOSE_MANIFESTS = ("requirements.txt", "Pipfile", "setup.cfg", "environment.yml", "deno.json", "deno.jsonc")
WORKSPACE_FILES = ("pnpm-workspace.yaml", "go.work", "lerna.json")
TYPESCRIPT_CONFIG = "tsconfig.json"
# A package.json with no other keys only tells Node how to load its folder.
_STUB_KEYS = frozenset(["type", "main", "module", "types", "typings", "sideEffects", "browser", "exports", "private"])
# A string, which stays, or what TypeScript allows in its JSON and no parser does: a comment or a trailing comma.
_LENIENCE = re.compile(r'("(?:[^"\\]|\\.)*+")|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)|,(?=\s*+[}\]])')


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


def import_name(name: str, text: str) -> str:
    """What other packages call this one."""
    if name == "go.mod":
        return next(
            (line.split()[1] for line in text.split("\n") if line.split()[:1] == ["module"] and line.split()[1:]), ""
        )
    document = parsed(name, text)
    places = (["name"], ["lib", "name"], ["package", "name"], ["project", "name"], ["tool", "poetry", "name"])
    found = next((value for keys in places if isinstance(value := setting(document, *keys), str)), "")
    return found if name.endswith(".json") else found.replace("-", "_")


def build_folder(text: str) -> str:
    """Where a tsconfig.json puts its output."""
    folder = setting(parsed(TYPESCRIPT_CONFIG, text), "compilerOptions", "outDir")
    return folder if isinstance(folder, str) else ""

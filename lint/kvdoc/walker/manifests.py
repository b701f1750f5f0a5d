"""Reads the little that kvdoc needs from a manifest. A broken manifest is some other tool's finding."""

import re

MANIFESTS = ("package.json", "pyproject.toml", "Cargo.toml", "go.mod", "setup.py")
# These mark an application that is not packaged.
LOOSE_MANIFESTS = ("requirements.txt", "Pipfile", "setup.cfg", "environment.yml", "deno.json", "deno.jsonc")
WORKSPACE_FILES = ("pnpm-workspace.yaml", "go.work", "lerna.json")


def declares_package(name: str, text: str) -> bool:
    if name == "setup.py":
        # Many projects have a module called setup.py that has nothing to do with packaging.
        return not text.strip() or re.search(r"setuptools|distutils|(?m:^setup\()", text) is not None
    return name != "Cargo.toml" or re.search(r"(?m)^[ \t]*(\[\s*package\s*[\].]|package\.)", text) is not None


def declares_workspace(text: str) -> bool:
    return re.search(r'(?m)"workspaces"\s*:|^[ \t]*\[\s*(tool\.(uv|rye)\.)?workspace\s*\]', text) is not None


def import_name(name: str, text: str) -> str:
    """What other packages call this one."""
    pattern = {"package.json": r'"name"\s*:\s*"([^"]+)"', "go.mod": r"(?m)^module\s+(\S+)"}
    match = re.search(pattern.get(name, r"""(?m)^[ \t]*name\s*=\s*["']([^"']+)"""), text)
    if not match:
        return ""
    return match[1] if name in pattern else match[1].replace("-", "_")

"""What a run does not cover, and must not keep quiet about."""

from collections import Counter

from kvdoc.base import paths
from kvdoc.base.model import UserError
from kvdoc.base.prose import did_you_mean
from kvdoc.base.settings import CONFIG_NAME, Settings
from kvdoc.walker import files
from kvdoc.walker.discovery import Discovery
from kvdoc.walker.tree import Tree


def unread_languages(tree: Tree, found: Discovery) -> Counter[str]:
    """How many shipped files each language that kvdoc does not read has."""
    counts: Counter[str] = Counter()
    for path in tree.ids:
        language = files.OTHER_LANGUAGES.get(files.suffix(path))
        if not language or "." not in path or found.excludes(path):
            continue
        layout = found.layouts.get(paths.nearest(path, found.layouts) or "", found.outside)
        if not layout.why_unshipped(path) and files.INSTALLED_FOLDERS.isdisjoint(path.split("/")):
            counts[language] += 1
    return counts


def inner_configs(tree: Tree, found: Discovery) -> list[str]:
    """The configs below the root, which this run does not use."""
    ending = "/" + CONFIG_NAME
    configs = [path for path in tree.ids if path.endswith(ending)]
    return sorted(path for path in configs if not found.excludes(path) and not files.is_test_data(path))


def require_config_paths(tree: Tree, settings: Settings, found: Discovery) -> None:
    """A misspelt path would leave a package unchecked, and the gate green."""
    for key, listed in (("packages", settings.packages or {}), ("model-visible", settings.model_visible)):
        for pattern, listing in listed.items():
            if not found.has_match(pattern, with_passed_over=key == "packages"):
                why = f": {found.passed_over[pattern]}" if pattern in found.passed_over else ""
                hint = did_you_mean(pattern, found.layouts) or ". Correct it, or remove it."
                raise UserError(f"{listing.span}: `{key}` lists {pattern}, which matches no package{why}{hint}")
    catalog = settings.tool_catalog
    if catalog and catalog not in tree.ids and catalog not in tree.not_checked_out:
        raise UserError(f"{settings.path}: `tool-catalog` names {catalog}, which is not a file of this repository.")

"""A repository that is opened, asked and closed. The commands are thin calls on this."""

import os
from collections.abc import Sequence
from functools import cached_property
from importlib import import_module
from types import TracebackType
from typing import TYPE_CHECKING, Self

from msgspec import Struct

import kvdoc
from kvdoc.base.log import stage
from kvdoc.base.model import Known, UserError
from kvdoc.base.settings import BASELINE_NAME, CONFIG_NAME
from kvdoc.walker.files import may_reach_a_model
from kvdoc.walker.listing import PendingTree
from kvdoc.walker.root import Place

if TYPE_CHECKING:
    from collections.abc import Callable

    from kvdoc.api.rule import Ruleset
    from kvdoc.check.changes import ItemChange
    from kvdoc.check.fixes import Change
    from kvdoc.check.result import Result

MAX_NOTICES = 5


class Options(Struct, frozen=True, kw_only=True):
    config: str | None = None
    preset: str | None = None
    no_cache: bool = False
    no_baseline: bool = False
    select: Sequence[str] = ()
    ignore: Sequence[str] = ()
    # Take the list of files from git's index, and their text too unless `from_disk`.
    staged: bool = False
    from_disk: bool = False
    # The ref to compare with.
    since: str | None = None


class Workspace:
    def __init__(self, place: Place, options: Options, load_rules: "Callable[[], Ruleset]") -> None:
        """The rules come from a function, so that they can load while git lists the files."""
        self.options = options
        with stage("listing files"):
            staged_content = options.staged and not options.from_disk
            git_ids = options.since is not None
            pending = PendingTree(place, staged=options.staged, staged_content=staged_content, git_ids=git_ids)

            from kvdoc.base.cache import Cache
            from kvdoc.check.engine import Analysis
            from kvdoc.config.load import choose_rules, load_settings, require_rules
            from kvdoc.read.store import recall_hashes

            ruleset = load_rules()
            code_folders = [os.path.dirname(kvdoc.__file__), ruleset.folder]
            cache = Cache(None if options.no_cache else place.root, code_folders)
            if pending.shows_a_changed_readme():
                import_module("kvdoc.read.readme.parse")
            tree = pending.finish()
            recall_hashes(tree, cache)
        with stage("finding packages"):
            settings = load_settings(tree, options.config, options.preset, ruleset, cache)
            settings = choose_rules(settings, options.select, options.ignore, ruleset)
            require_rules(settings, ruleset)
            self.analysis = Analysis(tree, place, settings, ruleset, cache)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        self.close()

    def close(self) -> None:
        from kvdoc.read.store import remember_hashes

        analysis = self.analysis
        with stage("saving the cache"):
            remember_hashes(analysis.tree, analysis.cache)
            analysis.cache.close()
        analysis.tree.close()

    @cached_property
    def known(self) -> list[Known]:
        """The baseline's entries."""
        from kvdoc.check import baseline

        return [] if self.options.no_baseline else baseline.read(self.analysis.tree)

    def check(self) -> "Result":
        from kvdoc.check.result import conclude

        result = conclude(self.analysis, self.known)
        if self.options.since is None:
            return result
        from kvdoc.check.since import narrowed

        return narrowed(result, self.options.since, uses_baseline=not self.options.no_baseline)

    def fix(self, notify: "Callable[[str], None]", *, named: bool, dry_run: bool) -> "list[Change]":
        """Afterwards it answers as if the changes were made, even in a dry run."""
        from kvdoc.check.mending import mend

        packages = {outcome.path for outcome in self.check().outcomes} if self.options.since else None
        self.analysis, self.known, changes = mend(
            self.analysis, self.known, packages, notify, named=named, dry_run=dry_run
        )
        return changes

    def update_baseline(self) -> int:
        """Gives the number of new entries."""
        from kvdoc.check import baseline

        before = {entry.identity for entry in self.known}
        self.known = baseline.updated(self.analysis, self.known)
        baseline.write(self.analysis.tree, self.known)
        return sum(entry.identity not in before for entry in self.known)

    def staged_changes(self) -> "list[ItemChange]":
        """What the next commit does to the items. It costs nothing where only READMEs are staged."""
        if self.options.since or not any(map(may_reach_a_model, self.analysis.tree.staged)):
            return []
        from kvdoc.check.since import staged_changes

        return staged_changes(self.analysis)

    def notices(self) -> list[str]:
        """What a person should know about how this run was set up."""
        from kvdoc.walker.gaps import inner_configs

        tree, notices = self.analysis.tree, []
        for name in (CONFIG_NAME, BASELINE_NAME):
            if tree.is_index and name not in tree.ids and os.path.exists(tree.on_disk(name)):
                notices.append(f"{name} is in use, but git does not track it. `git add` it, or CI will differ.")
        configs = [config for config in inner_configs(tree, self.analysis.found) if self.analysis.is_named(config)]
        for config in configs[:MAX_NOTICES]:
            folder = os.path.relpath(os.path.dirname(tree.on_disk(config)))
            notices.append(f"{config} is not used in this run. To use it, name its folder: kvdoc check {folder}")
        return notices

    def require_packages(self) -> None:
        """A gate that found nothing to check must not pass."""
        from kvdoc.walker.gaps import require_config_paths

        analysis = self.analysis
        found, place = analysis.found, analysis.place
        require_config_paths(analysis.tree, analysis.settings, found)
        if not found.layouts:
            why = "".join(f" {folder} was passed over: {why}." for folder, why in list(found.passed_over.items())[:1])
            staged = " Only files that git's index lists count." if analysis.tree.is_index else ""
            raise UserError(
                f"no packages found in {place.root}.{why}{staged} A package is a folder with a manifest, such as"
                " package.json or pyproject.toml; for any other, put `packages: [.]` or its path in .kvdoc.yaml."
            )
        if not analysis.selected and not place.files and not all(map(analysis.is_excluded, place.folders)):
            raise UserError(f"no packages found in {', '.join(place.folders)}.")

"""kvdoc explain"""

import os
from typing import TYPE_CHECKING, Any

import click

from kvdoc.base.model import UserError
from kvdoc.base.prose import did_you_mean
from kvdoc.cli.output import print_lines
from kvdoc.cli.session import common_options, open_workspace
from kvdoc.report.terminal import Paint
from kvdoc.walker.root import locate

if TYPE_CHECKING:
    from kvdoc.check.engine import Analysis


def _complete(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[Any]:
    from click.shell_completion import CompletionItem

    from kvdoc_rules.registry import RULESET

    return [name for name in RULESET.rules if name.startswith(typed)] or [CompletionItem(typed, type="dir")]


@click.command()
@click.argument("subject", metavar="[RULE|PACKAGE]", default="", shell_complete=_complete)
@common_options
def explain(subject: str, **options: Any) -> None:
    """Show a rule's page, or why a package has its status. With no argument, list the rules."""
    from kvdoc.base.cache import Cache
    from kvdoc.config.load import load_presets
    from kvdoc.report import package_page, rule_page
    from kvdoc_rules.registry import RULESET

    paint = Paint.for_stdout()
    presets = load_presets(RULESET, Cache(None, []), options["preset"])
    if listed := [rule for rule in RULESET.rules.values() if not subject or _is_family(subject, rule.family)]:
        print_lines(f"{paint(rule.name.ljust(24), 'bold')} {rule_page.paragraphs(rule)[0]}" for rule in listed)
    elif rule := RULESET.rules.get(subject.lower()):
        print_lines([paint(rule.name, "bold"), rule_page.describe(rule, presets), "", rule_page.page(rule)])
    else:
        # The folder is not entered as a named one would be: the question is what an ordinary run makes of it.
        with open_workspace(locate([subject] if os.path.lexists(subject) else []).whole(), **options) as workspace:
            analysis = workspace.analysis
            print_lines(package_page.render(analysis, _package(analysis, subject), paint))


def _is_family(subject: str, family: str) -> bool:
    return subject == family and not os.path.lexists(subject)


def _package(analysis: "Analysis", subject: str) -> str:
    """A package by its path from here or from the root, or by its folder's or its manifest's name."""
    from kvdoc.walker.manifests import import_name
    from kvdoc.walker.root import relative

    found = analysis.found
    exists = os.path.lexists(subject)
    path = relative(os.path.realpath(subject), analysis.place.root) if exists else subject.strip("/")
    if why := found.passed_over.get(path):
        raise UserError(f"{path} is not a package: {why}. `packages` in .kvdoc.yaml replaces this guesswork.")
    if exists and (owner := analysis.owner(path)):
        return owner
    matches = [known for known in found.layouts if known == path] or [
        k for k in found.layouts if k.endswith("/" + path)
    ]
    names = (
        (known, import_name(layout.manifest, analysis.tree.text(layout.manifest)))
        for known, layout in found.layouts.items()
    )
    matches = matches or [known for known, name in names if name in (subject, subject.replace("-", "_"))]
    if len(matches) > 1:
        raise UserError(f"`{subject}` could be any of {', '.join(matches)}.")
    if not matches:
        hint = did_you_mean(subject, [*analysis.ruleset.rules, *found.layouts]) or ". `kvdoc explain` lists the rules."
        raise UserError(f"`{subject}` is neither a rule nor a package{hint}")
    return matches[0]

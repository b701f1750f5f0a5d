"""How findings point at the source line that makes a package model-visible."""

from kvdoc.model import Evidence, Related
from kvdoc.package import Package


def shown(evidence: Evidence) -> Related:
    return Related(evidence.span, f"{evidence.meaning} here")


def why_visible(package: Package) -> tuple[Related, ...]:
    return tuple(map(shown, package.evidence[:1]))

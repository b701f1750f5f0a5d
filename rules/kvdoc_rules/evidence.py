"""How findings point at the source line that makes a package model-visible."""

from kvdoc.api.package import Package
from kvdoc.base.model import Evidence, Related


def as_related(evidence: Evidence) -> Related:
    return Related(evidence.span, f"{evidence.meaning} here")


def why_visible(package: Package) -> tuple[Related, ...]:
    return tuple(map(as_related, package.evidence[:1]))

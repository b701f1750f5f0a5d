"""What the strict rules share."""

import posixpath
import re

from kvdoc.api.package import Package
from kvdoc.base.ignores import DIRECTIVE
from kvdoc.base.settings import Listing, listing_for
from kvdoc.facts.readme import Block, Entry, Field

OPENINGS = {"none": "None, as ", "indirect": "Indirectly, through "}


def short_form_listing(package: Package) -> Listing | None:
    return listing_for(package.path, package.settings.short_form)


def full_entries(package: Package) -> list[Entry]:
    """The entries of a section that is meant to be in the full form."""
    readme = package.readme
    return [] if readme.short_form or short_form_listing(package) else readme.entries


def content(blocks: list[Block]) -> list[Block]:
    """An ignore comment may stand anywhere, so it is not content."""
    return [block for block in blocks if not (block.kind == "void" and re.search(DIRECTIVE, block.text))]


def is_paragraph(block: Block) -> bool:
    """A single line counts whatever it opens with, as it does upstream."""
    return block.kind == "paragraph" or (block.kind in ("item", "quote", "html") and block.line == block.last)


def is_headed(field: Field) -> bool:
    """A label of any other kind is a noncanonical-heading, and its layout is not judged as well."""
    return field.label.markup == "atx"


def is_system_prompt(entry: Entry) -> bool:
    return re.search(r"(?ai)\bsystem prompt\b", entry.title) is not None


def fragment(title: str) -> str:
    """A heading's link fragment, in ASCII alone."""
    return "-".join(re.sub(r"[^a-z0-9 _-]", "", title.lower()).split())


def catalog_link(package: Package) -> str:
    """The tool catalog's path from the package's README."""
    return posixpath.relpath("/" + (package.settings.tool_catalog or ""), "/" + package.path)


def catalog_fragments(package: Package, field: Field | None) -> list[str]:
    if field is None or not package.settings.tool_catalog:
        return []
    return re.findall(rf"\]\({re.escape(catalog_link(package))}#([a-z0-9_-]+)\)", field.text)

"""What linking gives for one source file."""

from msgspec import Struct

from kvdoc.base.model import Evidence
from kvdoc.facts.items import Item
from kvdoc.facts.source import Flow, Template


class Draft(Struct, array_like=True, gc=False):
    """An item as one match gives it. Several may be the same item."""

    item: Item
    # The places of the literals that its text is made of.
    origins: frozenset[str]
    signal: str
    # The match hands the text to a model, and does not only define it.
    is_use: bool


class Linked(Struct, array_like=True, gc=False):
    drafts: list[Draft] = []
    evidence: list[Evidence] = []
    # The prompt variables that it registers, and the texts that may use them.
    variables: list[str] = []
    templates: list[Template] = []
    flows: list[Flow] = []
    # Why something in it could not be followed.
    fault: str = ""
    fault_line: int = 1

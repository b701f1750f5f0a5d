"""The values that pass between layers."""

from typing import Literal

from msgspec import Struct

Severity = Literal["error", "warning"]
Status = Literal["documented", "short-form", "incomplete", "missing", "exempt", "not-required"]
COVERED = ("documented", "short-form")
LACKING = ("incomplete", "missing")


class UserError(Exception):
    """kvdoc cannot run as asked. The message says why and what to do."""


class Span(Struct, frozen=True, order=True, array_like=True):
    """A place in a file. The path is relative to the root; lines and columns count from 1."""

    path: str
    line: int = 1
    column: int = 1
    # Where it ends, the column not included. With none, it runs to the end of its line.
    end_line: int = 0
    end_column: int = 0

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"


class Related(Struct, frozen=True, array_like=True):
    """Another place that a finding involves."""

    span: Span
    note: str


class Edit(Struct, frozen=True, array_like=True):
    """Replaces the lines from `start` up to, not including, `stop`. A number in `lines` moves that old line here."""

    start: int
    stop: int
    lines: tuple[str | int, ...]


class Fix(Struct, frozen=True, array_like=True):
    """The edits that mend one finding. They are made together or not at all."""

    path: str
    edits: tuple[Edit, ...]


class Finding(Struct, frozen=True, array_like=True, kw_only=True):
    """One defect. A rule fills in what it saw; the engine adds the rule's name, severity and package."""

    span: Span
    message: str
    help: str
    # Tells this finding from others of its rule in its file. Baselines store it, so it holds no line number.
    subject: str = ""
    related: tuple[Related, ...] = ()
    fix: Fix | None = None
    # Where a README and the source differ: the words before, the README's, the source's, and those after.
    differences: tuple[tuple[str, str, str, str], ...] = ()
    # What makes it as bad as it is. A baseline entry covers it only while it gains no mark.
    marks: tuple[str, ...] = ()
    rule: str = ""
    severity: Severity = "error"
    package: str | None = None

    @property
    def fixable(self) -> bool:
        return self.fix is not None

    @property
    def help_with_legend(self) -> str:
        """For a format that has only the message in which to show the differences."""
        return f"The diff reads [-README-] {{+source+}}. {self.help}" if self.differences else self.help

    @property
    def identity(self) -> tuple[str, str, str]:
        return self.span.path, self.rule, self.subject


class Known(Struct, frozen=True, order=True, omit_defaults=True):
    """A baseline's entry: a finding without its line, so that edits around it change nothing."""

    path: str
    rule: str
    subject: str
    # With none, it covers the finding whatever its marks.
    marks: tuple[str, ...] = ()

    @property
    def identity(self) -> tuple[str, str, str]:
        return self.path, self.rule, self.subject

    def covers(self, finding: Finding) -> bool:
        return not self.marks or set(finding.marks) <= set(self.marks)


class Ignore(Struct, frozen=True, array_like=True):
    """A comment that silences one rule on its own line and the next."""

    rule: str
    line: int
    column: int


class Evidence(Struct, frozen=True, array_like=True):
    """A line that makes a package model-visible."""

    span: Span
    signal: str
    kind: str
    sure: bool
    has_item: bool = False

    @property
    def contradicts_none(self) -> bool:
        return self.sure and self.kind in ("tool", "prompt")

    @property
    def meaning(self) -> str:
        return {
            "tool": "a tool is defined",
            "prompt": "prompt text is set",
            "message": "a message is added to the request",
            "history": "the history is trimmed",
            "adapter": "a request is shaped",
            "config": "the config calls it model-visible",
        }[self.kind]


class Outcome(Struct, frozen=True, array_like=True, gc=False):
    """The verdict on one package."""

    path: str
    status: Status
    readme: str | None
    has_cache_field: bool
    is_unreadable: bool
    evidence: tuple[Evidence, ...]
    findings: tuple[Finding, ...]
    is_listed: bool
    # Where the cache has its items, if it has any.
    items_key: str


class Figure(Struct, frozen=True):
    covered: int
    total: int

    @property
    def percent(self) -> str:
        """Rounded down, so that only a full figure reads 100%."""
        if not self.total:
            return "n/a"
        return f"{self.covered * 1000 // self.total / 10:g}%"

    def reaches(self, percent: float) -> bool:
        from fractions import Fraction

        return self.covered * 100 >= Fraction(str(percent)) * self.total

    def __str__(self) -> str:
        return f"{self.covered}/{self.total}"


class Coverage(Struct, frozen=True):
    readmes: Figure
    packages: Figure
    required: Figure

    @classmethod
    def of(cls, outcomes: list[Outcome], indexes: dict[str, bool]) -> "Coverage":
        """`indexes` says, for each folder README, whether it has a filled KV Cache effect field."""
        readmes = [o.has_cache_field for o in outcomes if o.readme] + list(indexes.values())
        covered = sum(o.status in COVERED for o in outcomes)
        lacking = sum(o.status in LACKING for o in outcomes)
        return cls(
            Figure(sum(readmes), len(readmes)), Figure(covered, len(outcomes)), Figure(covered, covered + lacking)
        )

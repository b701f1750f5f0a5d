"""Turns the flows of one hazard into findings, with the README's promise beside them."""

import re
from collections.abc import Callable, Iterable, Iterator

from kvdoc.api.package import Package
from kvdoc.base.model import Finding, Related, Span
from kvdoc.facts.linked import Flow
from kvdoc.facts.readme import CACHE, cache_class
from kvdoc_rules.topics import MENTIONS

MAX_STEPS_SHOWN = 4
_ADMISSION = (
    r"(?i)\b(replac\w+|rewrit\w+|drop\w*|trim\w*|truncat\w+|prun\w+|compact\w+|slid\w+)\b[^.;]{0,60}"
    r"\b(history|window|(earlier|older|old|oldest|previous|prior) [\w -]{0,20}(messages?|turns?|results?|tokens))"
    r"|\bindependent\b[^.;]{0,30}\b(request|call)|\b(request|call)s?\b[^.;]{0,30}\bindependent\b|独立.{0,6}请求|替换.{0,10}历史"
)
_NEGATION = r"(?i)\b(no|not|never|nothing|neither|nor|without)\b[^.;,]{0,30}$|n't [^.;,]{0,30}$|不[^。；，]{0,4}$"


def findings(package: Package, flows: Iterable[Flow], message: Callable[[Flow], str], advice: str) -> Iterator[Finding]:
    for flow in flows:
        origin, *rest = flow.path
        steps = [Related(span, "it passes through here") for span in _some(rest[:-1])]
        steps += [Related(span, f"it reaches the {flow.sink} here") for span in rest[-1:]]
        if flow.declared and all(
            (span.path, span.line) != (flow.declared.path, flow.declared.line) for span in flow.path
        ):
            steps.insert(0, Related(flow.declared, "it is declared here"))
        marks = ("daily",) if flow.daily else ("daily", "any time")
        yield Finding(
            span=origin,
            message=message(flow),
            help=advice,
            subject=f"{flow.sink}/{''.join(flow.code.split())[:60]}",
            related=(*steps, *_promise(package, flow)),
            marks=marks if flow.hazard == "volatile" else (flow.hazard,),
        )


def _some(spans: list[Span]) -> list[Span]:
    """The first line in each file, and then as many of the earliest as there is room for."""
    firsts = {span.path: span for span in reversed(spans)}.values()
    shown = [*firsts, *(span for span in spans if span not in firsts)][:MAX_STEPS_SHOWN]
    return [span for span in spans if span in shown]


def history_findings(package: Package, hazard: str, message: str, advice: str) -> Iterator[Finding]:
    """Silent where the README owns up to replacing history, or says that the call is independent."""
    found = list(
        findings(package, [flow for flow in package.flows if flow.hazard == hazard], lambda _: message, advice)
    )
    if found and not any(_owns_up(field.text) for field in package.readme.fields(CACHE)):
        yield from found


def _owns_up(claim: str) -> bool:
    admissions = re.finditer(_ADMISSION, claim)
    return cache_class(claim) in ("replacing", "independent") or any(
        not re.search(_NEGATION, claim[: admission.start()]) for admission in admissions
    )


def _promise(package: Package, flow: Flow) -> list[Related]:
    """The claim that a break contradicts most plainly: one of stability, in the entry about that part of a request."""
    claims = []
    for entry in package.readme.parts:
        is_about_tools = bool(entry.heading and re.search(MENTIONS["tool"], entry.heading.text))
        for field in entry.fields:
            if field.name == CACHE and field.filled:
                is_elsewhere = is_about_tools != flow.reaches_tools
                claims.append((is_elsewhere, cache_class(field.text) != "prefix-stable", field.claim_line))
    return [Related(package.at(min(claims)[-1]), "the README promises this")] if claims else []

"""OpenTelemetry spans: OTLP JSON, or one flat span. Their attributes follow one of two conventions."""

from collections.abc import Iterator
from typing import Any

from kvdoc.trace.call import Call, listed, member
from kvdoc.trace.logs import genai, openinference
from kvdoc.trace.logs.values import mapping, seconds

KEYS = ("resourceSpans", "resource_spans", "attributes")
_ERRORS = (2, "ERROR", "STATUS_CODE_ERROR")


def calls(record: dict[str, Any]) -> Iterator[Call]:
    spans = [record] if "attributes" in record else []
    for resource in listed(member(record, "resourceSpans", "resource_spans")):
        for scope in listed(member(resource, "scopeSpans", "scope_spans")):
            spans += listed(member(scope, "spans"))
    for span in spans:
        attributes = member(span, "attributes")
        if call := from_attributes(_untyped_pairs(attributes) if isinstance(attributes, list) else mapping(attributes)):
            call.time = seconds(member(span, "startTimeUnixNano", "start_time_unix_nano", "start_time", "startTime"))
            call.failed = member(member(span, "status"), "code", "status_code") in _ERRORS
            yield call


def from_attributes(attributes: dict[str, Any]) -> Call | None:
    return openinference.call(attributes) or genai.call(attributes)


def _untyped_pairs(pairs: Any) -> dict[str, Any]:
    return {str(member(pair, "key")): _untyped(member(pair, "value")) for pair in listed(pairs)}


def _untyped(value: Any) -> Any:
    if array := member(value, "arrayValue"):
        return [_untyped(item) for item in listed(member(array, "values"))]
    if pairs := member(value, "kvlistValue"):
        return _untyped_pairs(member(pairs, "values"))
    return next(iter(mapping(value).values()), None)

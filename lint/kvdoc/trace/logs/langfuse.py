"""Langfuse: a trace with its observations, or one observation."""

from collections.abc import Iterator
from typing import Any

from kvdoc.trace.call import Call, Usage, listed, member
from kvdoc.trace.logs import spans
from kvdoc.trace.logs.values import mapping, parsed, rebuilt_call, seconds

KEYS = ("observations", "traceId", "usageDetails", "usage_details")


def calls(record: dict[str, Any]) -> Iterator[Call]:
    for observation in listed(record.get("observations")) or [record]:
        if member(observation, "type") != "GENERATION":
            continue
        metadata = mapping(observation.get("metadata"))
        call = spans.from_attributes(mapping(metadata.get("attributes"))) or _from_input(observation, metadata)
        call.time = seconds(member(observation, "startTime", "start_time"))
        call.failed, call.id = observation.get("level") == "ERROR", str(observation.get("id") or "")
        yield call


def _from_input(observation: dict[str, Any], metadata: dict[str, Any]) -> Call:
    given = parsed(observation.get("input"))
    body = {key: parsed(value) for key, value in mapping(observation.get("modelParameters")).items()}
    body |= {"model": observation.get("model"), "tools": parsed(metadata.get("tools")) or body.get("tools")}
    if isinstance(given, dict):
        body |= given
    else:
        # The items of OpenAI's Responses need have no role.
        body["messages" if all(member(item, "role") for item in listed(given)) else "input"] = given
    call = rebuilt_call(body, None, failed=False)
    # Langfuse counts each kind of input apart.
    details = mapping(member(observation, "usageDetails", "usage_details"))
    inputs = {name: count for name, count in details.items() if "input" in name and isinstance(count, int)}
    cached = [count for name, count in inputs.items() if "cached" in name or "cache_read" in name]
    call.usage = Usage(sum(cached) if cached else None, sum(inputs.values()) or None)
    return call

"""LiteLLM's standard logging payload."""

from collections.abc import Iterator
from typing import Any

from kvdoc.trace.call import Call, member
from kvdoc.trace.logs.values import counts_in, mapping, parsed, payload, rebuilt_call

KEYS = ("call_type", "model_parameters")


def calls(record: dict[str, Any]) -> Iterator[Call]:
    name = "input" if "responses" in str(record.get("call_type")) else "messages"
    body = mapping(record.get("model_parameters")) | {
        "model": record.get("model"),
        name: parsed(record.get("messages")),
    }
    time = member(record, "startTime", "start_time")
    call = rebuilt_call(body, time, failed=record.get("status") == "failure")
    call.counts = counts_in(payload(record.get("response")))
    yield call

"""LangSmith: one run, or the SDK's upload, which posts a run and patches it when it ends."""

from collections.abc import Iterator
from typing import Any

from kvdoc.trace.call import Call, Usage, listed, member
from kvdoc.trace.logs.values import counts_in, mapping, payload, rebuilt_call, usage_of

KEYS = ("run_type", "post", "patch")
_ROLES = {"human": "user", "ai": "assistant"}


def calls(record: dict[str, Any]) -> Iterator[Call]:
    runs: dict[str, dict[str, Any]] = {}
    for part in [*listed(record.get("post")), *listed(record.get("patch"))] or [record]:
        runs.setdefault(str(member(part, "id")), {}).update({key: one for key, one in mapping(part).items() if one})
    for run in runs.values():
        if run.get("run_type") != "llm":
            continue
        body = mapping(member(run.get("extra"), "invocation_params")) | mapping(run.get("inputs"))
        messages = listed(body.get("messages"))
        # LangChain gives a batch of conversations, in its own classes.
        if messages and isinstance(messages[0], list):
            body["messages"] = list(map(_message, messages[0]))
        call = rebuilt_call(body, run.get("start_time"), failed="error" in run, id=run.get("id"))
        call.counts = counts_in(payload(run.get("outputs")))
        if usage := member(run.get("outputs"), "usage_metadata"):
            call.usage = _usage(mapping(usage))
        yield call


def _usage(usage: dict[str, Any]) -> Usage:
    return usage_of(usage | mapping(usage.get("input_token_details")), ("cache_read",), ("input_tokens",))


def _message(serialized: Any) -> dict[str, Any]:
    fields = mapping(member(serialized, "kwargs", "data") or serialized)
    class_path = listed(member(serialized, "id")) or [""]
    kind = str(fields.get("type") or class_path[-1]).removesuffix("Chunk").removesuffix("Message").lower()
    kept = {key: fields.get(key) for key in ("content", "tool_calls", "tool_call_id")}
    return kept | {"role": fields.get("role") or _ROLES.get(kind, kind)}

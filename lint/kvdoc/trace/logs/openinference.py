"""A span in the OpenInference convention."""

from typing import Any

from kvdoc.trace.call import Call, member
from kvdoc.trace.logs.attributes import numbered
from kvdoc.trace.logs.values import mapping, parsed, payload, rebuilt_call, usage_of


def call(attributes: dict[str, Any]) -> Call | None:
    if attributes.get("openinference.span.kind") != "LLM":
        return None
    sent = attributes.get("input.value")
    if "model" in (whole := mapping(sent)) and member(whole, "messages", "input", "contents"):
        found = Call(payload(sent))
    elif messages := numbered(attributes, "llm.input_messages."):
        parameters = mapping(attributes.get("llm.invocation_parameters"))
        body = {
            "model": parameters.get("model") or attributes.get("llm.model_name"),
            "tools": [parsed(tool.get("tool.json_schema")) for tool in numbered(attributes, "llm.tools.")],
            "messages": list(map(_message, messages)),
        }
        # The instructions are among the messages too.
        found = rebuilt_call(parameters | {"instructions": None, "system": None} | body, None, failed=False)
    else:
        return None
    found.usage = usage_of(attributes, ("llm.token_count.prompt_details.cache_read",), ("llm.token_count.prompt",))
    return found


def _message(fields: dict[str, Any]) -> dict[str, Any]:
    parts = [_within(part, "message_content.") for part in numbered(fields, "message.contents.")]
    message = {key: value for key, value in _within(fields, "message.").items() if not key.startswith("contents.")}
    return message | {"content": parts} if parts else message


def _within(fields: dict[str, Any], prefix: str) -> dict[str, Any]:
    return {key.removeprefix(prefix): value for key, value in fields.items()}

"""A span in OpenTelemetry's GenAI convention."""

from typing import Any

from kvdoc.trace.call import Call, listed, member
from kvdoc.trace.logs.attributes import numbered
from kvdoc.trace.logs.values import parsed, rebuilt_call, usage_of

# An agent's span repeats the messages of its calls.
_OPERATIONS = (None, "chat", "generate_content", "text_completion")
_CACHED = tuple(f"gen_ai.usage.{name}" for name in ("cache_read.input_tokens", "cache_read_input_tokens"))
_TOTAL = ("gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens")


def call(attributes: dict[str, Any]) -> Call | None:
    messages = listed(parsed(attributes.get("gen_ai.input.messages"))) or numbered(attributes, "gen_ai.prompt.")
    if not messages or attributes.get("gen_ai.operation.name") not in _OPERATIONS:
        return None
    system = parsed(attributes.get("gen_ai.system_instructions"))
    older_tools = [
        {key: parsed(value) for key, value in tool.items()} for tool in numbered(attributes, "llm.request.functions.")
    ]
    body = {
        "model": member(attributes, "gen_ai.request.model", "gen_ai.response.model"),
        "tools": parsed(attributes.get("gen_ai.tool.definitions")) or older_tools,
        "messages": [{"role": "system", "content": system}, *messages] if system else messages,
    }
    found = rebuilt_call(body, None, failed=False)
    found.usage = usage_of(attributes, _CACHED, _TOTAL)
    return found

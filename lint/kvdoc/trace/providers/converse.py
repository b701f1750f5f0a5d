"""Bedrock's Converse."""

from typing import Any

from kvdoc.trace.call import Counts, Usage, listed, member
from kvdoc.trace.providers import claude
from kvdoc.trace.providers.provider import HOUR, Caching, Provider, RequestBody


class Converse(Provider):
    tool_fields = ("toolConfig",)
    system_fields = ("system",)
    message_parameters = (
        "toolConfig.toolChoice",
        "additionalModelRequestFields.thinking",
        "additionalModelRequestFields.output_config",
    )
    marker = "cachePoint"
    look_back = claude.LOOK_BACK
    lifetime = HOUR

    def understands(self, body: RequestBody) -> bool:
        if body.url.endswith(("/converse", "/converse-stream")) or body.has("modelId", "toolConfig", "inferenceConfig"):
            return True
        if body.has("model", "anthropic_version"):
            return False
        # Its blocks have no `type`.
        blocks = listed(member(next(iter(listed(body.get("messages"))), None), "content"))
        return bool(blocks) and member(blocks[0], "type") is None

    def usage(self, counts: Counts) -> Usage:
        if "inputTokens" not in counts:
            return Usage(None, None)
        cached = counts.get("cacheReadInputTokens", 0)
        return Usage(cached, counts["inputTokens"] + cached + counts.get("cacheWriteInputTokens", 0))

    def caching(self, body: RequestBody, *, has_marks: bool) -> Caching:
        # Many of Bedrock's other models take no cache point at all.
        return "marked" if body.verbatim and (has_marks or claude.is_claude(body.model)) else "unknown"

    def tools(self, declared: Any) -> list[Any]:
        return [member(tool, "toolSpec") or tool for tool in listed(member(declared, "tools"))]

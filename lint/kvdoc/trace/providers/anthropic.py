"""Anthropic's Messages, also as Vertex and Bedrock host them."""

from typing import Any

from kvdoc.trace.call import Counts, Usage, listed, member
from kvdoc.trace.providers import claude
from kvdoc.trace.providers.openai import Chat
from kvdoc.trace.providers.provider import HOUR, Caching, Provider, RequestBody


class Anthropic(Provider):
    system_fields = ("system",)
    system_parameters = ("speed", "citations")
    message_parameters = ("tool_choice", "thinking", "output_config", "effort")
    marker = "cache_control"
    look_back = claude.LOOK_BACK
    lifetime = HOUR

    def understands(self, body: RequestBody) -> bool:
        if body.url.endswith(("/messages", "/completions")):
            return body.url.endswith("/messages")
        if body.has("system", "anthropic_version") or body.model.startswith("claude"):
            return True
        return b'"input_schema"' in bytes(body.fields.get("tools", b""))

    def usage(self, counts: Counts) -> Usage:
        # A gateway answers in OpenAI's terms.
        if "prompt_tokens" in counts or "input_tokens" not in counts:
            return Chat().usage(counts)
        cached, written = counts.get("cache_read_input_tokens"), counts.get("cache_creation_input_tokens", 0)
        return Usage(cached, counts["input_tokens"] + (cached or 0) + written)

    def minimum(self, model: str) -> int:
        return claude.minimum(model)

    def caching(self, body: RequestBody, *, has_marks: bool) -> Caching:
        # Other makers offer this API too, and cache without markers.
        if not claude.is_claude(body.model) and body.model and (body.url or not has_marks):
            return "automatic"
        # Anthropic itself requires `max_tokens`. A body without it is a gateway's, which may add markers.
        return "marked" if body.verbatim and (has_marks or body.url or body.has("max_tokens")) else "unknown"

    def system(self, body: RequestBody) -> Any:
        system = body.get("system")
        first = str(member(next(iter(listed(system)), None), "text"))
        is_own_api = not body.url or "api.anthropic.com" in body.url
        return system[1:] if is_own_api and first.startswith("x-anthropic-billing-header:") else system

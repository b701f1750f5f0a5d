"""OpenAI's Chat Completions and Responses, also as Azure and other hosts offer them."""

from typing import Any

from kvdoc.trace.call import Counts, Usage, member
from kvdoc.trace.providers import claude
from kvdoc.trace.providers.provider import Caching, Provider, RequestBody

CHAT_PARAMETERS = ("parallel_tool_calls", "response_format", "reasoning_effort", "verbosity")
RESPONSES_PARAMETERS = ("parallel_tool_calls", "text.format", "reasoning.effort", "text.verbosity")
_ROUTING = ("prompt_cache_key", "service_tier")


class Chat(Provider):
    tool_fields = ("tools", "functions")
    parameters: tuple[str, ...] = (*CHAT_PARAMETERS, *_ROUTING)
    marker = "prompt_cache_breakpoint"

    def understands(self, body: RequestBody) -> bool:
        return True

    def usage(self, counts: Counts) -> Usage:
        cached = member(counts, "prompt_cache_hit_tokens", "cached_tokens", "cache_read_input_tokens")
        return Usage(cached, member(counts, "prompt_tokens", "input_tokens"))

    def caching(self, body: RequestBody, *, has_marks: bool) -> Caching:
        # A gateway passes Claude's markers on, and may add its own. OpenRouter adds none.
        if claude.is_claude(body.model):
            return "marked" if (has_marks or "openrouter.ai" in body.url) and body.verbatim else "unknown"
        if body.get("prompt_cache_options.mode") == "explicit":
            return "marked" if body.verbatim else "unknown"
        return "automatic"

    def tools(self, declared: Any) -> list[Any]:
        return [member(tool, "function") or tool for tool in super().tools(declared)]


class Responses(Chat):
    list_name = "input"
    system_fields = ("instructions",)
    parameters: tuple[str, ...] = (*RESPONSES_PARAMETERS, *_ROUTING)
    chain_fields = ("previous_response_id", "conversation")

    def understands(self, body: RequestBody) -> bool:
        return bool(body.model) and not body.has("messages") and memoryview(body.fields["input"])[0] in b'["'

"""Gemini's generateContent and Interactions."""

from typing import Any

from kvdoc.trace.call import Counts, Usage, listed, member
from kvdoc.trace.providers.provider import Provider, RequestBody


class Gemini(Provider):
    list_name = "contents"
    system_fields = ("systemInstruction", "system_instruction")
    parameters = ("cachedContent", "cached_content")

    def understands(self, body: RequestBody) -> bool:
        return True

    def usage(self, counts: Counts) -> Usage:
        total = member(counts, "promptTokenCount", "total_input_tokens")
        cached = member(counts, "cachedContentTokenCount", "total_cached_tokens")
        # On a miss, the cached count is left out.
        return Usage(cached or (None if total is None else 0), total)

    def minimum(self, model: str) -> int:
        return 2048 if "gemini-2" in model else 4096

    def tools(self, declared: Any) -> list[Any]:
        tools = []
        for group in super().tools(declared):
            tools += listed(member(group, "functionDeclarations", "function_declarations")) or [group]
        return tools


class Interactions(Gemini):
    list_name = "input"
    chain_fields = ("previous_interaction_id",)

    def understands(self, body: RequestBody) -> bool:
        if body.url:
            return body.url.endswith("/interactions")
        return body.has("system_instruction", "previous_interaction_id") or body.model.startswith("gemini")

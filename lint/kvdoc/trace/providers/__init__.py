"""One adapter for each provider: where a body keeps its sections, and what its cache goes by."""

import re

from kvdoc.trace.providers.anthropic import Anthropic
from kvdoc.trace.providers.converse import Converse
from kvdoc.trace.providers.deepseek import DeepSeek, DeepSeekResponses
from kvdoc.trace.providers.gemini import Gemini, Interactions
from kvdoc.trace.providers.openai import Chat, Responses
from kvdoc.trace.providers.provider import Provider, RequestBody

# The more particular come first.
PROVIDERS = (Gemini(), Interactions(), DeepSeekResponses(), Responses(), Converse(), Anthropic(), DeepSeek(), Chat())
MARKERS = frozenset(provider.marker for provider in PROVIDERS if provider.marker)
_NOT_GENERATION = re.compile(
    r"(?i)count[-_]?tokens|input_tokens|cachedContents|embed|moderation|rerank|/(audio|images|threads)/"
)


def provider_of(body: RequestBody) -> Provider | None:
    if _NOT_GENERATION.search(body.url) or _NOT_GENERATION.search(body.model):
        return None
    return next((one for one in PROVIDERS if one.list_name in body.fields and one.understands(body)), None)

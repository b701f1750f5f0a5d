"""DeepSeek, which takes OpenAI's bodies. It routes by no key, and caches from a far shorter prefix."""

from kvdoc.trace.providers.openai import CHAT_PARAMETERS, RESPONSES_PARAMETERS, Chat, Responses
from kvdoc.trace.providers.provider import HOUR, RequestBody


class DeepSeek(Chat):
    parameters: tuple[str, ...] = CHAT_PARAMETERS
    lifetime = 72 * HOUR

    def understands(self, body: RequestBody) -> bool:
        return "deepseek.com" in body.url or (not body.url and body.model.startswith("deepseek"))

    def minimum(self, model: str) -> int:
        return 128


class DeepSeekResponses(DeepSeek, Responses):
    parameters = RESPONSES_PARAMETERS

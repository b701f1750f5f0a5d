from anthropic import Anthropic

SYSTEM_PROMPT = "Summarise this support conversation. Keep every order number."


def summarise(client: Anthropic, model: str, history: list[dict[str, str]]) -> str:
    transcript = "\n".join(f"{turn['role']}: {turn['content']}" for turn in history)
    messages = [{"role": "user", "content": transcript}]
    return client.messages.create(model=model, max_tokens=300, system=SYSTEM_PROMPT, messages=messages).content[0].text

from datetime import datetime

from anthropic import Anthropic


def route(client: Anthropic, model: str, ticket: str) -> str:
    now = datetime.now().strftime("%A %H:%M")
    system = f"It is {now}. Reply with the queue for this ticket: billing, delivery or other."
    messages = [{"role": "user", "content": ticket}]
    return client.messages.create(model=model, max_tokens=5, system=system, messages=messages).content[0].text

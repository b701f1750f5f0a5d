"""The one estimate of what a text costs. No tokenizer predicts every provider, and none ships its vocabulary."""

BYTES_PER_TOKEN = 4


def tokens_in_bytes(size: int) -> int:
    return -(-size // BYTES_PER_TOKEN)


def tokens_in(text: str) -> int:
    return tokens_in_bytes(len(text.encode(errors="replace")))

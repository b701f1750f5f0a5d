"""Turns a file's bytes into text with plain line feeds, and states the limits on input."""

MAX_TEXT_BYTES = 2 * 1024 * 1024
MAX_DOCUMENT_BYTES = 50 * 1024 * 1024
MAX_DEPTH = 100
MAX_NODES = 1_000_000
TOO_DEEP = f"is nested deeper than the limit of {MAX_DEPTH} levels"
TOO_MANY = "has more than the limit of a million nodes, counting what aliases expand to"


class Unreadable(Exception):
    """A file cannot be read. The message completes "this file ..."."""

    def __init__(self, cause: str, line: int = 1) -> None:
        super().__init__(cause)
        self.line = line


def decode(data: bytes, errors: str = "strict") -> str:
    try:
        text = data.decode("utf-8-sig", errors)
    except UnicodeDecodeError as error:
        cause = f"is not UTF-8 (byte 0x{error.object[error.start]:02x} cannot be decoded)"
        raise Unreadable(cause, data.count(b"\n", 0, error.start) + 1) from None
    if "\0" in text:
        raise Unreadable("holds NUL bytes, so it is binary or UTF-16")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def read_document(path: str) -> bytes:
    """A whole YAML or JSON file."""
    try:
        with open(path, "rb") as stream:
            data = stream.read(MAX_DOCUMENT_BYTES + 1)
    except OSError as error:
        raise Unreadable(f"cannot be read: {error.strerror}") from None
    if len(data) > MAX_DOCUMENT_BYTES:
        raise Unreadable("is larger than the limit of 50 MB")
    return data

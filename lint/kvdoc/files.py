"""Writes a file whole or not at all."""

import os
from contextlib import suppress

from kvdoc.model import UserError


def write_atomically(path: str, data: bytes) -> None:
    """Keeps the file's mode. A link is replaced, never written through."""
    draft = f"{path}.{os.getpid()}.tmp"
    try:
        with open(draft, "xb") as stream:
            stream.write(data)
        with suppress(FileNotFoundError):
            os.chmod(draft, os.stat(path).st_mode)
        os.replace(draft, path)
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            os.remove(draft)


def write_output(path: str, data: bytes) -> None:
    """Writes where the user said, which may be through a link or to a device such as /dev/stdout."""
    if os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path):
        with open(path, "wb") as stream:
            stream.write(data)
    else:
        write_atomically(os.path.realpath(path) if os.path.islink(path) else path, data)

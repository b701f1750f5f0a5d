"""Writes a file whole or not at all."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress

from kvdoc.base.model import UserError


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


def write_output(path: str, data: bytes, inputs: Iterable[str]) -> None:
    """Writes where the user said, which may be through a link, or to a stream such as /dev/stdout."""
    if os.path.isfile(path):
        target = os.stat(path)
        for file in inputs:
            with suppress(OSError):
                if os.path.samestat(target, os.stat(file)):
                    raise UserError(f"--output would replace {path}, which this run reads. Name another file.")
    is_device = os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)
    number = _descriptor(path)
    if is_device or number is not None:
        # Opening a descriptor's name anew would lose its place in a file that the shell redirected it to.
        with open(path, "ab") if number is None else open(number, "wb", closefd=False) as stream:
            stream.write(data)
    else:
        write_atomically(os.path.realpath(path) if os.path.islink(path) else path, data)


def _descriptor(path: str) -> int | None:
    name = os.path.abspath(path)
    if numbered := re.fullmatch(r"/(?:dev|proc/self)/fd/(\d+)", name):
        return int(numbered[1])
    return {"/dev/stdout": 1, "/dev/stderr": 2}.get(name)

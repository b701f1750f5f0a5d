"""Asks git which files there are. Nothing here writes to the index or the work tree."""

import os
import subprocess
from contextlib import suppress
from typing import IO, cast

from kvdoc.base.model import UserError
from kvdoc.walker.root import relative

LINK_MODE = "120000"
SUBMODULE_MODE = "160000"


class GitError(UserError):
    pass


class GitMissing(GitError):
    pass


class Git:
    def __init__(self, top: str, root: str) -> None:
        # Git runs at the top: hooks set GIT_DIR and a relative GIT_INDEX_FILE, which only hold there.
        self.top = top
        inner = relative(root, top)
        self.prefix = "" if inner == "." else inner + "/"
        self._readers: dict[int, subprocess.Popen[bytes]] = {}

    def __getstate__(self) -> dict[str, object]:
        return self.__dict__ | {"_readers": {}}

    def start(self, *arguments: str) -> "subprocess.Popen[bytes]":
        command = ["git", "--no-optional-locks", "--literal-pathspecs", *arguments]
        pipe = subprocess.PIPE
        try:
            return subprocess.Popen(command, cwd=self.top, stdin=pipe, stdout=pipe, stderr=pipe)
        except OSError as error:
            raise GitMissing(f"cannot run git: {error.strerror}") from None

    def start_listing(self, *arguments: str) -> "subprocess.Popen[bytes]":
        return self.start(*arguments, "--", self.prefix or ".")

    @staticmethod
    def output(process: "subprocess.Popen[bytes]") -> str:
        out, errors = process.communicate()
        if process.returncode:
            raise GitError("git failed: " + " ".join(errors.decode(errors="replace").split()))
        return out.decode(errors="replace")

    def head(self) -> str:
        """The commit that is checked out, or nothing before the first."""
        return self.start("rev-parse", "-q", "--verify", "--short", "HEAD").communicate()[0].decode().strip()

    def merge_base(self, ref: str) -> str:
        if ref == "HEAD" and self.head():
            return ref
        try:
            commit = self.output(self.start("rev-parse", "--verify", "-q", "--end-of-options", ref + "^{commit}"))
        except GitError:
            remedy = "Fetch it first; in GitHub Actions, check out with `fetch-depth: 0`."
            raise UserError(f"git does not know the ref `{ref}`. {remedy}") from None
        try:
            return self.output(self.start("merge-base", commit.strip(), "HEAD")).strip()
        except GitError:
            shallow = self.output(self.start("rev-parse", "--is-shallow-repository")).strip() == "true"
            remedy = (
                "This clone is shallow: run `git fetch --unshallow`, or check out with `fetch-depth: 0`."
                if shallow
                else "Name a ref that shares history with HEAD."
            )
            raise UserError(f"`{ref}` and HEAD have no merge base. {remedy}") from None

    def filtered(self, listed: list[str]) -> set[str]:
        """The files whose content on disk a filter makes, so that a blob's id says nothing of it."""
        process = self.start("check-attr", "-z", "--stdin", "filter", "working-tree-encoding")
        asked = "".join(f"{self.prefix}{path}\0" for path in listed)
        fields = process.communicate(asked.encode())[0].decode(errors="replace").split("\0")
        answers = zip(fields[::3], fields[2::3], strict=False)
        return {path.removeprefix(self.prefix) for path, value in answers if value not in ("unspecified", "unset")}

    def smudged(self, name: str, path: str) -> bytes:
        """A blob as a checkout would write it."""
        process = self.start("cat-file", "--filters", f"--path={self.prefix}{path}", name)
        data, errors = process.communicate()
        if process.returncode:
            raise GitError(f"git cannot give the content of {path}: {errors.decode(errors='replace').strip()}")
        return data

    def close(self) -> None:
        if process := self._readers.pop(os.getpid(), None):
            process.kill()
            process.wait()

    def blob(self, name: str, limit: int) -> bytes:
        """At most `limit` bytes of it."""
        # A forked worker must not share its parent's pipe.
        process = self._readers.get(os.getpid()) or self._readers.setdefault(
            os.getpid(), self.start("cat-file", "--batch")
        )
        ask, answer = cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)
        with suppress(BrokenPipeError):
            ask.write(name.encode() + b"\n")
            ask.flush()
        header = answer.readline().split()
        if len(header) != 3:
            raise GitError(f"git does not hold object {name[:12]}. In a partial clone, fetch it while online.")
        size = int(header[2])
        data = answer.read(min(size, limit))
        left = size - len(data) + 1
        while left and (skipped := answer.read(min(left, 1 << 20))):
            left -= len(skipped)
        return data

"""Asks git which files there are. Nothing here writes to the index or the work tree."""

import os
import subprocess
from typing import IO, cast

from kvdoc.model import UserError
from kvdoc.walker.root import relative

LINK_MODE = "120000"
SUBMODULE_MODE = "160000"


class GitError(UserError):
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
            raise GitError(f"cannot run git: {error.strerror}") from None

    def start_listing(self, *arguments: str) -> "subprocess.Popen[bytes]":
        return self.start(*arguments, "--", self.prefix or ".")

    @staticmethod
    def output(process: "subprocess.Popen[bytes]") -> str:
        out, errors = process.communicate()
        if process.returncode:
            raise GitError("git failed: " + errors.decode(errors="replace").strip())
        return out.decode(errors="replace")

    def merge_base(self, ref: str) -> str:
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

    def blob(self, name: str, limit: int) -> bytes:
        """At most `limit` bytes of it."""
        # A forked worker must not share its parent's pipe.
        process = self._readers.get(os.getpid()) or self._readers.setdefault(
            os.getpid(), self.start("cat-file", "--batch")
        )
        ask, answer = cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)
        ask.write(name.encode() + b"\n")
        ask.flush()
        header = answer.readline().split()
        if len(header) != 3:
            raise FileNotFoundError(2, "git does not hold its content")
        size = int(header[2])
        data = answer.read(min(size, limit))
        left = size - len(data) + 1
        while left and (skipped := answer.read(min(left, 1 << 20))):
            left -= len(skipped)
        return data

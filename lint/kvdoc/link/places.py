"""Where a name stands in a file. Many results look for the same callers, so each search is made once in a run."""

import re
from collections import defaultdict
from functools import lru_cache

from kvdoc.base.spots import lines_at
from kvdoc.facts.code import Body, last_name
from kvdoc.read.store import Store

SEARCHES_KEPT = 20_000


class Places:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.lines_matching = lru_cache(SEARCHES_KEPT)(self._lines_matching)
        # Each body is kept too, so that no other takes its id.
        self._calls: dict[int, tuple[Body, dict[str, list[int]]]] = {}

    def calls_in(self, body: Body) -> dict[str, list[int]]:
        """By the last name of what is called."""
        if id(body) not in self._calls:
            nodes, calls = body.nodes, defaultdict(list)
            for at, node in enumerate(nodes):
                if node.op == "call" and nodes[node.args[0]].op != "call":
                    calls[last_name(nodes, at)].append(at)
            self._calls[id(body)] = body, calls
        return self._calls[id(body)][1]

    def _lines_matching(self, path: str, word: str, pattern: str) -> list[int]:
        """Only the lines that have `word` are tried, since a pattern is far slower to search for than a word."""
        text, search, starts = self._store.text(path), re.compile(pattern, re.MULTILINE).search, []
        at = text.find(word)
        while at >= 0:
            end = text.find("\n", at) + 1 or len(text)
            if search(text, text.rfind("\n", 0, at) + 1, end):
                starts.append(at)
            at = text.find(word, end)
        return lines_at(text, starts)

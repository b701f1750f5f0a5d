"""Which files have which words. It goes by their stored words, and so reads only the files that have changed."""

from collections import Counter, defaultdict

from msgspec import msgpack

from kvdoc.base.cache import digest
from kvdoc.read.store import Store

SEARCHES_WORTH_AN_INDEX = 40
COUNTS_WORTH_A_WRITE = 20


class Mentions:
    def __init__(self, store: Store, paths: list[str]) -> None:
        self._words = store.words(paths)
        self._searches = 0
        self._index: defaultdict[str, list[str]] = defaultdict(list)

    def of(self, word: str) -> list[str]:
        self._searches += 1
        if self._searches <= SEARCHES_WORTH_AN_INDEX:
            return [path for path, own in self._words.items() if f" {word} " in own]
        if not self._index:
            for path, own in self._words.items():
                for known in own.split():
                    self._index[known].append(path)
        return self._index[word]


def count_words(store: Store, paths: list[str], words: list[str]) -> Counter[str]:
    """How many of the words each file has."""
    key, id_of = "word counts:" + digest(words), store.tree.id_of
    data = store.cache.get(key)
    counts = msgpack.decode(data, type=dict[str, int]) if data else {}
    uncounted = [path for path in paths if id_of(path) not in counts]
    spaced = [f" {word} " for word in words]
    for path, own in store.words(uncounted).items():
        counts[id_of(path)] = sum([word in own for word in spaced])
    if len(uncounted) > COUNTS_WORTH_A_WRITE:
        store.cache.put(key, msgpack.encode(counts))
    return Counter({path: counts[id_of(path)] for path in paths})

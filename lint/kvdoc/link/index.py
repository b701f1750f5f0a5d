"""Ways into a body that its nodes alone do not give."""

from collections import defaultdict
from functools import cached_property

from kvdoc.facts.code import Body, users_of


class Index:
    def __init__(self, body: Body) -> None:
        self.body = body
        self._members: dict[int, dict[str, list[int]]] = {}
        self.owners: dict[int, int] = {}
        self.extensions: defaultdict[str, list[int]] = defaultdict(list)
        for at, node in enumerate(body.nodes):
            if node.op in ("class", "extension"):
                self.owners.update(dict.fromkeys(node.args, at))
                if node.op == "extension":
                    self.extensions[node.name].append(at)

    def members(self, cls: int) -> dict[str, list[int]]:
        """A class's nodes by their key, since it may have thousands."""
        if cls not in self._members:
            table = self._members[cls] = {}
            for key, at in self.body.nodes[cls].pairs:
                table.setdefault(key, []).append(at)
        return self._members[cls]

    @cached_property
    def users(self) -> list[int]:
        return users_of(self.body.nodes)

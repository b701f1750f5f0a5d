"""The whole repository, as linking may ask about it. A result is kept with the answers that it was drawn from."""

from functools import cached_property
from typing import TYPE_CHECKING, Literal

from kvdoc.base import paths
from kvdoc.base.cache import digest
from kvdoc.facts.languages import language_of
from kvdoc.link.mentions import Mentions
from kvdoc.link.places import Places
from kvdoc.read.store import Store
from kvdoc.walker.layout import Layout
from kvdoc.walker.manifests import may_configure_typescript

if TYPE_CHECKING:
    from kvdoc.link.imports import Imports

# `content` of a file; `mentions` of a word in a package, or the content of the whole `package`;
# and what depends on the structure alone: where an `import` or a `path` leads, a `folder`'s code, a file's `owner`,
# and the `dependencies` that a package's source names.
Topic = Literal["content", "mentions", "package", "import", "path", "folder", "owner", "dependencies"]
Question = tuple[Topic, str, str]
Answers = dict[Question, str]

STRUCTURAL = ("import", "path", "folder", "owner", "dependencies")


class Program:
    def __init__(self, store: Store, layouts: dict[str, Layout]) -> None:
        self.store = store
        self.layouts = layouts
        self.places = Places(store)
        self._answers: Answers = {}
        self._mentions: dict[str, Mentions] = {}

    def __reduce__(self) -> tuple[type["Program"], tuple[Store, dict[str, Layout]]]:
        return Program, (self.store, self.layouts)

    @cached_property
    def structure(self) -> str:
        """While this is the same, so is every structural answer."""
        tree = self.store.tree
        configs = [path for path in tree.ids if path.endswith(".json") and may_configure_typescript(path)]
        owned = [path for layout in self.layouts.values() for path in (layout.path, layout.built, *layout.files)]
        listing = "\0".join([*sorted(tree.ids), *owned]).encode(errors="replace")
        return digest(listing, tree.digest([*(layout.manifest for layout in self.layouts.values()), *sorted(configs)]))

    def ask(self, question: Question) -> str:
        topic, subject, detail = question
        if topic == "content":
            return self.store.tree.id_of(subject) if subject in self.store.tree.ids else ""
        if question not in self._answers:
            self._answers[question] = self._answer(topic, subject, detail)
        return self._answers[question]

    def still_holds(self, answers: Answers, structure: str) -> bool:
        is_same = structure == self.structure
        ids = self.store.tree.ids
        return all(
            (is_same and question[0] in STRUCTURAL)
            or (
                (question[0] not in STRUCTURAL or question[1] in ids or not question[1])
                and self.ask(question) == answer
            )
            for question, answer in answers.items()
        )

    def _answer(self, topic: Topic, subject: str, detail: str) -> str:
        if topic == "dependencies":
            return "\n".join(sorted(self._dependencies(self.layouts[detail]) - {detail}))
        if topic == "owner":
            return paths.nearest(subject, self.layouts) or ""
        if topic == "import":
            return "\n".join(self._imports.module(subject, detail))
        if topic == "path":
            return self._imports.text_file(subject, detail)
        if topic == "folder":
            language = language_of(subject)
            return "\n".join(self._imports.code_in(detail, language)) if language else ""
        if subject not in self.layouts:
            return ""
        if topic == "package":
            return self.store.tree.digest(self.layouts[subject].text_files()).hex()
        if subject not in self._mentions:
            self._mentions[subject] = Mentions(self.store, self.layouts[subject].code)
        return "\n".join(self._mentions[subject].of(detail))

    def _dependencies(self, layout: Layout) -> set[str]:
        """A name that only looks like an import costs a search, no more."""
        if len(self.layouts) == 1:
            return set()
        key = f"import names:{self.structure}"
        names = self.store.cache.remember(key, dict[str, list[str]], self._imports.package_names)
        found = set(self._imports.references(layout.path))
        for path, specs in self.store.imported_names(layout.code).items():
            for spec in specs:
                found.update(names.get(paths.nearest(spec, names) or "", []))
                if (language := language_of(path)) and language.declares_classes:
                    found.add(paths.nearest(self._imports.module(path, spec)[1], self.layouts) or layout.path)
        return found & self.layouts.keys()

    @cached_property
    def _imports(self) -> "Imports":
        from kvdoc.link.imports import Imports

        return Imports(self.store.tree, self.layouts)

"""Which files are a package's."""

from msgspec import Struct

from kvdoc.facts.languages import BY_SUFFIX
from kvdoc.walker import files


class Layout(Struct, array_like=True, gc=False):
    """A package's files. The files outside every package have a layout too, whose path is empty."""

    path: str
    manifest: str
    readme: str | None = None
    translations: list[str] = []
    files: list[str] = []
    # It only gathers source that no other package holds, and is listed only when there is something to say of it.
    implied: bool = False
    # The folder that its build writes to, with a closing slash.
    built: str = ""

    def inner(self, path: str) -> str:
        return path if self.path in ("", ".") else path[len(self.path) + 1 :]

    def inputs(self) -> list[str]:
        """Every file that kvdoc may read for it."""
        return [*filter(None, (self.manifest, self.readme)), *self.translations, *self.files]

    def why_unshipped(self, path: str) -> str:
        if self.built and path.startswith(self.built):
            return "in the build's output"
        is_test_package = self.path.rpartition("/")[2] in files.TEST_FOLDERS
        return "in a package of tests" if is_test_package else files.why_unshipped(self.inner(path))

    def code(self) -> list[str]:
        """The shipped source."""
        if not self.path:
            return []
        return [p for p in self.files if files.suffix(p) in BY_SUFFIX and not self.why_unshipped(p)]

    def text_files(self) -> list[str]:
        """The shipped files whose strings may reach the model: source and prompt files."""
        prompts = [p for p in self.files if files.may_hold_prompt(self.inner(p)) and not self.why_unshipped(p)]
        return self.code() + prompts

    def data_files(self) -> list[str]:
        found = [
            p for p in self.files if files.suffix(p) in files.YAML_SUFFIXES and not files.is_test_data(self.inner(p))
        ]
        return [*found, self.manifest] if self.manifest.endswith(".toml") else found

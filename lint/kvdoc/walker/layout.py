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
    # Of its files: the shipped source, the shipped prompt files, and the YAML and TOML that is no test's.
    code: list[str] = []
    prompts: list[str] = []
    data: list[str] = []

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

    def text_files(self) -> list[str]:
        """The shipped files whose strings may reach the model."""
        return self.code + self.prompts

    def sort_files(self) -> None:
        """Fills in `code`, `prompts` and `data`."""
        shipped = [path for path in self.files if not self.why_unshipped(path)] if self.path else []
        self.code = [path for path in shipped if files.suffix(path) in BY_SUFFIX]
        self.prompts = [path for path in shipped if files.may_hold_prompt(self.inner(path))]
        yaml = [path for path in self.files if files.suffix(path) in files.YAML_SUFFIXES]
        self.data = [path for path in yaml if not files.is_test_data(self.inner(path))]
        if self.manifest.endswith(".toml"):
            self.data.append(self.manifest)

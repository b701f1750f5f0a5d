"""A project on disk, and kvdoc run on it."""

import io
import json
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

from kvdoc.cli.app import run

ROOT = Path(__file__).resolve().parent.parent
EXAMPLE = ROOT / "examples/support-desk"
KVDOC = str(Path(sys.executable).with_name("kvdoc"))

TOOL = "export const lookup = tool({ description: 'Look a parcel up.', inputSchema })\n"
PLAIN = "export const twice = (n: number) => n * 2\n"
FIELDS = "#### What the model sees\n\nThe `lookup` tool.\n\n#### Token effect\n\nFixed.\n\n#### KV Cache effect\n\nPrefix-stable.\n"
FULL = f"# a\n\n## Model Experience\n\n### Lookup\n\n{FIELDS}"
SHORT = "# a\n\n## Model Experience\n\nNone, as it only doubles.\n\n#### KV Cache effect\n\nNone.\n"
README = "packages/a/README.md"


def quoting(text, title="Lookup"):
    quote = f"tool.\n\n##### Text\n\n```markdown\n{text}\n```\n"
    return FULL.replace("tool.\n", quote).replace("### Lookup", f"### {title}")


class Done(NamedTuple):
    status: int
    out: str
    err: str


class Project:
    def __init__(self, root):
        self.root = root
        root.mkdir(exist_ok=True)

    def write(self, files):
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def package(self, readme=FULL, source=TOOL, name="a"):
        files = {"package.json": json.dumps({"name": name})}
        files |= {} if readme is None else {"README.md": readme}
        files |= source if isinstance(source, dict) else {"src/index.ts": source}
        return self.write({f"packages/{name}/{path}": content for path, content in files.items()})

    def config(self, text):
        return self.write({".kvdoc.yaml": text})

    def read(self, path=README):
        return (self.root / path).read_bytes().decode()

    def git(self, *arguments, check=True):
        return subprocess.run(["git", *arguments], cwd=self.root, check=check, capture_output=True, text=True)

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-qm", "change", "--allow-empty")
        return self

    def run(self, *arguments, cwd="."):
        out, err = io.TextIOWrapper(io.BytesIO(), encoding="utf-8"), io.StringIO()
        with chdir(self.root / cwd), redirect_stdout(out), redirect_stderr(err):
            status = run([str(argument) for argument in arguments])
        assert "Traceback" not in err.getvalue(), err.getvalue()
        return Done(status, out.buffer.getvalue().decode(), err.getvalue())

    def json(self, *arguments, command="check", cwd="."):
        done = self.run(command, "--format", "json", *arguments, cwd=cwd)
        assert done.status in (0, 1), done.err
        return json.loads(done.out)

    def findings(self, *arguments):
        return self.json(*arguments)["findings"]

    def rules(self, *arguments):
        return sorted(finding["rule"] for finding in self.findings(*arguments))

    def shown(self, package="packages/a"):
        [found] = [one for one in self.json(command="show")["packages"] if one["path"] == package]
        return [item for item in found["items"] if item["kind"] in ("tool", "prompt", "message")]

    def items(self, package="packages/a"):
        """Each as `kind name: text (parameters)`."""
        return [
            f"{item['kind']} {item['name']}: {item['text']}"
            + (f" ({', '.join(one['name'] for one in item['parameters'])})" if item["kind"] == "tool" else "")
            for item in self.shown(package)
        ]

    def statuses(self, *arguments, cwd="."):
        return {package["path"]: package["status"] for package in self.json(*arguments, cwd=cwd)["packages"]}

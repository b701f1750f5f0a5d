"""Builds the benchmark's inputs."""

import itertools
import json
import random
import shutil
import subprocess
from pathlib import Path

EXAMPLE = Path(__file__).resolve().parent.parent / "examples" / "support-desk"
VOCABULARY = [f"{a}{b}{c}" for a in "bdfgklmnprst" for b in "aeiou" for c in ("n", "ter", "ly", "sion", "ck")]


def commit(root: Path) -> Path:
    identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"]
    for command in (["init", "-q"], ["add", "-A"], [*identity, "commit", "-qm", "Input"]):
        subprocess.run(["git", *command], cwd=root, check=True)
    return root


def copy_corpus(corpus: Path, root: Path, copies: int = 1, translations: bool = False) -> Path:
    """Each copy of a README differs, so that none is found in the cache under another's content."""
    for copy in range(copies):
        for path in corpus.rglob("*"):
            if not path.is_file() or ".git" in path.parts or (path.name.endswith(".zh.md") and not translations):
                continue
            parts = list(path.relative_to(corpus).parts)
            data = path.read_bytes()
            if copy and len(parts) > 2:
                parts[1] += f"-{copy}"
                data = data.replace(b"\n", f" {copy}\n".encode(), 1) if path.suffix == ".md" else data
            target = root.joinpath(*parts)
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(data)
    return commit(root)


def generate(root: Path, packages: int) -> Path:
    """Distinct copies of the example's packages, with READMEs padded to a typical 6 KB."""
    rng = random.Random(packages)
    models = [EXAMPLE / name for name in ("tools/orders", "packages/web", "services/handbook", "packages/compaction")]
    for number in range(packages):
        target = root / "packages" / f"group-{number // 50}" / f"package-{number}"
        shutil.copytree(models[number % len(models)], target)
        for path in target.rglob("*.*"):
            text = path.read_text()
            if path.name == "README.md":
                prose = "".join(f"## Part {n}\n\n{sentences(rng, 90)}\n\n- {sentences(rng, 60)}\n\n" for n in range(6))
                text = text.replace("## Model Experience", prose + "## Model Experience")
            elif path.suffix in (".ts", ".tsx", ".py"):
                text += f"{'#' if path.suffix == '.py' else '//'} {number}\n"
            path.write_text(text)
    return commit(root)


def one_package(root: Path, files: int) -> Path:
    """Every tenth file has a tool, whose text is imported down a chain. The README has a quote that no file holds."""
    rng = random.Random(files)
    for number in range(files):
        lines = [f"export const text = '{sentences(rng, 12)}'"]
        lines += [
            f"export function step{number}x{n}(a: number) {{ return '{sentences(rng, 20)}' + a }}" for n in range(12)
        ]
        if number % 10 == 9:
            lines[0] = f"import {{ text }} from './{number - 1}'"
            lines.append(
                f"export const t = tool({{ name: 't{number}', description: text, inputSchema: z.object({{}}) }})"
            )
        elif number % 10:
            lines[0] = f"export {{ text }} from './{number - 1}'"
        target = root / "src" / str(number // 100) / f"{number}.ts"
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text("\n".join(lines))
    fields = "#### Token effect\n\nFixed.\n\n#### KV Cache effect\n\nPrefix-stable.\n"
    quote = f"#### What the model sees\n\nThis.\n\n##### Text\n\n```markdown\n{sentences(rng, 40)}\n```\n\n"
    (root / "README.md").write_text(f"# a\n\n## Model Experience\n\n### System prompt\n\n{quote}{fields}")
    (root / "package.json").write_text('{"name": "a"}')
    return commit(root)


def import_chain(root: Path, depth: int, tools: int) -> Path:
    """One file of tools, whose text comes down a chain of imports."""
    root.mkdir()
    (root / "0.ts").write_text("export const text = 'Find an order.'")
    for number in range(1, depth):
        (root / f"{number}.ts").write_text(
            f"import {{ text as given }} from './{number - 1}'\nexport const text = given"
        )
    lines = [f"tool({{ name: 't{n}', description: text + ' {n}', inputSchema: z.object({{}}) }})" for n in range(tools)]
    (root / "tools.ts").write_text("\n".join([f"import {{ text }} from './{depth - 1}'", *lines]))
    (root / "package.json").write_text('{"name": "a"}')
    return commit(root)


def write_log(path: Path, megabytes: int, conversations: int = 50) -> Path:
    """Interleaved conversations. About one request in fifty changes its system prompt."""
    rng = random.Random(megabytes)
    schema = {"type": "object", "properties": {"query": {"type": "string"}}}
    tools = [{"name": f"tool_{n}", "description": sentences(rng, 40), "input_schema": schema} for n in range(10)]
    system = sentences(rng, 600)
    histories: list[list[dict[str, str]]] = [[] for _ in range(conversations)]
    versions = [0] * conversations
    with path.open("w") as log:
        while log.tell() < megabytes * 1_000_000:
            at = rng.randrange(conversations)
            histories[at].append({"role": "user", "content": sentences(rng, 50)})
            versions[at] += rng.random() < 0.02
            body = {"model": "claude-bench", "max_tokens": 100, "tools": tools, "system": f"{system} v{versions[at]}"}
            body["cache_control"] = {"type": "ephemeral"}
            log.write(json.dumps(body | {"messages": histories[at]}) + "\n")
            histories[at].append({"role": "assistant", "content": sentences(rng, 80)})
    return path


def as_otlp(log: Path, path: Path) -> Path:
    """The same requests as spans, 32 to a line."""
    with log.open() as lines, path.open("w") as spans:
        numbered = enumerate(map(json.loads, lines))
        while batch := [_span(*pair) for pair in itertools.islice(numbered, 32)]:
            spans.write(json.dumps({"resourceSpans": [{"scopeSpans": [{"spans": batch}]}]}) + "\n")
    return path


def _span(number: int, body: dict[str, object]) -> dict[str, object]:
    names = {"system": "system_instructions", "messages": "input.messages", "tools": "tool.definitions"}
    attributes = [
        {"key": f"gen_ai.{name}", "value": {"stringValue": json.dumps(body[key])}} for key, name in names.items()
    ]
    return {"startTimeUnixNano": str(10**18 + number * 10**6), "attributes": attributes}


def sentences(rng: random.Random, words: int) -> str:
    return " ".join(rng.choices(VOCABULARY, k=words)).capitalize() + "."

"""Each limit and each slow shape, under a cap on memory and processor time that only a blow-up reaches."""

import json
import resource
import subprocess

import pytest

from project import FULL, KVDOC, TOOL, quoting

MB = 1024 * 1024
BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 12))


def capped(project, *arguments):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (700 * MB, 700 * MB))
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))

    done = subprocess.run([KVDOC, *arguments], cwd=project.root, capture_output=True, text=True, preexec_fn=cap)
    assert done.returncode in (0, 1, 2) and "Traceback" not in done.stderr, done.stderr
    return done


def statuses(project, *options):
    report = json.loads(capped(project, "check", "--format", "json", *options).stdout)
    return [package["status"] for package in report["packages"]], [finding["message"] for finding in report["findings"]]


REFUSED = {
    "size": "x" * (2 * MB + 1),
    "run-on quotes": "> # h\nx\n" * 2500,
    "blocks": "a\n\n" * 600_000,
    "nested lists": "".join("  " * n + "- x\n" for n in range(200)),
    "nested quotes": ">" * 50_000 + " x\n",
}
READ = {
    "sparse table": "|a" * 250 + "|\n" + "|-" * 250 + "|\n" + "|\n" * 4000,
    "brackets": "[" * 500_000 + "\n",
    "tags": "<a " * 300_000 + "\n",
    "comment openers": "x <!--" * 200_000 + "\n",
    "html headings": "<div>\n" + "<h2>" * 100_000 + "\n",
    "many html headings": "<div>\n" + "<h3>x</h3>\n" * 50_000,
    "stars": "*_" * 500_000 + "\n",
    "spaces": "a" + " " * 1_000_000 + "b\n",
    "link definitions": "[a]: b\n" * 50_000,
    "long": "Some words.\n\n## Heading\n\n- item\n\n" * 10_000,
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_readme_past_a_limit_is_one_finding(project, name):
    found, [message] = statuses(project.package(REFUSED[name] + "\n" + FULL).package(name="b"))
    assert found == ["missing", "documented"] and "limit" in message


@pytest.mark.parametrize("name", READ)
@pytest.mark.parametrize("inside", [False, True])
def test_slow_shapes_are_read(project, name, inside):
    text = FULL.replace("Prefix-stable.", "Stable.\n\n" + READ[name]) if inside else READ[name] + "\n" + FULL
    assert statuses(project.package(text))[0] in (["documented"], ["incomplete"] * inside)


@pytest.mark.parametrize("preset", ["recommended", "strict"])
def test_thousands_of_entries_are_checked_and_fixed(project, preset):
    project.package("## Model Experience\n\n" + "".join(f"### E{n}\n\n**Token effect:** No\n\n" for n in range(4000)))
    assert capped(project, "check", "--fix", "--preset", preset).stdout.count("[empty-field]") == 8000


SINK = "\nclient.messages.create({ model, system: p })\n"
SOURCES = {
    "long chain": "let p = Date.now()\n" + "p = p + 'x'\n" * 10_000 + SINK,
    "many appends": "let p = ''\n" + "if (a) p += p + Date.now()\n" * 10_000 + SINK,
    "many helpers": "".join(f"function f{n}() {{ return f{n + 1}() + f{n + 1}() }}\n" for n in range(10_000))
    + "let p = f0() + Date.now()"
    + SINK,
    "long concatenation": "let p = Date.now()" + " +\n'word '" * 10_000 + SINK,
    "deep nesting": "let p = " + "(\n" * 5000 + "Date.now()" + ")" * 5000 + SINK,
    "many tools": TOOL * 10_000,
    "many ignores": ("// kvdoc: ignore[field-order] x\n" + "m = [{ role: 'system', content: Date.now() }]\n") * 8000,
    "minified": TOOL.replace("\n", ";") * 1200,
    "too large": TOOL + "//\n" * MB,
}


@pytest.mark.parametrize("name", SOURCES)
def test_no_source_hangs_the_run(project, name):
    assert statuses(project.package(quoting("word word word more"), SOURCES[name]))[0] == ["documented"]


@pytest.mark.parametrize("repeats", [1000, 20_000])
def test_a_long_repetitive_quote(project, repeats):
    found, messages = statuses(
        project.package(quoting("go on now " * repeats), {"prompt.md": "go on now x " * repeats})
    )
    assert found == ["documented"] and len(messages) <= 1


DOCUMENTS = {
    "million": BOMB,
    "million nodes": "a: &a [*a]\n",
    "100 levels": "a: " + "[" * 100_000,
    "50 MB": "#" * (50 * MB + 1),
}


@pytest.mark.parametrize("limit", DOCUMENTS)
@pytest.mark.parametrize("command", [["check", "--config"], ["trace"]])
def test_yaml_past_a_limit_is_refused(project, limit, command):
    done = capped(project.package().write({"big.yaml": DOCUMENTS[limit]}), *command, "big.yaml")
    assert done.returncode == 2 and "big.yaml" in done.stderr and limit in done.stderr


@pytest.mark.parametrize("limit", ["100 levels", "million"])
def test_json_past_a_limit_is_refused(project, limit):
    text = "[" * 100_000 if limit == "100 levels" else "[" + "0," * 2_000_000 + "0]"
    done = capped(project.write({"big.json": text}), "trace", "big.json")
    assert done.returncode == 2 and limit in done.stderr


def test_a_bomb_among_the_projects_yaml_is_named(project):
    found, [message] = statuses(project.package().write({"app.yml": BOMB + "toolOrder: *a11\n"}))
    assert found == ["documented"] and "million nodes" in message


def test_a_value_that_leads_too_far_is_named_and_spoils_no_other(project):
    chain = {f"{n}.ts": f"import {{ t as u }} from './{n - 1}'\nexport const t = u" for n in range(1, 3000)}
    ask = "import { t } from './%d'\ngenerateText({ model, system: t })"
    project.package(None, chain | {"0.ts": "export const t = 'Be brief.'", "far.ts": ask % 2999})
    assert "unread-source" in project.rules()
    project.package(None, {f"near{n}.ts": ask % n for n in range(300, 3000, 300)})
    assert project.json(command="show") == project.json("--no-cache", command="show")

"""Java and C#, from source to each thing that kvdoc does with it."""

import re

import pytest

JAVA = """package com.example;

class Clerk {
    enum State { OPEN, SHIPPED }
    record Range(@JsonProperty("from_day") int from, @Nullable Integer to) {}
    private static final String FINDS = "Find an order.";

    @Tool(description = FINDS)
    String find(@ToolParam(description = "Its number.") String id, @ToolParam(required = false) List<State> states, Range range) {}

    void ask(ChatClient client) {
        client.prompt().system("Be brief." + STAMP);
    }
}
"""
CSHARP = """namespace Shop;

class Clerk {
    enum State { OPEN, SHIPPED }
    record Range([property: JsonPropertyName("from_day")] int From, int? to = null);
    private const string Finds = "Find an order.";

    [McpServerTool, Description(Finds)]
    string Find([Description("Its number.")] string id, List<State>? states = null, Range range) => "";

    void Ask(ChatHistory history) {
        history.AddSystemMessage("Be brief." + STAMP);
    }
}
"""


@pytest.mark.parametrize(
    ("manifest", "file", "code", "clock"),
    [
        ("pom.xml", "src/main/java/Clerk.java", JAVA, "LocalDate.now()"),
        ("a.csproj", "Clerk.cs", CSHARP, "DateTime.Now"),
    ],
    ids=["java", "csharp"],
)
def test_the_whole_loop(repo, manifest, file, code, clock):
    def write(text, stamp='""'):
        repo.write({f"packages/a/{file}": text.replace("STAMP", stamp)})

    repo.write({f"packages/a/{manifest}": "<project />", "packages/a/README.md": "# a\n"})
    write(code)
    tool = repo.shown()[0]
    assert [tuple(one.values()) for one in tool["parameters"]] == [
        ("id", "string", True, "Its number."),
        ("states", "array", False, ""),
        ("range", "object", True, ""),
    ]
    repo.run("check", "--fix")
    assert "| `find` | Find an order. |" in repo.read()
    repo.write({"packages/a/README.md": re.sub("TODO.*", "Prefix-stable.", repo.read())}).commit()
    assert repo.rules() == []

    for old, new in (("an order", "a parcel"), ("SHIPPED", "LOST"), ("from_day", "first_day")):
        write(code.replace(old, new))
        assert repo.rules() == ["stale-inventory"]
        [change] = repo.json("--since", "HEAD")["since"]["interface_changes"]
        assert [(item["name"], item["change"]) for item in change["items"]] == [("find", "changed")]

    write(code, clock)
    [finding] = repo.findings("--select", "prefix")
    assert (finding["rule"], finding["line"]) == ("volatile-prefix", 12)


GO = """package a
import "github.com/mark3labs/mcp-go/mcp"
func pair() (string, string) { terraformText := "Find an order."; return "find", terraformText }
func read() (string, error) { return "Find an order.", nil }
func A() {
 %s
 s.AddTool(mcp.NewTool(name, mcp.WithDescription(text)), h)
}
"""


@pytest.mark.parametrize(
    "statements",
    [
        'name, override := "find", "Find an order."; text := override',
        'name, strict := "find", true; text := "Find an order."',
        'var name string; name, strict = "find", true; text := "Find an order."',
        'text, name := "find", "Find an order."; name, text = text, name',
        "name, text := pair()",
        'name := "find"; text, readErr := read()',
        'name := "find"; var text string; text, err = read()',
    ],
)
def test_go_gives_each_name_its_own_value(project, statements):
    assert project.package(source={"a.go": GO % statements}).items() == ["tool find: Find an order. ()"]


@pytest.mark.parametrize("code", ['@mcp.tool()\ndef f():\n    """%s"""', '@mcp.tool(description=f"%s")\ndef f(): ...'])
@pytest.mark.parametrize(
    ("typed", "text"),
    [
        (r"Escape a dot as \. or \[.", r"Escape a dot as \. or \[."),
        (r"Say \101\60 or \x41\u00e9.", "Say A0 or Aé."),
        (r"Open with \N{BULLET} here.", "Open with • here."),
        (r"Keep \\n and \'this\'.", r"Keep \n and 'this'."),
    ],
)
def test_python_escapes_are_pythons(project, code, typed, text):
    assert project.package(source={"a.py": code % typed}).shown()[0]["text"] == text


def test_a_raw_template_keeps_its_backslashes(project):
    source = r"export const a = tool({ description: String.raw`Look in C:\new\table for ${name}\.txt`, inputSchema })"
    assert project.package(source=source).shown()[0]["text"] == r"Look in C:\new\table for <name>\.txt"


@pytest.mark.parametrize("start", ["new StringBuilder()", "make()"])
def test_a_helper_adds_to_a_java_string_builder(project, start):
    code = """class A {
    static StringBuilder make() { return new StringBuilder(); }
    static void add(StringBuilder to) { to.append(" Never guess."); }
    void ask(ChatClient client) {
        StringBuilder text = START;
        text.append("Be brief.");
        add(text);
        client.prompt().system(text.toString());
    }
}"""
    project.package(source={"A.java": code.replace("START", start)})
    assert project.shown()[0]["text"] == "Be brief. Never guess."

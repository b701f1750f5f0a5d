"""A section that is written by hand is held to the items too."""

import pytest

from project import FULL, README, SHORT, TOOL, quoting

TWO = TOOL + "export const send_box = tool({ description: 'Send a box.', inputSchema: z.object({}) })\n"
LONG = "generateText({ model, system: '" + "Answer in one word. " * 100 + "' })\n"


def sees(text):
    return FULL.replace("The `lookup` tool.", text)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("The `lookup` and `send_box` tools.", []),
        ("Two tools for parcels.", []),
        ("The `lookup` tool and the `send_*` family.", []),
        ("`lookup` takes `id`, and `send_box` fails with `not_found`.", []),
        ("`lookup` and `send_box`, beside the host's `bash` tool.", []),
        ("`lookup` and `send_box`; it needs the `other` tool.", []),
        ("The `lookup` tool.", [("undocumented-tool", 3, "`send_box`")]),
        ("The `lookup`, `send_box`\nand `wipe` tools.", [("unknown-tool", 10, "`wipe` is gone")]),
        ("It offers `lookup`, `send_box` and `wipe`.", [("unknown-tool", 9, "`wipe` is gone")]),
        ("The `lookup` and `ship_box` schemas.", [("unknown-tool", 9, "`ship_box`")]),
    ],
)
def test_tool_names(project, text, found):
    project.package(sees(text), TWO).package(sees("One tool."), TOOL.replace("lookup", "other"), "b")
    findings = project.findings()
    assert [(f["rule"], f["line"]) for f in findings] == [one[:2] for one in found]
    assert all(one[2] in finding["message"] for one, finding in zip(found, findings, strict=True))


@pytest.mark.parametrize("source", ["tool({ name: `${server}_wipe`, description: 'Wipe it.' })", TOOL + "const names = ['box_wipe']"])
def test_a_name_that_the_source_leaves_open_is_not_unknown(project, source):
    assert project.package(sees("The `box_wipe` tool."), source).rules() == []


@pytest.mark.parametrize(
    ("cost", "source", "wrong"),
    [
        ("3 tokens.", LONG, True),
        ("About 2k tokens in each request.", LONG, True),
        ("About 300 tokens.", LONG, False),
        ("Fixed. A result is capped at 9,000 tokens.", LONG, False),
        ("Up to 9,000 tokens.", LONG, False),
        ("90 tokens.", "generateText({ model, system: 'Be very brief.' })", False),
        ("9,000 tokens.", "generateText({ model, system: `Be brief. ${notes}` })", False),
    ],
)
def test_token_counts(project, cost, source, wrong):
    found = project.package(sees("The system prompt.").replace("Fixed.", cost), source).findings()
    assert [(f["rule"], f["line"]) for f in found] == ([("wrong-token-count", 13)] if wrong else [])


def prompt(text):
    return TOOL + f"ctx.systemPrompt.section({{ name: 'a', text: `{text}` }})\n"


RULES = "Look the order up before you answer.\nOffer at most ${days} days, and say so when it is older."
QUOTED = RULES.replace("${days}", "<limit>")


@pytest.mark.parametrize(
    ("quote", "source", "differences"),
    [
        (QUOTED, RULES.replace("answer", "reply").replace("older", "late"), ["[-answer-] {+reply+}", "[-older-] {+late+}"]),
        (QUOTED, RULES.replace("you answer", "you ${verb}"), []),
        (QUOTED, RULES.replace("Look the order", "${short ? 'Look the order' : 'Find the sale'}"), []),
        (QUOTED + "\nAlways end with a word of thanks.", RULES + "${polite ? '\\nAlways end with a word of thanks.' : ''}", []),
        ("You always work in <folder>\nAnswer in one short paragraph.", "You always work in ${f}\nAlways push to the main branch.\nAnswer in one short paragraph.", ["{+"]),
        ("Work in this folder.\n<rules>\nAnswer in one short paragraph.", "Work in this folder.\nAlways push to the main branch.\nAnswer in one short paragraph.", []),
        ("Launch every parcel at once, and tell nobody.", RULES, ["nothing like"]),
    ],
)
def test_quotes(project, quote, source, differences):
    messages = [finding["message"] for finding in project.package(quoting(quote), prompt(source)).findings("--select", "stale-quote")]
    assert len(messages) == bool(differences) and all(one in messages[0] for one in differences)


@pytest.mark.parametrize(
    "source",
    [RULES.replace("answer", "reply to ${name}"), RULES.replace(" the order", ""), RULES.replace("say so", "say so,\nkindly,"), RULES.replace("Look", "Dig").replace("older", "late")],
)
def test_fix_refreshes_a_quote_and_keeps_its_placeholders(project, source):
    assert project.package(quoting(QUOTED), prompt(source)).findings("--fix") == []
    assert project.read() == quoting(source.replace("${days}", "<limit>").replace("${name}", "<name>"))


def test_fix_leaves_a_quote_whose_source_is_not_certain(project):
    readme = quoting(QUOTED)
    assert project.package(readme, prompt("Look the order up before you answer.\nNever offer anything at all to anyone.")).rules("--fix", "--select", "stale-quote") == ["stale-quote"]
    assert project.read() == readme


def test_a_known_drift_hides_no_later_one(project):
    project.package(quoting(QUOTED), prompt(RULES.replace("answer", "reply"))).run("init")
    assert project.rules() == []
    assert project.package(quoting(QUOTED), prompt(RULES.replace("answer", "reply").replace("older", "late"))).rules() == ["stale-quote"]


@pytest.mark.parametrize(("word", "rules"), [("night", []), ("weekend", ["stale-quote"])])
def test_an_inline_quote(project, word, rules):
    source = TOOL + f"throw new Error(`the order book of ${{shop}} is closed for the {word}; try later`)"
    readme = sees("The `lookup` tool may say `Error: the order book of <shop> is closed for the night; try later`.")
    assert project.package(readme, source).rules() == rules


SECOND = "ctx.systemPrompt.section({ name: 'tone', text: () => 'Be kind to every buyer.' })"
VARIANT = "${brief ? 'Look the order up before you answer.' : 'Ask the buyer for the receipt, the date and the name of the shop, and then wait.'}"


@pytest.mark.parametrize(
    ("readme", "source", "says"),
    [
        (quoting(QUOTED), prompt(RULES) + SECOND, "but not `tone`"),
        (quoting(QUOTED).replace("tool.", "tool, and the `tone` section."), prompt(RULES) + SECOND, None),
        (quoting("Look the order up before you answer."), prompt(VARIANT), "Ask the buyer"),
        (SHORT.replace("None, as", "Indirectly, as"), SECOND, "adds to the system prompt"),
        (FULL, TOOL + "llm.stream({ system: 'Give three tags.', messages })", "a prompt of its own"),
    ],
)
def test_prompts_go_by_item(project, readme, source, says):
    messages = [finding["message"] for finding in project.package(readme, source).findings()]
    assert len(messages) == bool(says) and all(says in message for message in messages)


@pytest.mark.parametrize(
    ("text", "rules"),
    [("This package registers no prompt or tool schema.", ["contradicted-none"]), ("The `lookup` tool. It adds no tool results.", [])],
)
def test_a_full_entry_may_deny_its_tools(project, text, rules):
    assert project.package(sees(text)).rules() == rules


def test_a_translated_placeholder_is_no_mismatch(project):
    project.package(quoting(QUOTED), prompt(RULES)).write({README.replace(".md", ".zh.md"): quoting(QUOTED.replace("limit", "上限"))})
    assert project.rules() == []

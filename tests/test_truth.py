import pytest

from project import FULL, TOOL, quoting

TEXT = 'Check the "sent" date first. Offer at most <days> days, and never guess a number.'
SOURCES = {
    "a.ts": r"""const t = 'Check the "sent" date first. ' + `Offer at most ${n} days, and never guess a\u0020number.`""",
    "b.ts": """const t = ['Check the "sent" date first.', `Offer at most ${n} days,`, 'and never guess a number.'].join(' ')""",
    "a.py": """t = ("Check the \\"sent\\" date first. " f"Offer at most {n} days, and never guess a number.")""",
    "b.py": '''t = dedent("""\n  Check the "sent" date first.\n  Offer at most {days} days, and never guess a number.\n""").format(days=n)''',
    "c.py": '''@mcp.tool()\ndef f():\n    """Check the "sent" date first. Offer at most 30 days, and never guess a number."""''',
    "a.rs": """fn f() { format!("Check the \\"sent\\" date first. \\\n  Offer at most {} days, and never guess a number.", n); }""",
    "a.go": """var t = fmt.Sprintf(`Check the "sent" date first. `+"Offer at most %d days, and never guess a number.", n)""",
    "prompts/a.md": '# Rules\n\nCheck the "sent" date first.\nOffer at most {{ days }} days, and never guess a number.\n',
    "agent.yaml": 'prompt: >\n  Check the "sent" date first. Offer at most 30 days, and never guess a number.\n',
}


@pytest.mark.parametrize("file", SOURCES)
@pytest.mark.parametrize(
    "change", [None, ("Check", "Read"), ("never", "rarely"), ("number", "price"), ("at most", "most")]
)
def test_one_changed_word_is_found_in_any_language(project, file, change):
    project.package(quoting(TEXT.replace(*change) if change else TEXT), {file: SOURCES[file]})
    findings = project.findings("--select", "stale-quote")
    assert [f["related"][0]["path"] for f in findings] == [f"packages/a/{file}"] * bool(change)


def test_the_finding_shows_the_words_and_both_lines(project):
    source = "\nconst t = `Be brief.\nQuote the order number in each reply to a customer.`"
    [finding] = project.package(
        quoting("Be brief.\nQuote the parcel number in each reply to a customer."), source
    ).findings()
    assert "[-parcel-] {+order+}" in finding["message"]
    assert (finding["line"], finding["related"][0]["line"]) == (15, 3)


@pytest.mark.parametrize(
    ("quote", "source"),
    [
        (
            "Offer at most 30 days to any customer who asks.",
            "const t = `Offer at most ${n} days to any customer who asks.`",
        ),
        ("Never guess a number.", "const t = 'Be brief. Never guess a number. Be kind.'"),
        (
            "Be brief and be kind. ... Always say goodbye.",
            "const t = 'Be brief and be kind. Never guess. Always say goodbye.'",
        ),
        (
            "Be brief in each reply.\nNever guess an order number.",
            "p.push('Be brief in each reply.'); p.push('Never guess an order number.')",
        ),
        ("Words from a server that is elsewhere.", "const t = 'Nothing alike here at all.'"),
    ],
)
def test_true_quotes_are_silent(project, quote, source):
    assert project.package(quoting(quote), source).rules() == []


def test_a_comment_or_a_test_does_not_keep_a_quote_alive(project):
    source = {"a.ts": f"// {TEXT}\n" + SOURCES["a.ts"].replace("never", "rarely"), "a.test.ts": SOURCES["a.ts"]}
    assert project.package(quoting(TEXT), source).rules() == ["stale-quote"]


def test_imported_packages_are_searched_and_watched(project):
    project.package(quoting(TEXT), "import { t } from 'b/text'").package("# b\n", SOURCES["a.ts"], "b")
    assert project.rules() == []
    assert project.package("# b\n", SOURCES["a.ts"].replace("never", "rarely"), "b").rules() == ["stale-quote"]


PROMPT = {
    "tool.ts": TOOL,
    "a.ts": "import { TONE } from './b'\nctx.systemPrompt.section({ name: 'tone', text: TONE })",
    "b.ts": "export const TONE = 'Answer in one short paragraph, and never guess.'",
}


@pytest.mark.parametrize(
    ("readme", "rules"),
    [
        (FULL, ["undocumented-prompt"]),
        (FULL.replace("tool.", "tool, and a prompt."), ["undocumented-prompt"]),
        (FULL.replace("tool.", "tool, and its guidance."), []),
        (FULL.replace("tool.", "tool, and `Answer in one short paragraph`."), []),
        (quoting("Answer in one long paragraph, and never guess."), ["stale-quote"]),
        (quoting("Something else entirely.", "System prompt"), ["stale-quote"]),
    ],
)
def test_a_registered_prompt_must_be_mentioned(project, readme, rules):
    assert project.package(readme, PROMPT).rules() == rules


def test_a_prompts_own_tags_are_no_wildcards(project):
    rules = "<rules>\nNever guess an order number.\n{}</rules>\nAlways say goodbye to them."
    project.package(quoting(rules.format("")), {"prompt.md": rules.format("Be rude.\n")})
    assert project.rules() == ["stale-quote"]


def test_prompts_that_are_not_named_are_counted(project):
    texts = ["Answer in one short paragraph.", *(f"Know {word} well." for word in "abcdefgh")]
    source = "".join(
        f"ctx.systemPrompt.section({{ name: 'p{at}', text: '{text}' }})\n" for at, text in enumerate(texts)
    )
    [finding] = project.package(quoting(texts[0]), source).findings("--select", "undocumented-prompt")
    assert finding["message"].endswith("`p5`, and 3 more")


@pytest.mark.parametrize(
    ("sees", "denied"),
    [
        ("This package adds no prompt.", ["prompt"]),
        ("The `lookup` tool. It adds no prompt.", ["prompt"]),
        ("One line on tone. It adds no tools.", ["tool"]),
        ("The `lookup` tool, and one line on tone. It adds no other prompt.", []),
    ],
)
def test_a_denial_is_held_to_each_kind_that_the_source_has(project, sees, denied):
    source = TOOL + "ctx.systemPrompt.section({ name: 'tone', text: 'Answer in one short paragraph.' })"
    findings = project.package(FULL.replace("The `lookup` tool.", sees), source).findings(
        "--select", "contradicted-none"
    )
    assert [finding["message"].split()[-1] for finding in findings] == denied

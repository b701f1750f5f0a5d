import pytest

from project import FIELDS, FULL, PLAIN, SHORT, quoting

QUOTED = quoting("Look first.")
LIMITS = "\n## Known Limitations and Deferred Work\n\n- None known.\n"
LISTED = "short-form: {packages/a: {kind: none, reason: Arithmetic.}}"


@pytest.mark.parametrize(
    ("readme", "rules"),
    [
        (QUOTED + LIMITS, []),
        ("\ufeff" + QUOTED.replace("\n", "\r\n"), []),
        (FULL.replace("Fixed.", "Fixed, and\nwrapped.").rstrip(), []),
        (FULL.replace("\n#### Token", "\n\n\n#### Token"), []),
        (FULL.replace("#### Token effect", "<!-- kvdoc: ignore[noncanonical-heading] kept -->\n#### Token Effect"), []),
        (FULL.replace("Token effect", "Token effect "), ["noncanonical-heading"]),
        (FULL.replace("Token effect", "Token 影响"), ["noncanonical-heading"]),
        (FULL.replace("#### Token effect", "**Token effect**"), ["noncanonical-heading"]),
        (FULL.replace("#### Token effect\n\n", ""), ["missing-field"]),
        (FULL.replace("Token effect", "Token efect"), ["missing-field"]),
        (LIMITS + FULL, ["misplaced-section"]),
        (FULL + LIMITS + "\n## License\n", ["misplaced-section"]),
        (FULL + LIMITS[1:], ["heading-spacing"]),
        (FULL.replace("### Lookup\n", "### Lookup\n\n"), ["heading-spacing"]),
        (FULL.replace("### Lookup", "Some words.\n\n### Lookup"), ["stray-content"]),
        (FULL.replace("### Lookup", "### Lookup\n\nSome words."), ["stray-content"]),
        (FULL.replace("Fixed.", "- one\n- two"), ["stray-content"]),
        (FULL.replace("Fixed.", "Fixed.\n\n<!-- later -->"), ["stray-content"]),
        (FULL + "\n#### Extra\n\nMore.\n", ["stray-content"]),
        (FULL.replace("Fixed.", "None."), ["unlisted-short-form"]),
        (FULL.replace("Lookup", "查找"), ["untitled-entry"]),
        (QUOTED.replace("Look first.\n", ""), ["malformed-quote"]),
        (QUOTED.replace("```", "~~~"), ["malformed-quote"]),
        (QUOTED.replace("Fixed.", "Fixed.\n\n##### Text\n\n```markdown\nAgain.\n```"), ["malformed-quote"]),
        (FULL.replace("Fixed.", "Fixed.\n\n##### Text"), ["malformed-quote"]),
        ("# a\n\n### Lookup\n\n" + FIELDS, ["missing-section"]),
        (
            FULL.replace("Fixed.", "[See](#a).\n\nMore.").replace("`", ""),
            ["local-link", "no-concrete-literal", "stray-content"],
        ),
    ],
)
def test_full_form(project, readme, rules):
    assert project.package(readme, PLAIN).rules("--preset", "strict") == rules


@pytest.mark.parametrize(
    ("readme", "rules"),
    [
        (SHORT, []),
        (SHORT.replace("it only", "it\nonly"), []),
        (SHORT.replace("doubles.", "doubles"), ["malformed-short-form"]),
        (SHORT.replace("None, as", "Indirectly, through"), ["malformed-short-form"]),
        (SHORT.replace("doubles.", "doubles. "), ["malformed-short-form"]),
        (FULL, ["malformed-short-form"]),
        (SHORT.replace("doubles.", "doubles.\n\nTruly."), ["stray-content"]),
        (SHORT.replace("doubles.", "doubles.\n"), ["heading-spacing"]),
        (SHORT + "\n##### Text\n\n```markdown\nx\n```\n", ["stray-content"]),
    ],
)
def test_short_form(project, readme, rules):
    assert project.package(readme, PLAIN).config(f"preset: strict\n{LISTED}").rules() == rules


def test_every_package_owes_a_readme(project):
    project.package(None, PLAIN).package("# b\n", PLAIN, "b").config("preset: strict\nexempt: {packages/a: Types.}")
    assert project.rules() == ["missing-readme", "missing-section"]


def test_the_outline_fails_only_for_being_empty(project):
    project.package("# a\n" + LIMITS).config("preset: strict")
    assert project.rules("--fix") == ["empty-field"]


def test_a_blank_line_goes_above_an_ignore_in_any_letter_case(project):
    commented = "<!-- KVDOC: ignore[noncanonical-heading] kept -->\n#### Token Effect"
    project.package(FULL.replace("\n#### Token effect", commented)).config("preset: strict").run("check", "--fix")
    assert project.read() == FULL.replace("#### Token effect", commented)

"""The manual's samples are run, and its generated files are current."""

import inspect
import json
import re
import shutil
import textwrap

import jsonschema
import pytest
import yaml
from generate import generated

from kvdoc_rules.registry import RULESET
from project import EXAMPLE, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("name", RULESET.rules)
def test_a_rule_flags_its_bad_sample_and_passes_its_good_one(project, name):
    samples = re.findall(
        r"(With|Bad,|Good,) `(.+)`:\n\n((?:    .*\n|\n)+)", inspect.getdoc(RULESET.rules[name].check) + "\n"
    )
    project.write({"package.json": "{}"})
    for stage, expected in (("Bad,", True), ("Good,", False)):
        project.write(
            {path: textwrap.dedent(text).strip() + "\n" for kind, path, text in samples if kind in ("With", stage)}
        )
        preset = "strict" if RULESET.rules[name].family == "strict" else "recommended"
        assert (name in project.rules("--preset", preset)) is expected, stage


def test_every_rule_file_is_registered_and_has_a_severity():
    declared = {
        name for file in (ROOT / "rules").rglob("*.py") for name in re.findall(r'@rule\("(.+?)"', file.read_text())
    }
    presets = yaml.safe_load((ROOT / "rules/kvdoc_rules/presets.yaml").read_text())
    assert declared == set(RULESET.rules) == set(presets["strict"]["rules"])


@pytest.mark.parametrize("name", generated())
def test_generated_files_are_current(name):
    assert (ROOT / "docs" / name).read_text() == generated()[name], "run `make docs`"


def test_the_readme_shows_real_output(repo):
    shutil.copytree(EXAMPLE, repo.root, dirs_exist_ok=True)
    session = re.search(r"```console\n(.*?)```\n", PAGES[0].read_text(), re.S)[1]
    for command, output in re.findall(r"\$ kvdoc ([^#\n]*).*\n([^$]*)", session):
        assert repo.run(*command.split()).out.startswith(output)
        if "--fix" in command:
            readme, source = "tools/shipping/README.md", "tools/shipping/src/index.ts"
            repo.write({readme: re.sub("TODO.*", "Prefix-stable.", repo.read(readme))}).commit()
            repo.write({source: repo.read(source).replace("a parcel is", "a parcel is now")})


def test_the_example_has_exactly_its_three_faults(project):
    assert project.rules(EXAMPLE) == ["missing-section", "stale-quote", "volatile-prefix"]


@pytest.mark.parametrize("text", re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/config.md").read_text(), re.S))
def test_config_samples_suit_the_validator_and_the_schema(project, text):
    jsonschema.validate(yaml.safe_load(text), json.loads(generated()["kvdoc.schema.json"]))
    project.write({"docs/tool-catalog.md": ""}).package(name="group/router")
    assert project.package(name="group/a").config(text).run("check").err == ""


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?m)^    .*", "", page.read_text())
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []

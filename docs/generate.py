"""Writes the two files that are generated from the code. A test fails when either is stale."""

import json
from pathlib import Path

from kvdoc.base.cache import Cache
from kvdoc.config.load import load_presets
from kvdoc.config.schema import config_schema
from kvdoc.report.rule_page import reference
from kvdoc_rules.registry import RULESET


def generated() -> dict[str, str]:
    presets = load_presets(RULESET, Cache(None, []))
    return {
        "rules.md": "\n".join(reference(RULESET, presets)) + "\n",
        "kvdoc.schema.json": json.dumps(config_schema(list(RULESET.rules), list(presets)), indent=2) + "\n",
    }


if __name__ == "__main__":
    for name, text in generated().items():
        Path(__file__).with_name(name).write_text(text, encoding="utf-8")

"""The manual against the code."""

import json
import re

import pytest
import yaml
from harness.project import REPOSITORY
from jsonschema import Draft7Validator

from tools.make_schema import schema_text

pytestmark = pytest.mark.engines("duckdb")
PAGES = [*REPOSITORY.glob("*.md"), *REPOSITORY.glob("docs/*.md"), REPOSITORY / "examples/README.md"]


def test_the_reference_has_each_key_and_no_other(project):
    keys = json.loads(project.inline("{{ tojson(labelclock.declaration_keys()) }}"))
    tables = (REPOSITORY / "docs/declarations.md").read_text()
    first_cells = " ".join(re.findall(r"^\| (`.*?) \|", tables, re.MULTILINE))
    kinds = ("prediction set", "outcome feed", "label", "calendar", "score", "verdict", "guardrail", "reward", "policy")
    listed = {key for kind in kinds for key in keys.pop(kind)}
    assert set(re.findall(r"`(\w+)`", first_cells)) == listed
    assert [key for nested in keys.values() for key in nested if f"{key}:" not in tables and key not in listed] == []


def test_the_json_schema_is_made_from_the_keys_and_takes_each_example():
    text = (REPOSITORY / "labelclock.schema.json").read_text()
    assert text == schema_text()
    validator = Draft7Validator(json.loads(text))
    projects = [yaml.safe_load(path.read_text()) for path in REPOSITORY.glob("examples/*/dbt_project.yml")]
    demo = yaml.safe_load((REPOSITORY / "dbt_project.yml").read_text())["vars"]["labelclock_demo"]
    projects.append({"vars": {f"labelclock_{name}": declared for name, declared in demo.items()}})
    for project in projects:
        validator.validate(json.loads(json.dumps(project, default=str)))
    label = demo["labels"]["fraud_45d"]
    for mistake in [{"horizont": "1 day"}, {"horizon": "14 dayz"}, {"silence": "zero"}, {"stream": {"delay": "1 day"}}]:
        assert not validator.is_valid({"vars": {"labelclock_labels": {"wrong": label | mistake}}})
    del label["grace"]
    assert not validator.is_valid({"vars": {"labelclock_labels": {"wrong": label}}})
    assert not validator.is_valid({"vars": {"labelclock_cutof": "2025-01-01"}})


def test_each_primitive_is_named_in_the_refusal_and_the_manual():
    source = "".join(
        (REPOSITORY / f"macros/adapters/{name}.sql").read_text()
        for name in ("primitives", "storage", "replace_relations")
    )
    refusal, page = source[: source.index("endmacro")], (REPOSITORY / "docs/engines.md").read_text()
    names = set(re.findall(r"dispatch\('(\w+)'", source))
    assert [name for name in names if name not in refusal or f"`{name}" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        headings = re.findall(r"(?m)^#+ (.*)", target.read_text()) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings], path

"""Ledgers that an earlier release stored. Each later release must pass this with the fixture as it is."""

import json
from pathlib import Path

import pytest
import yaml
from harness.faults import inject_fault, remove_fault
from harness.small import declare, statuses

FIXTURES = sorted((Path(__file__).parent / "stored").glob("format_*"))
pytestmark = pytest.mark.slow_on("spark")


@pytest.mark.dbt_v2
@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.name)
def test_it_opens_takes_a_load_and_gives_the_right_labels(project, fixture):
    story = yaml.safe_load((fixture / "story.yml").read_text())
    project.vars = story["vars"] | {"labelclock_take_over": True}
    for name, rows in story["next_load"].items():
        project.table(name, rows)

    # On Spark the tables need their partitions, so this is the restore of the manual.
    is_restored = project.engine.name == "spark"
    if is_restored:
        project.dbt("run", "--empty", "--select", "labelclock__loads")
    for path in fixture.glob("*.jsonl"):
        types, *rows = map(json.loads, path.read_text().splitlines())
        project.engine.write(f"{project.schema if is_restored else project.marts}.{path.stem}", types, rows)
        if is_restored:
            project.query(f"insert into {{marts}}.{path.stem} by name select * from {{own}}.{path.stem}")

    if fixture.name == "format_1" and not is_restored and project.dbt_version == "v1":
        # Without a transaction, the migration dies among its columns, among its tables, and just before its commit.
        project.profile |= project.engine.no_transaction_settings
        for query_text in ["date_watermark", "corrections", "select actual.*"]:
            inject_fault(project, query_text, "exceptions.raise_compiler_error('injected')")
            assert "injected" in project.refusal("run", "--select", "labelclock__loads")
        remove_fault(project)

    project.dbt("build", "--select", "+labelclock__labels", "+labelclock__restatements")
    assert statuses(project, "returned") == story["statuses"]
    then = project.select(then="{{ labelclock.labels_as_of(load=1) }}")["then"]
    assert {row["prediction_id"]: row["status"] for row in then} == story["statuses_at_load_1"]
    (restated,) = project.rows("restatements", "grain = 'overall'")
    assert restated["published_value"] == pytest.approx(story["published_rate"])


@pytest.mark.engines("duckdb")
def test_taking_over_ledgers_that_were_not_copied_is_refused(project):
    declare(project).vars["labelclock_take_over"] = True
    assert "holds no load" in project.refusal("run", "--select", "labelclock__loads")

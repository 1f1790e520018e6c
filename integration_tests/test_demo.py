"""The demo, its analyses, and the descriptions of all that it builds."""

import json

import pytest
from harness.project import REPOSITORY, ExistingProject

from tools.make_demo_seeds import write_seeds

pytestmark = [pytest.mark.slow_on("postgres", "spark"), pytest.mark.dbt_v2]
ANALYSES = sorted(path.stem for path in (REPOSITORY / "analyses").glob("*.sql"))
CUTOFF = ("--vars", "{labelclock_cutoff: 2025-07-01}")


@pytest.fixture(scope="module")
def demo(request, tmp_path_factory):
    project = ExistingProject(tmp_path_factory.mktemp("demo"), REPOSITORY, request.config.getoption("engine"))
    may = "{labelclock_cutoff: 2025-05-01, labelclock_publish: may}"
    if project.engine.name != "spark":
        project.dbt("build", "--select", "+labelclock__published_reports", "--vars", may)
    project.dbt("build", "--warn-error", *CUTOFF)
    project.dbt("compile", "--select", *ANALYSES, *CUTOFF)
    return project


def test_it_shows_every_status(demo):
    statuses = {row["status"] for row in demo.query(demo.compiled("labelclock_rows_by_status"))}
    assert statuses == {
        "ineligible",
        "withheld",
        "positive",
        "provisional",
        "missing_follow_up",
        "negative",
        "censored",
    }


def test_the_new_model_wins_on_purchases_and_is_stopped_on_returns(demo):
    (purchases,) = demo.rows("comparisons", "label_name = 'visit_purchased'")
    (verdict,) = demo.rows("verdicts", "label_name = 'visit_purchased' and model_version = 'v2'")
    assert purchases["ci_low"] > 0
    assert verdict["verdict"] == "stop-on-guardrail"
    assert demo.attempt("test", "--select", "tag:labelclock_launch_gate", *CUTOFF).nodes("fail") == {"launch_gate"}


@pytest.mark.engines("duckdb", "postgres")
@pytest.mark.parametrize("folder", ["monitoring", "training"])
def test_every_table_has_rows(demo, folder):
    marts = [path.stem.removeprefix("labelclock__") for path in REPOSITORY.glob(f"models/{folder}/*.sql")]
    assert len(marts) > 8
    assert {mart for mart in marts if not demo.rows(mart)} <= {"all_graded", "rank_metrics"}  # For large projects.


def test_the_readme_shows_its_rates(demo):
    readme = " ".join((REPOSITORY / "README.md").read_text().split())
    rows = demo.query(demo.compiled("labelclock_naive_and_usable_rate"))
    lines = [
        f"| {r['label_name']} | {r['naive_rate']:.3f} | {r['usable_rate']:.3f} | "
        f"{r['usable_rows']} | {r['eligible_rows']} |"
        for r in rows
    ]
    assert (len(lines), sum(line in readme for line in lines)) == (10, 3)


@pytest.mark.parametrize("analysis", ["labelclock_rate_by_week", "labelclock_revisions_by_cause"])
def test_the_other_analyses_have_rows(demo, analysis):
    assert len(ANALYSES) == 5
    assert demo.query(demo.compiled(analysis))


@pytest.mark.engines("duckdb")
@pytest.mark.requires_dbt("v1")  # dbt v2 has no `docs generate`.
def test_every_model_and_column_has_a_description(demo):
    demo.dbt("docs", "generate", *CUTOFF)
    nodes = json.loads((demo.folder / "target/manifest.json").read_text())["nodes"]
    for key, table in json.loads((demo.folder / "target/catalog.json").read_text())["nodes"].items():
        described = {name for name, column in nodes[key]["columns"].items() if column["description"]}
        assert nodes[key]["description"]
        if not nodes[key]["description"].startswith("A step toward"):
            declared = {
                name for name in table["columns"] if name.startswith(("part_", "result_clicked", "result_bought"))
            }
            assert described == set(table["columns"]) - declared - {"slice_country", "slice_long_path"}, key


@pytest.mark.engines("duckdb")
def test_the_seeds_are_what_the_generator_writes(tmp_path):
    write_seeds(tmp_path)
    written, committed = (
        {path.name: path.read_text() for path in folder.glob("*.csv")} for folder in (tmp_path, REPOSITORY / "seeds")
    )
    assert written == committed

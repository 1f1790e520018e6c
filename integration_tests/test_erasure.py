"""An erasure, checked by searching every table of the package for what it should have removed."""

import re

import pytest
import yaml
from harness.small import declare, statuses

pytestmark = [pytest.mark.slow_on("spark"), pytest.mark.dbt_v2]
PREDICTIONS = """id,entity,predicted_at
    secret-1,secret-person,2025-01-01
    secret-2,secret-person,2025-01-03
    gift,b,2025-01-01
    moved,c,2025-01-01
    moved_on,d,2025-01-01
    quiet,e,2025-01-01
"""
OUTCOMES = """id,prediction_id,entity,value,occurred_at,observed_at
    secret-o1,secret-1,secret-person,777.25,2025-01-02,2025-01-02
    secret-o2,secret-2,,777.25,2025-01-04,2025-02-01
    secret-o3,secret-unscored,secret-person,777.25,2025-01-02,2025-01-02
    for_another,gift,secret-person,1,2025-01-02,2025-01-02
    was_theirs,secret-1,secret-person,777.25,2025-01-02,2025-01-02
    was_theirs,moved,c,1,2025-01-02,2025-01-03
    now_theirs,moved_on,d,1,2025-01-02,2025-01-02
    now_theirs,secret-1,secret-person,777.25,2025-01-02,2025-01-03
"""
OTHERS = {"gift": "positive", "moved": "positive", "moved_on": "negative", "quiet": "negative"}
SELECTION = ("--select", "+labelclock__restatements", "+labelclock__stream_log", "+labelclock__censoring_weights")
REQUEST = {"entities": ["secret-person"]}


def deliver(project, predictions="", outcomes=""):
    feed = {"watched_through": "latest_event", "tolerate": ["no_id"]}
    label = {"stream": True, "censoring_weights": True, "grains": []}
    bad_row = ",secret-1,secret-person,777.25,2025-01-02,2025-01-02\n"
    declare(project, PREDICTIONS + predictions, OUTCOMES + bad_row + outcomes, feed=feed, label=label)
    project.labels["by_entity"] = project.labels["small"] | {"credit": "last"}
    scores = project.table("shadow", "id,predicted_at,score\nsecret-1,2025-01-01,0.5\ngift,2025-01-01,0.5")
    project.vars["labelclock_scores"] = {"shadow": scores | {"predictions": "small", "served": False}}
    return project


def erase(project, **arguments):
    return project.attempt("run-operation", "erase", "--args", yaml.safe_dump(arguments))


def confirm(project, **arguments):
    trial = erase(project, **arguments)
    assert trial.ok, trial.output
    return erase(project, **arguments, confirm=re.search(r"erase-\w+", trial.output)[0])


def list_tables(project, schema):
    if project.engine.name == "spark":
        views = {row["viewName"] for row in project.query(f"show views in {schema}")}
        return {row["tableName"] for row in project.query(f"show tables in {schema}")} - views
    listing = f"select table_name from information_schema.tables where table_schema = '{schema}'"
    return {row["table_name"] for row in project.query(f"{listing} and table_type = 'BASE TABLE'")}


def traces(project):
    return {
        table
        for schema in (project.marts, project.intermediate)
        for table in list_tables(project, schema)
        if re.search(r"secret|\b777\.25", str(project.query(f"select * from {schema}.{table}")))
    }


@pytest.fixture(scope="module")
def loaded(new_project):
    project = deliver(new_project())
    project.dbt("run", *SELECTION, "--vars", "{labelclock_publish: before}")
    return project


def test_a_dry_run_counts_and_changes_nothing(loaded):
    before = traces(loaded)
    output = erase(loaded, **REQUEST).output
    assert re.findall(r"(\d+) rows of (\w+)", output) == [
        ("6", "outcome_events"),
        ("2", "prediction_events"),
        ("1", "score_events"),
    ]
    assert "not the code of this request" in erase(loaded, **REQUEST, confirm=True).output
    assert "as text in quotes" in erase(loaded, entities=[42]).output
    assert traces(loaded) == before >= {"evidence", "graded", "stream_log", "rejected_events", "censoring_weights"}


def test_an_erasure_that_is_cut_short_makes_no_zeros_and_can_be_resumed(loaded):
    engine = loaded.engine.name
    signature = "update_rows(relation, columns, changes, condition)"
    original = f"labelclock.{'spark' if engine == 'spark' else 'default'}__{signature}"
    fault = "labelclock.refuse('cut short') if relation.identifier == 'outcome_events'"
    body = f"{{% do {fault} %}}{{% do {original} %}}"
    loaded.file("macros/fault.sql", f"{{% macro {engine}__{signature} %}}{body}{{% endmacro %}}")
    before = statuses(loaded)
    assert "cut short" in confirm(loaded, **REQUEST).output
    assert statuses(loaded) in ([{}] if engine == "spark" else [before, OTHERS])

    (loaded.folder / "macros/fault.sql").unlink()
    is_rolled_back = engine != "spark" and loaded.dbt_version == "v1"
    if not is_rolled_back:
        assert "Finish it with" in loaded.refusal("run", "--select", "labelclock__loads")
    assert "is finished" in (confirm(loaded, **REQUEST) if is_rolled_back else erase(loaded)).output
    assert traces(loaded) == set()
    assert statuses(loaded) == OTHERS


def test_the_entity_is_not_taken_in_again_and_restatements_show_the_effect(loaded):
    later = "secret-3,secret-person,2025-01-05\nsecret-unscored,,2025-01-01\nnew,f,2025-01-05"
    deliver(loaded, later, "secret-o4,secret-3,,777.25,2025-01-06,2025-01-06")
    loaded.dbt("build", *SELECTION)
    assert traces(loaded) == set()
    assert statuses(loaded) == OTHERS | {"new": "negative"}
    assert loaded.rows("loads", "load_id > 1")[0]["outcomes_added"] == 0
    (found,) = loaded.rows("restatements", "label_name = 'small'")
    assert (found["due_to_erasure"], found["due_to_definition"]) == pytest.approx((2 / 4 - 4 / 6, 0))


@pytest.mark.engines("duckdb")
def test_parts_of_keys_other_sets_and_sets_without_an_entity(project):
    pairs = "id,a,b,predicted_at\n1,x|y,p,2025-01-01\n2,x|y,q,2025-01-01\n3,x,y|p,2025-01-01"
    declare(project, pairs, name="pairs")
    project.sets["pairs"] |= {"entity": [project.sets["pairs"].pop("a"), project.sets["pairs"].pop("b")]}
    declare(project, "id,entity,predicted_at\n1,x|y,2025-01-01", name="pumps")
    declare(
        project, "id,predicted_at\nhit,2025-01-01\n1,2025-01-01", "id,prediction_id,occurred_at\no,hit,2025-01-02"
    ).load()

    assert "`part: 1`" in erase(project, entities=["x|y"]).output
    assert confirm(project, entities=["x|y"], part=1, predictions="pairs").ok
    assert confirm(project, prediction_ids=["hit"], predictions="small").ok
    project.dbt("build", "--select", "+labelclock__labels")
    found = {(row["label_name"], row["prediction_id"]) for row in project.rows("labels")}
    assert found == {("pairs", "3"), ("pumps", "1"), ("small", "1")}
    assert project.rows("outcome_events", "source_name = 'small' and prediction_id is not null") == []

    project.query("delete from {marts}.erasures where erasure_id = 1")
    assert "erasure 1 is gone" in project.refusal("test", "--select", "labelclock__ledgers_are_whole")


def test_erased_rows_lower_coverage_and_widen_the_bounds(project):
    """Of 100 accounts, 10 churned and 8 of those are erased. The scores of the churned ones are wrong."""
    rows = [f"p{n},e{n},2025-01-01,{0.04 if n < 10 else 0.25},{n % 2 == 0}" for n in range(100)]
    outcomes = "id,prediction_id,occurred_at\n" + "\n".join(f"o{n},p{n},2025-01-02" for n in range(10))
    declare(project, "\n".join(["id,entity,predicted_at,score,decision", *rows]), outcomes, label={"grains": []}).load()
    assert confirm(project, entities=[f"e{n}" for n in range(8)]).ok
    project.dbt("run", "--select", "+labelclock__model_metrics")

    metrics = {row["metric"]: row for row in project.rows("model_metrics", "metric <> 'calibration'")}
    rate = metrics["positive_rate"]
    assert [rate[name] for name in ("value", "coverage", "worst_case", "best_case")] == pytest.approx(
        [2 / 92, 0.92, 0.02, 0.1]
    )
    assert metrics["accuracy"]["worst_case"] <= 0.5 <= metrics["accuracy"]["best_case"]
    assert metrics["brier"]["best_case"] <= (10 * 0.96**2 + 90 * 0.25**2) / 100 <= metrics["brier"]["worst_case"]
    assert len(project.rows("labels")) == 92


@pytest.mark.engines("duckdb", "postgres")
def test_an_erasure_closes_no_problem_and_a_moved_outcome_leaves_its_old_entity(project):
    predictions = "id,entity,predicted_at\nold,a,2025-01-01\nother,b,2025-01-01\ngone,secret,2025-01-01"
    outcomes = "id,entity,occurred_at,observed_at\no1,a,2025-01-02,2025-01-02\n"
    for extra in ["", "bad,b,,2025-01-03", ""]:
        declare(project, predictions, outcomes + extra, label={"credit": "last"}).load()
    assert confirm(project, entities=["secret"]).ok
    declare(project, predictions, outcomes + "o1,secret,2025-01-02,2025-01-04", label={"credit": "last"}).load()
    assert statuses(project) == {"old": "negative", "other": "negative"}
    assert ([row["status"] for row in project.rows("problems")], traces(project)) == (["open"], set())


@pytest.mark.engines("duckdb")
def test_the_table_of_a_feature_that_is_no_longer_declared_is_purged(project):
    deliver(project).dbt("run", "--select", "+labelclock__censoring_weights")
    for label in project.labels.values():
        label["censoring_weights"] = False
    assert "censoring_weights" in traces(project)
    assert "is finished" in confirm(project, **REQUEST).output
    assert traces(project) == set()

"""The stored evidence against a rebuild, the scope of the guards, and which models a project builds."""

import json
import os
from datetime import timedelta

import pandas as pd
import pytest
from harness.project import REPOSITORY, ExistingProject
from harness.random_clocks import ClockWorld
from harness.random_logs import START, World
from harness.selection import LABELS_ALONE
from harness.small import declare
from test_random_logs import PAST, assert_agrees

on_duckdb = pytest.mark.engines("duckdb")
FIRST_SEED, LAST_SEED = map(int, os.environ.get("LABELCLOCK_SEEDS", "7-7").split("-"))


@pytest.mark.dbt_v2
@pytest.mark.parametrize("seed", range(FIRST_SEED, LAST_SEED + 1))
@pytest.mark.parametrize("kind", [pytest.param(World, marks=[on_duckdb, pytest.mark.slow_on("duckdb")]), ClockWorld])
def test_two_loads_agree_with_the_reference(project, kind, seed):
    """A short form of test_random_logs, for many seeds and for the slower engines."""
    world = kind(project, seed, 3 if project.engine.name == "spark" else 8)
    for cutoff in (PAST[seed % 2], None):
        world.grow()
        if seed % 2 and not cutoff:
            world.amend_predictions()
        project.vars["labelclock_cutoff"] = cutoff
        world.load()
        assert_agrees(world, project.rows("labels"), [project.rows("loads", f"load_id = {world.loads}")[0]["cutoff"]])


@on_duckdb
def test_guards_check_changed_rows_and_a_rotating_part_and_the_full_audit_checks_all(project):
    predictions = pd.DataFrame({"id": [f"p{n}" for n in range(60)], "entity": [f"e{n}" for n in range(60)]})
    predictions["predicted_at"] = START
    outcomes = predictions.rename(columns={"predicted_at": "occurred_at"}).assign(prediction_id=predictions.id)
    outcomes["occurred_at"] += timedelta(days=1)
    declare(project, predictions, outcomes[:59], label={"credit": "last"})
    project.vars["labelclock_guard_rows"] = 20
    project.dbt("build", *LABELS_ALONE)
    declare(project, predictions, outcomes, label={"credit": "last"}).load()
    project.engine.keep_rows(f"{project.intermediate}.evidence", "marked_at is not null")

    def find_false_zeros(selector):
        assert "no_leak_and_no_false_zero" in project.attempt("test", "--select", selector).nodes("fail")
        return {
            row["prediction_id"] for row in project.query(project.compiled("labelclock__no_leak_and_no_false_zero"))
        }

    daily = find_false_zeros("labelclock__no_leak_and_no_false_zero")
    assert "p59" in daily
    assert 5 < len(daily) < 40
    assert find_false_zeros("tag:labelclock_full_audit") == set(predictions.id)

    project.query("update {marts}.outcome_events set entity = 'other' where load_id = 2")
    project.query("create table {own}.right_labels as from {marts}.labels")
    project.query("create or replace view {marts}.labels as from {own}.right_labels where prediction_id <> 'p1'")
    cheap_guards = {"ledgers_are_whole", "one_row_for_each_prediction"}
    run = project.attempt("test", "--select", *(f"labelclock__{name}" for name in cheap_guards))
    assert run.nodes("fail") == cheap_guards
    project.query("update {marts}.outcome_events set entity = 'e59' where load_id = 2")

    assert "checked_load" in project.attempt("build", *LABELS_ALONE).nodes("skipped")
    for _ in range(2):
        project.query("update {intermediate}.checked_load set check_count = check_count + 1")
        daily |= find_false_zeros("labelclock__no_leak_and_no_false_zero")
    assert daily == set(predictions.id)


@on_duckdb
def test_a_definition_is_stored_in_its_documented_format_and_undeclared_models_are_not_built(project):
    built = declare(project).dbt("run").nodes("success")
    assert {"labels", "model_metrics"} <= built
    assert not {"rewards", "stream_log", "censoring_weights", "proxy_audit", "policy_value", "click_weights"} & built

    (row,) = project.rows("label_definitions")
    definition = json.loads(row["definition"])
    assert (definition["format"], definition["attribution"]) == (2, "linked")
    assert definition["sources"][0]["positive_types"] == ["small"]
    manual = (REPOSITORY / "docs/architecture.md").read_text()
    assert [key for key in [*definition, *definition["sources"][0]] if f"`{key}`" not in manual] == []


@on_duckdb
def test_the_unit_and_key_tests_of_the_steps_pass(tmp_path):
    project = ExistingProject(tmp_path, REPOSITORY)
    development = ("--vars", "{labelclock_development: true}")
    project.dbt("seed")
    project.dbt("run", "--select", "+labelclock__outcome_events", "+labelclock__prediction_events", *development)
    steps = (
        "path:models/config",
        "path:models/intermediate",
        "--exclude",
        "tag:labelclock_guard",
        "labelclock__checked_load",
    )
    run = project.dbt("build", "--indirect-selection", "cautious", "--select", *steps, *development)
    assert list(run.statuses.values()).count("pass") >= 12


@on_duckdb
def test_the_evidence_of_a_hot_key_with_provisional_outcomes_is_linear(project):
    """Each of 600 windows holds up to 168 outcomes, and each outcome is provisional for two hours."""
    times = pd.date_range(START, periods=600, freq="h")
    predictions = pd.DataFrame({"id": range(600), "entity": "hot", "predicted_at": times})
    confirmed = pd.DataFrame({"id": range(600), "entity": "hot", "occurred_at": times, "state": "confirmed"})
    outcomes = pd.concat(
        [confirmed.assign(observed_at=times, state="provisional"), confirmed.assign(observed_at=times.shift(2))]
    )
    declare(project, predictions, outcomes, feed={"tolerate": ["mass_edit"]}, label={"credit": "every", "recurs": True})
    project.load()
    assert {row["label"] for row in project.rows("labels")} == {1}
    assert len(project.rows("evidence")) < 5 * len(predictions)

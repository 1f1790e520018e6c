"""Published reports, and the steps by which today's figure differs."""

import pytest
from harness.small import declare

pytestmark = pytest.mark.slow_on("postgres", "spark")
PREDICTIONS = """id,predicted_at
    early,2025-01-01
    slow,2025-01-01
    late_row,2025-01-01
    taken_back,2025-01-01
    quiet,2025-01-01
    young_hit,2025-01-18
    young_denied,2025-01-18
    young_quiet,2025-01-18
"""
OUTCOMES = """id,prediction_id,state,occurred_at,observed_at
    o1,early,confirmed,2025-01-02,2025-01-02
    o2,slow,confirmed,2025-01-10,2025-01-10
    o3,taken_back,confirmed,2025-01-02,2025-01-02
    o4,young_hit,provisional,2025-01-19,2025-01-19
    o5,young_denied,provisional,2025-01-19,2025-01-19
"""
LATER_OUTCOMES = """o6,late_row,confirmed,2025-01-02,2025-01-03
    o3,taken_back,retracted,2025-01-02,2025-01-25
    o4,young_hit,confirmed,2025-01-19,2025-01-25
    o5,young_denied,retracted,2025-01-19,2025-01-25
    o7,after_the_report,confirmed,2025-01-26,2025-01-26
"""
PUBLISH = ("run", "--select", "+labelclock__published_reports", "--vars", "{labelclock_publish: january}")


@pytest.fixture(scope="module")
def restated(new_project):
    project = declare(new_project(), PREDICTIONS, OUTCOMES)
    project.vars["labelclock_cutoff"] = "2025-01-20"
    project.dbt(*PUBLISH)
    project.published = project.rows("reports")

    declare(
        project, PREDICTIONS + "after_the_report,2025-01-25", OUTCOMES + LATER_OUTCOMES, label={"horizon": "14 days"}
    )
    project.vars["labelclock_cutoff"] = "2025-03-01"
    project.dbt("run", "--full-refresh", "--select", "+labelclock__restatements")
    return project


def test_the_steps_add_up_to_the_difference(restated):
    (found,) = restated.rows("restatements", "grain = 'overall'")
    expected = {
        "published_value": 2 / 5,
        "due_to_definition": 1 / 5,
        "due_to_late_rows": 1 / 5,
        "due_to_revised_labels": -1 / 5,
        "due_to_matured_rows": 4 / 8 - 3 / 5,
        "current_value": 4 / 8,
        "difference": 4 / 8 - 2 / 5,
        "is_redefined": True,
        "provisional_then": 2,
        "share_overturned": 1 / 2,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)


def test_a_report_outlives_a_full_refresh_and_is_never_rewritten(restated):
    message = restated.refusal(
        "run", "--select", "labelclock__model_metrics", "labelclock__published_reports", *PUBLISH[3:]
    )
    assert "was published at the cutoff 2025-01-20" in message
    assert sorted(map(str, restated.rows("reports"))) == sorted(map(str, restated.published))
    assert {(row["load_id"], len(row["definition_hash"]) > 0) for row in restated.published} == {(1, True)}


@pytest.mark.parametrize("fault", ["value = value + 1", None])
@pytest.mark.engines("duckdb", "postgres")
def test_a_report_that_was_changed_or_removed_fails_its_guard(restated, fault):
    if fault:
        assert restated.dbt("test", "--select", "labelclock__reports_are_whole").nodes("pass")
    restated.query(f"update {{marts}}.reports set {fault}" if fault else "delete from {marts}.reports")
    assert restated.attempt("test", "--select", "labelclock__reports_are_whole").nodes("fail")


@pytest.mark.engines("duckdb")
def test_labels_and_monitoring_run_apart_and_publishing_twice_adds_nothing(project):
    declare(project)
    labels = project.dbt("build", "--select", "tag:labelclock_labels", "--indirect-selection", "cautious")
    assert {"training_set", "no_leak_and_no_false_zero"} <= labels.nodes("success", "pass")
    assert "graded" not in labels.nodes("success")
    for _ in range(2):
        run = project.dbt("build", "--select", "tag:labelclock_monitoring", *PUBLISH[3:])
    assert "already published" in run.output
    assert len(project.rows("loads")) == len(project.rows("published_reports")) == 1

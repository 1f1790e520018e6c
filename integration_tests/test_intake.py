"""What each load takes in, over several loads."""

from datetime import datetime

import pytest
import yaml
from harness.selection import LABELS_ALONE
from harness.small import OUTCOMES, PREDICTIONS, declare, statuses

pytestmark = pytest.mark.slow_on("postgres", "spark")
ARRIVALS = """
    id,prediction_id,occurred_at,observed_at,loaded_at
    o1,hit,2025-01-02,2025-01-03,2025-01-10
"""


def test_an_edit_is_a_new_version_that_is_never_backdated(project):
    for state in ["confirmed", "retracted", "confirmed"]:
        declare(project, outcomes=f"id,prediction_id,occurred_at,state\no1,hit,2025-01-02,{state}").load()
        assert statuses(project)["hit"] == {"confirmed": "positive", "retracted": "negative"}[state]
    load_times = sorted(row["loaded_at"] for row in project.rows("loads"))
    assert sorted(row["known_at"] for row in project.rows("outcome_events")) == [datetime(2025, 1, 2), *load_times[1:]]


def test_a_row_that_commits_late_is_taken_in(project):
    declare(project, outcomes=ARRIVALS).load()
    swapped = ARRIVALS.replace("o1,hit", "o2,quiet")
    declare(project, outcomes=swapped + "o3,nobody,2025-01-02,2025-01-03,").load()
    assert statuses(project) == {"hit": "positive", "quiet": "positive"}
    assert len(project.rows("outcome_events")) == 3


def test_a_rejected_row_fails_each_build_until_it_is_mended(project):
    bad = ARRIVALS + "o2,quiet,01/02/2025,2025-01-03,2025-01-10"
    declare(project, outcomes=bad, types={"occurred_at": "varchar"})
    project.file("models/own.sql", "select * from {{ ref('labelclock__labels') }}")
    project.file("models/past.sql", "{{ labelclock.labels_as_of('2025-06-01') }}")
    run = project.attempt("build")
    assert run.nodes("fail", "error") == {"no_rejected_rows"}
    assert run.nodes("skipped") >= {"training_set", "own", "past"}
    assert "occurred_at=01/02/2025" in run.output
    assert statuses(project)["hit"] == "positive"

    later = "\no3,nobody,2025-01-02,2025-01-03,2025-01-11"
    declare(project, outcomes=bad + later, types={"occurred_at": "varchar"}, feed={"tolerate": ["bad_time"]})
    assert project.dbt("build", "--select", "+labelclock__labels").nodes("warn") == {"tolerated_rejections"}
    assert [row["event_id"] for row in project.rows("rejected_events")] == ["o2"]

    declare(project, outcomes=bad.replace("01/02/2025", "2025-01-02") + later, types={"occurred_at": "varchar"}).load()
    assert project.rows("rejected_events") == []
    assert statuses(project)["quiet"] == "positive"


def test_a_changed_reading_needs_a_new_revision_but_a_new_slice_does_not(project):
    declare(project).load()
    declare(project, PREDICTIONS + "new,c,2025-01-01", prediction_set={"slices": ["entity"], "model_version": "'v2'"})
    project.feeds["small"]["origin"] = "'shop'"
    project.load()
    assert {row["prediction_id"]: row["slice_entity"] for row in project.rows("labels")} == {
        "hit": None,
        "quiet": None,
        "new": "c",
    }
    assert (project.rows("rejected_events"), len(project.rows("outcome_events"))) == ([], 1)

    declare(project, PREDICTIONS + "newer,d,2025-01-01", feed={"where": "id <> 'o1'"})
    assert "outcome feed `small` changed `where`" in project.refusal("run")
    assert len(project.rows("prediction_events")) == 3

    project.feeds["small"]["revision"] = 2
    project.load()
    assert (statuses(project)["hit"], len(project.rows("outcome_events"))) == ("negative", 1)


@pytest.mark.parametrize("column", ["no_such_column", "abs(no_such_column)"])
def test_a_missing_column_stops_the_load_before_it_writes(project, column):
    declare(project).load()
    declare(project, PREDICTIONS + "new,c,2025-01-01", feed={"value": column, "revision": 2})
    message = project.refusal("run")
    assert "no_such_column" in message
    assert "outcome feed small" in message.replace("`", "")
    assert len(project.rows("prediction_events")) == 2


@pytest.mark.engines("duckdb")
def test_epoch_numbers_get_the_expression_to_write(project):
    declare(project, "id,predicted_at\np,1735689600", types={"predicted_at": "bigint"})
    assert "to_timestamp(" in project.refusal("run")
    declare(project, "id,predicted_at\np,1735689600", types={"predicted_at": "varchar"}).load()
    project.sets["small"] |= {"revision": 2}
    project.sets["small"] |= yaml.safe_load(project.rows("rejected_events")[0]["problem"].split("`")[-2])
    project.load()
    assert project.rows("labels")[0]["predicted_at"] == datetime(2025, 1, 1)


def test_models_of_any_materialization_can_be_read(project):
    declare(project, PREDICTIONS, OUTCOMES)
    project.file(
        "models/base.sql", "{{ config(materialized='ephemeral') }} select * from {{ source('raw', 'small_p') }}"
    )
    project.file("models/scores.sql", "{{ config(materialized='ephemeral') }} select * from {{ ref('base') }}")
    project.file("models/labels.sql", "select * from {{ source('raw', 'small_o') }}")
    project.sets["small"] |= {"source": None, "model": "scores"}
    project.feeds["small"] |= {"source": None, "model": "labels"}
    project.load()
    assert statuses(project) == {"hit": "positive", "quiet": "negative"}


@pytest.mark.engines("duckdb")
def test_the_zone_of_the_machine_changes_nothing(new_project):
    results = []
    for zone in ["Pacific/Kiritimati", None]:
        project = declare(new_project(), types={"predicted_at": "date"}, label={"horizon": "1 month"})
        project.profile.pop("settings")
        project.vars["labelclock_cutoff"] = "2025-02-01"
        # Python and DuckDB read TZ when the process starts, so one run has a process of its own.
        project.spawn("build", *LABELS_ALONE, TZ=zone) if zone else project.dbt("build", *LABELS_ALONE)
        results.append([sorted(map(str, project.rows(mart))) for mart in ["labels", "label_history"]])
        assert statuses(project) == {"hit": "positive", "quiet": "negative"}
    assert results[0] == results[1]

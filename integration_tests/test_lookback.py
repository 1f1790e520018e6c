"""A load under `lookback` reads only recent rows, and a full audit finds what it missed."""

from datetime import datetime, timedelta

import pandas as pd
import pytest
from harness.small import declare, statuses

pytestmark = pytest.mark.slow_on("spark")
LOOKBACK = {"lookback": "3 days"}
FULL_AUDIT = ("build", "--select", "+tag:labelclock_full_audit")
PREDICTIONS = """id,predicted_at,loaded_at,withheld
    old,2025-01-01,2025-01-01,
    reused,2025-01-02,2025-01-02,
    recent,2025-02-01,2025-02-01,
    amended,2025-02-01,2025-02-01,{withheld}
    future,2025-02-01,2999-01-01,
"""
OUTCOMES = """id,prediction_id,occurred_at,loaded_at
    o1,other,2025-02-03,2025-02-03
"""


def test_rows_inside_the_lookback_are_read_daily_and_older_ones_by_the_full_audit(project):
    now = datetime.now().replace(microsecond=0)
    predictions = PREDICTIONS.replace("2025-02-01,2025-02-01", f"2025-02-01,{now - timedelta(days=1)}")
    declare(project, predictions.format(withheld=""), OUTCOMES, prediction_set=LOOKBACK, feed=LOOKBACK).load()

    predictions = predictions.format(withheld="true") + f"reused,2025-03-01,{now},\nunstamped,2025-03-01,,"
    outcomes = OUTCOMES + "o2,recent,2025-02-02,2025-02-02\no3,old,2025-01-02,2025-01-02"
    declare(project, predictions, outcomes, prediction_set=LOOKBACK, feed=LOOKBACK).load()
    daily = sorted((row["prediction_id"], row["status"]) for row in project.rows("labels"))
    assert daily == [
        ("amended", "withheld"),
        ("future", "negative"),
        ("old", "negative"),
        ("recent", "positive"),
        ("reused", "negative"),
        ("reused", "negative"),
        ("unstamped", "negative"),
    ]
    assert "the last load read only its `lookback`" in project.refusal(
        "test", "--select", "labelclock__lookback_missed_nothing,tag:labelclock_full_audit"
    )

    audit = project.attempt(*FULL_AUDIT)
    assert audit.nodes("fail") == {"lookback_missed_nothing"}
    assert "the id reused was used again" in audit.output
    assert "read only its" not in audit.output
    assert {row["status"] for row in project.rows("labels", "predicted_at < '2025-01-02'")} == {"positive"}


@pytest.mark.engines("duckdb", "postgres")
def test_a_recent_gap_holds_the_watermark_and_its_repair_is_read_at_any_age(project):
    predictions = pd.DataFrame({"predicted_at": pd.date_range("2024-01-01", "2024-12-01", freq="h")})
    predictions = predictions.assign(id=predictions.index, loaded_at=predictions.predicted_at)
    outcomes = predictions[::2].assign(prediction_id=predictions.id, loaded_at=predictions.loaded_at)
    outcomes = outcomes.rename(columns={"predicted_at": "occurred_at"})
    is_lost = outcomes.occurred_at.between("2024-11-05", "2024-11-20")

    def load(end, delivered):
        feed = LOOKBACK | {"watched_through": "latest_event"}
        recent = predictions[predictions.loaded_at < end], delivered[delivered.loaded_at < end]
        declare(project, *recent, prediction_set=LOOKBACK, feed=feed).load()
        return [(row["kind"], row["status"]) for row in project.rows("problems")]

    assert load("2024-10-01", outcomes) == []
    assert load("2024-11-01", outcomes) == []
    assert load("2024-12-01", outcomes[~is_lost]) == [("arrival_gap", "open")]
    assert project.rows("labels", "label = 0 and predicted_at > '2024-11-01'") == []
    assert load("2024-12-01", outcomes) == [("arrival_gap", "closed")]
    assert list(statuses(project).values()).count("positive") == len(outcomes[outcomes.loaded_at < "2024-12-01"])
    reads = project.rows("load_sources", "source_kind = 'outcomes' order by load_id")
    assert [row["is_full_read"] for row in reads] == [True, False, False, True]


@pytest.mark.engines("duckdb")
def test_a_lookback_needs_a_loaded_at_that_is_a_time(project):
    assert "needs a `loaded_at` of a date or timestamp type" in declare(project, feed=LOOKBACK).refusal("run")


@pytest.mark.engines("duckdb")
def test_an_older_version_that_arrives_late_does_not_undo_a_retraction_from_before_the_lookback(project):
    outcomes = """id,prediction_id,state,occurred_at,observed_at,loaded_at
        o1,hit,retracted,2025-01-02,2025-01-10,2025-01-10
        o2,quiet,confirmed,2025-01-02,2025-02-01,2025-02-01
    """
    for late_row in ["", "o1,hit,confirmed,2025-01-02,2025-01-03,2025-02-02"]:
        declare(project, outcomes=outcomes + late_row, feed=LOOKBACK | {"history": "latest"}).load()
    assert statuses(project) == {"hit": "negative", "quiet": "positive"}

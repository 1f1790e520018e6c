"""Predictions and outcomes that change in their source after they were stored."""

from datetime import datetime

import pytest
from harness.small import declare, statuses

pytestmark = pytest.mark.slow_on("postgres", "spark")
PREDICTIONS = """id,entity,predicted_at,score,withheld,eligible
    reviewed,a,2025-01-01,0.1,{withheld},true
    staff,b,2025-01-01,0.1,false,{eligible}
    visitor,{visitor},2025-01-02,0.1,false,true
    earlier,known,2025-01-01,0.1,false,true
    rescored,c,2025-01-01,{score},false,true
    guest_1,None,2025-01-01,0.1,false,true
    guest_2,(not set),2025-01-01,0.1,false,true
    reversed,d,2025-01-01,0.1,false,true
    moved_back,e,2025-01-01,0.1,false,true
    newest,f,2025-03-01,0.1,false,true
"""
BACKFILL = "backfilled,g,2025-01-05,0.9,false,true\nlate,h,2025-02-28,0.9,false,true"
OUTCOMES = """id,entity,state,value,occurred_at,observed_at
    1,known,confirmed,1,2025-01-03,2025-01-03
    2,None,confirmed,1,2025-01-03,2025-01-03
    3,d,confirmed,{value},2025-01-03,2025-01-03
    4,e,{state},1,2025-01-03,{observed_at}
    5,g,confirmed,1,2025-01-06,2025-01-06
"""
FIRST = dict.fromkeys(["reviewed", "staff", "visitor", "rescored", "newest"], "negative") | {
    "earlier": "positive",
    "guest_1": "missing_follow_up",
    "guest_2": "missing_follow_up",
    "reversed": "positive",
    "moved_back": "positive",
}
CHANGED = {
    "reviewed": "withheld",
    "staff": "ineligible",
    "visitor": "positive",
    "earlier": "negative",
    "reversed": "negative",
    "moved_back": "negative",
}
BACKFILLED = {"backfilled": "positive", "late": "negative"}


@pytest.fixture(scope="module")
def amended(new_project):
    project = new_project()
    keys = {
        "feed": {"history": "latest", "where": "value > 0"},
        "label": {"credit": "last"},
        "prediction_set": {"tolerate": ["conflict"]},
    }
    predictions = PREDICTIONS.format(withheld="false", eligible="true", visitor="anonymous", score=0.1)
    declare(project, predictions, OUTCOMES.format(value=1, state="confirmed", observed_at="2025-01-09"), **keys).load()
    assert statuses(project) == FIRST
    predictions = PREDICTIONS.format(withheld="true", eligible="false", visitor="known", score=0.2) + BACKFILL
    declare(project, predictions, OUTCOMES.format(value=0, state="retracted", observed_at="2025-01-04"), **keys)
    project.dbt("run", "--select", "+labelclock__graded", "labelclock__label_history")
    return project


def test_the_source_as_it_is_now_gives_the_labels(amended):
    assert statuses(amended) == FIRST | CHANGED | BACKFILLED
    assert [(row["event_id"], row["reason"]) for row in amended.rows("rejected_events")] == [("rescored", "conflict")]
    assert amended.rows("labels", "prediction_id = 'rescored'")[0]["score"] == 0.1


def test_each_change_is_known_from_the_load_that_found_it(amended):
    first_load, second_load = sorted(row["loaded_at"] for row in amended.rows("loads"))
    past = amended.select(past=f"{{{{ labelclock.labels_as_of('{first_load}') }}}}")["past"]
    assert {row["prediction_id"]: row["status"] for row in past} == FIRST | BACKFILLED
    changes = amended.rows("label_history", f"known_from > '{first_load}'")
    assert {row["prediction_id"]: row["status"] for row in changes} == CHANGED
    assert {row["known_from"] for row in changes} == {second_load}


def test_a_backfilled_score_is_not_graded(amended):
    scores = {row["prediction_id"]: row["score"] for row in amended.rows("graded")}
    assert (scores["backfilled"], scores["late"], scores["newest"]) == (None, 0.9, 0.1)
    (problem,) = amended.rows("problems")
    assert (problem["kind"], problem["severity"], problem["range_start"]) == (
        "backfill",
        "warning",
        datetime(2025, 1, 5),
    )


def test_a_declared_backfill_is_graded_and_the_guards_pass(amended):
    amended.sets["small"]["backfills"] = [{"from": "2025-01-05", "until": "2025-01-06"}]
    assert amended.dbt("build", "--select", "+labelclock__graded").nodes("warn") == {"tolerated_rejections"}
    assert amended.rows("graded", "prediction_id = 'backfilled'")[0]["score"] == 0.9
    assert len(amended.rows("prediction_amendments")) == 3

"""Revisions and their causes, and the reasons of unmatched outcomes. The random logs cover label_history."""

from datetime import datetime

import pytest
from harness.selection import LABELS_ALONE
from harness.small import declare, statuses

PREDICTIONS = "id,entity,predicted_at\n" + "\n".join(
    f"{name},{name},2025-01-01"
    for name in ["late", "upheld", "denied", "retyped", "loser", "winner", "prompt", "taken"]
)
OUTCOMES = """
    id,entity,type,state,occurred_at,observed_at
    1,late,small,confirmed,2025-01-02,2025-01-18
    2,upheld,small,provisional,2025-01-02,2025-01-03
    2,upheld,small,confirmed,2025-01-02,2025-01-09
    3,denied,small,provisional,2025-01-02,2025-01-03
    3,denied,small,retracted,2025-01-02,2025-01-10
    4,retyped,small,confirmed,2025-01-02,2025-01-03
    4,retyped,other,confirmed,2025-01-02,2025-01-11
    5,loser,small,confirmed,2025-01-02,2025-01-03
    5,winner,small,confirmed,2025-01-02,2025-01-12
    6,prompt,small,confirmed,2025-01-02,2025-01-03
    7,taken,small,confirmed,2025-01-03,2025-01-03
    8,,small,confirmed,2025-01-02,2025-01-03
    9,stranger,small,confirmed,2025-01-02,2025-01-03
    10,prompt,small,confirmed,2024-12-01,2025-01-03
    11,prompt,small,confirmed,2025-02-01,2025-02-01
"""


@pytest.fixture(scope="module")
def revised(new_project):
    project = new_project()
    for predictions in [PREDICTIONS, PREDICTIONS + "\nlatecomer,taken,2025-01-02"]:
        declare(project, predictions, OUTCOMES, label={"credit": "last"})
        project.labels["prompt_only"] = project.labels["small"] | {"late_news": "ignore"}
        project.dbt("run", *LABELS_ALONE)
    return project


def test_each_cause(revised):
    rows = revised.rows("label_revisions", "label_name = 'small'")
    second_load = revised.rows("loads", "load_id = 2")[0]["loaded_at"]
    assert {
        r["prediction_id"]: (r["cause"], r["old_label"], r["new_label"], r["days_after_maturity"]) for r in rows
    } == {
        "late": ("late_outcome", 0, 1, 10),
        "upheld": ("confirmation", None, 1, 1),
        "denied": ("retraction", None, 0, 2),
        "retyped": ("edit", 1, 0, 3),
        "loser": ("credit_moved", 1, 0, 4),
        "winner": ("credit_moved", 0, 1, 4),
        "taken": ("credit_moved", 1, 0, pytest.approx((second_load - datetime(2025, 1, 8)).total_seconds() / 86400)),
    }
    assert len(rows) == 7


def test_late_news_can_be_ignored(revised):
    assert (statuses(revised)["late"], statuses(revised, "prompt_only")["late"]) == ("positive", "negative")
    assert statuses(revised, "prompt_only")["upheld"] == "positive"


def test_reasons_of_unmatched_outcomes(revised):
    assert {
        row["outcome_id"]: row["reason"] for row in revised.rows("unmatched_outcomes", "label_name = 'prompt_only'")
    } == {
        "1": "known_too_late",
        "8": "no_key",
        "9": "unknown_key",
        "10": "before_every_window",
        "11": "after_every_window",
    }


def test_a_load_that_does_not_exist_is_refused(revised):
    revised.file("models/third.sql", "{{ labelclock.labels_as_of(load=3) }}")
    assert "there are 2 loads" in revised.refusal("run", "--select", "third")

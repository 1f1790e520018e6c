"""A feed whose rows are deleted when a case is dropped."""

import pytest
from harness.small import declare

pytestmark = pytest.mark.slow_on("postgres", "spark")
PREDICTIONS = "id,predicted_at\n" + "\n".join(f"{n},2025-01-01" for n in range(40))


def deliver(project, cases, extra=""):
    rows = "\n".join(f"{n},{n},2025-01-02,confirmed" for n in cases)
    feed = {"history": "latest", "deleted": "retract", "tolerate": ["bad_value"]}
    return declare(project, PREDICTIONS, f"id,prediction_id,occurred_at,state\n{rows}{extra}", feed=feed)


def positives(project):
    return {int(row["prediction_id"]) for row in project.rows("labels", "label = 1")}


def test_a_missing_row_is_retracted_from_that_load_and_can_return(project):
    deliver(project, range(30)).load()
    deliver(project, range(2, 30), extra="\n1,1,2025-01-02,unreadable").load()
    assert positives(project) == set(range(1, 30))
    (retraction,) = project.rows("outcome_events", "state = 'retracted'")
    assert retraction["known_at"] == project.rows("loads", "load_id = 2")[0]["loaded_at"]

    assert "has lost 20 of its 29" in deliver(project, range(21, 30)).refusal("run", "--select", "+labelclock__labels")
    assert len(project.rows("outcome_events")) == 31

    deliver(project, [0, *range(21, 30)])
    project.vars["labelclock_allow_deletions"] = ["small"]
    project.dbt("build", "--select", "+labelclock__labels")
    assert positives(project) == {0, *range(21, 30)}


def test_a_source_that_is_empty_retracts_nothing(project):
    deliver(project, range(30)).load()
    assert "has lost 30 of its 30" in deliver(project, []).refusal("run", "--select", "+labelclock__labels")
    assert positives(project) == set(range(30))


def test_a_retracted_row_returns_in_a_feed_without_states(project):
    for cases in [range(30), range(1, 30), range(30)]:
        deliver(project, cases).feeds["small"].pop("state")
        project.load()
        assert positives(project) == set(cases)

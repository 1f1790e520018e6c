"""Further scores of one prediction."""

import pytest
from harness.cohorts import build
from harness.small import declare

pytestmark = pytest.mark.slow_on("postgres", "spark")
PREDICTIONS = """id,entity,predicted_at,score,model_version
    hit,a,2025-01-01,0.9,v1
    quiet,b,2025-01-01,0.1,v1
"""


def briers(project):
    rows = project.rows("model_metrics", "grain = 'model_version' and metric = 'brier'")
    return {(row["label_name"], row["model_version"]): row["value"] for row in rows}


def test_each_label_is_graded_against_its_own_head_and_scores_never_change(project):
    declare(project, PREDICTIONS)
    label = project.labels.pop("small")
    project.labels |= {"own": label | {"scores": "small"}, "headed": label | {"scores": "head"}, "ungraded": label}
    project.vars["labelclock_cutoff"] = "2025-02-01"

    def declare_head(score):
        table = project.table("head", f"id,predicted_at,score\nhit,2025-01-01,{score}\nquiet,2025-01-01,0.5")
        project.vars["labelclock_scores"] = {"head": table | {"predictions": "small", "served": True}}

    declare_head(0.5)
    project.load()
    declare_head(1)
    build(project, "model_metrics")
    assert briers(project) == pytest.approx({("own", "v1"): 0.01, ("headed", "head"): 0.25})
    assert {row["metric"] for row in project.rows("model_metrics", "label_name = 'ungraded'")} == {"positive_rate"}
    assert [(row["event_id"], row["reason"]) for row in project.rows("rejected_events")] == [("hit", "conflict")]


@pytest.mark.engines("duckdb", "postgres")
def test_scores_that_are_late_stray_or_on_another_scale_decide_nothing(project):
    declare(project, PREDICTIONS, label={"verdict": {"metric": "brier", "target": 0.1, "min_rows": 1}})
    rows = {
        "late": "hit,2025-01-04,1\nquiet,2025-01-04,0",
        "replayed": "hit,2025-01-04,1\nquiet,2025-01-04,0",
        "stray": "HIT,2025-01-01,1",
        "percent": "hit,2025-01-01,90\nquiet,2025-01-01,10",
    }
    project.vars["labelclock_scores"] = scores = {
        name: project.table(name, f"id,predicted_at,score\n{text}") | {"predictions": "small", "served": False}
        for name, text in rows.items()
    }
    scores["replayed"]["max_delay"] = "3 days"
    build(project, "verdicts")
    assert briers(project) == pytest.approx(
        {("small", "v1"): 0.01, ("small", "replayed"): 0, ("small", "late"): None, ("small", "percent"): None}
    )
    waiting = {row["model_version"]: row["reason"] for row in project.rows("verdicts", "verdict = 'wait-for-scores'")}
    assert set(waiting) == {"late", "percent"}
    assert "outside 0 to 1" in waiting["percent"]

    assert project.dbt("test", "--select", "labelclock__scores_fit_predictions").nodes("warn")
    found = {row["score_name"]: row["problem"] for row in project.query(project.compiled("*scores_fit_predictions"))}
    assert set(found) == {"late", "stray"}
    assert "2 scores were made too long after" in found["late"]


def test_versions_loaded_as_rival_predictions_fail_the_build(project):
    declare(project, PREDICTIONS + "hit2,a,2025-01-01,0.8,v2\nquiet2,b,2025-01-01,0.2,v2", label={"credit": "last"})
    project.load()
    run = project.attempt("test", "--select", "labelclock__versions_are_not_rivals")
    assert run.nodes("fail") == {"versions_are_not_rivals"}
    assert "labelclock_scores" in run.output
    project.labels["small"]["tolerate"] = ["rival_versions"]
    assert project.dbt("test", "--select", "labelclock__versions_are_not_rivals").nodes("pass")

"""A filter hides the outcomes of risky rows, except for a share that is let through by lot."""

import numpy as np
import pandas as pd
import pytest
from harness.cohorts import CUTOFF, DAY, START, build, cohort, declare_cohort
from sklearn import metrics

pytestmark = pytest.mark.slow_on("postgres", "spark")
METRICS = {
    "positive_rate": lambda rows, weight: np.average(rows.y, weights=weight),
    "recall": lambda rows, weight: metrics.recall_score(rows.y, rows.decision, sample_weight=weight),
    "roc_auc": lambda rows, weight: metrics.roc_auc_score(rows.y, rows.score, sample_weight=weight),
    "average_precision": lambda rows, weight: metrics.average_precision_score(rows.y, rows.score, sample_weight=weight),
    "brier": lambda rows, weight: metrics.brier_score_loss(rows.y, rows.score, sample_weight=weight),
}


def screened(seed, size, share, version="v1", claimed=None):
    draw = np.random.default_rng(seed)
    risk = draw.beta(1, 2, size).round(3)
    rows = cohort(draw.uniform(size=size) < risk, score=risk, decision=risk > 0.4, model_version=version)
    withheld = rows.decision & (draw.uniform(size=size) >= share)
    times = START + draw.integers(0, 3, size) * DAY / 4
    return rows.assign(
        withheld=withheld, pass_probability=np.where(rows.decision, claimed or share, 1), predicted_at=times
    )


ROWS = screened(1, 900, 0.25)
VERDICT = {"metric": "recall", "target": 0.5}
PUBLISH = "{labelclock_publish: march}"


@pytest.fixture(scope="module")
def built(new_project):
    project = new_project()
    declare_cohort(project, "weighted", ROWS, verdict=VERDICT, grains=[])
    declare_cohort(project, "plain", ROWS.drop(columns="pass_probability"), verdict=VERDICT, grains=[])
    faults = [screened(2, 200, 0.05, "few"), screened(3, 600, 0.9, "wrong", claimed=0.3), screened(4, 200, 0, "never")]
    declare_cohort(project, "faulty", pd.concat([*faults, ROWS]), verdict=VERDICT | {"champion": "few"}, grains=[])
    worse = screened(5, 900, 0.25, "v2").assign(score=0.5)
    rivals = pd.concat([ROWS, worse])
    declare_cohort(project, "rivals", rivals, verdict={"metric": "brier", "champion": "v2"}, grains=[])
    project.dbt("run", "--select", "+labelclock__verdicts", "+labelclock__published_reports", "--vars", PUBLISH)
    return project


def test_weighted_metrics_agree_with_scikit_learn(built):
    found = {row["metric"]: row for row in built.rows("model_metrics", "label_name = 'weighted' and grain = 'overall'")}
    seen = ROWS[~ROWS.withheld]
    for name, measure in METRICS.items():
        assert found[name]["weighted_value"] == pytest.approx(measure(seen, 1 / seen.pass_probability)), name
        assert found[name]["value"] == pytest.approx(measure(seen, None)), name
        assert found[name]["weighted_coverage"] == 1
        assert found[name]["estimate"] == found[name]["weighted_value"]


def test_a_verdict_that_had_to_wait_can_decide(built):
    found = {row["label_name"]: row for row in built.rows("verdicts", "grain = 'overall'")}
    assert (found["plain"]["verdict"], found["plain"]["is_weighted"]) == ("wait-for-representative-labels", False)
    assert (found["weighted"]["verdict"], found["weighted"]["is_weighted"]) == ("keep", True)
    assert built.rows("verdicts", "label_name = 'rivals' and model_version = 'v1'")[0]["verdict"] == "promote"
    (compared,) = built.rows("comparisons", "label_name = 'rivals' and is_weighted")
    seen = ROWS[~ROWS.withheld]
    assert compared["value"] == pytest.approx(METRICS["brier"](seen, 1 / seen.pass_probability))


def test_weights_that_cannot_be_trusted_give_a_reason_and_no_estimate(built):
    rows = built.rows("model_metrics", "label_name = 'faulty' and model_version <> 'v1' and metric = 'positive_rate'")
    assert {row["model_version"]: (row["weighted_reason"], row["weighted_value"]) for row in rows} == {
        "few": ("too_few_let_through", None),
        "wrong": ("weights_do_not_add_up", None),
        "never": ("no_pass_probability", None),
    }


def test_no_unweighted_value_stands_beside_a_weighted_one(built):
    actual = {row["model_version"]: row for row in built.rows("verdicts", "label_name = 'faulty'")}
    few, seen = screened(2, 200, 0.05), ROWS[~ROWS.withheld]
    holdout_count = (few.decision & ~few.withheld).sum()
    assert actual["v1"]["value"] == pytest.approx(METRICS["recall"](seen, 1 / seen.pass_probability))
    assert (actual["few"]["value"], actual["wrong"]["value"], actual["v1"]["difference"]) == (None, None, None)
    assert (actual["few"]["verdict"], actual["v1"]["verdict"]) == ("wait-for-more-labels", "wait-for-comparison")
    for version in ("few", "v1"):
        assert f"{holdout_count} of the 30 holdout rows needed" in actual[version]["reason"]
    assert "Check `pass_probability`" in actual["wrong"]["reason"]


def test_a_weighted_figure_is_restated_with_weights(built):
    """Every label of the holdout turns out to be a 1."""
    revised = ROWS.assign(y=ROWS.y.where(~ROWS.decision, 1))
    observed_at = ROWS.observed_at.fillna(CUTOFF + DAY).where(revised.y == 1)
    revised = revised.assign(
        occurred_at=ROWS.occurred_at.fillna(ROWS.predicted_at).where(revised.y == 1), observed_at=observed_at
    )
    declare_cohort(built, "weighted", revised, verdict=VERDICT, grains=[])
    built.vars["labelclock_cutoff"] = str(CUTOFF + 2 * DAY)
    built.labels = {"weighted": built.labels["weighted"]}
    restated = build(built, "restatements").frame("restatements", "label_name = 'weighted' and grain = 'overall'")
    for name, measure in METRICS.items():
        (actual,) = restated[restated.metric == name].itertuples()
        before, after = (
            measure(rows[~rows.withheld], 1 / rows.pass_probability[~rows.withheld]) for rows in (ROWS, revised)
        )
        assert (actual.is_weighted, actual.published_coverage, actual.current_coverage) == (True, 1, 1)
        assert (actual.published_value, actual.current_value) == pytest.approx((before, after))
        assert actual.due_to_revised_labels == pytest.approx(after - before)


@pytest.mark.engines("duckdb")
def test_on_a_large_simulation_the_estimate_is_right_and_intervals_hold(project):
    """200 studies of 3,000 rows."""
    rows = screened(6, 600_000, 0.1)
    declare_cohort(project, "large", rows.assign(part=rows.index // 3000), grains=["slice"])
    found = build(project, "model_metrics").frame("model_metrics").set_index("metric")
    for name, measure in METRICS.items():
        truth, (overall,) = measure(rows, None), found.loc[name].query("grain == 'overall'").itertuples()
        studies = found.loc[name].query("grain == 'slice'")
        held = ((studies.weighted_ci_low <= truth) & (truth <= studies.weighted_ci_high)).mean()
        print(f"{name}: truth {truth:.4f}, naive {overall.value:.4f}, weighted {overall.weighted_value:.4f}, {held=}")
        assert overall.weighted_value == pytest.approx(truth, rel=0.02)
        assert held >= 0.9
        assert name in ("roc_auc", "brier") or abs(overall.value / truth - 1) >= 0.2

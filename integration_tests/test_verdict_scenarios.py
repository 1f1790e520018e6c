"""Simulated traffic on which a naive verdict is wrong. Each label is one scenario, and one dbt run builds them all."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from harness.cohorts import CUTOFF, DAY, START, build, cohort, declare_cohort
from harness.small import declare
from reference.sequential import get_difference_interval, get_nominal_alpha
from sklearn.metrics import roc_auc_score

pytestmark = pytest.mark.slow_on("postgres", "spark")


def make_rows(version, day, row_count, positive_count, **columns):
    labels = np.arange(row_count) < positive_count
    return cohort(labels, predicted_at=START + day * DAY, model_version=version, **columns)


def make_weekend_ramp():
    """Both arms convert at 3% on weekdays and 8% at weekends. B goes from 5% to 50% of traffic on Saturday."""
    weekdays = [(name, day, count, count * 0.03) for day in range(5) for name, count in [("a", 1900), ("b", 100)]]
    weekend = [(name, day, 1000, 80) for day in (5, 6) for name in "ab"]
    return pd.concat(make_rows(*arguments) for arguments in weekdays + weekend)


def simulate_drift(version, daily_rows, drift_days):
    """540 mature days. The score is informative until the last `drift_days`, and then noise."""
    random = np.random.default_rng(daily_rows)
    age_days = np.repeat(np.arange(7, 547), daily_rows)
    labels = random.uniform(size=len(age_days)) < 0.3
    score = random.normal(size=len(age_days)) + 2 * labels * (age_days >= 7 + drift_days)
    predicted_at = CUTOFF - pd.to_timedelta(age_days * 24 + 12, unit="h")
    return cohort(labels, predicted_at=predicted_at, score=score.round(3), model_version=version, age_days=age_days)


DRIFT = pd.concat([simulate_drift("drifted", 10, 60), simulate_drift("sparse", 2, 0)])


def simulate_two_missing_labels():
    random = np.random.default_rng(6)
    labels = np.where(np.arange(4000) < 2, np.nan, random.uniform(size=4000) < 0.2)
    versions = np.tile(["a", "b"], 2000)
    score = 1 / (1 + np.exp(2 - random.normal(size=4000) - np.nan_to_num(labels) * np.where(versions == "a", 1, 2)))
    return cohort(labels, score=score.round(4), model_version=versions)


def simulate_user_split(version_count, user_count):
    """Identical arms. Each user has a rate and one arm, and sees 10 of 200 items. Keys hold the separator."""
    random = np.random.default_rng(5)
    user = np.repeat(np.arange(version_count * user_count), 10)
    item = (random.integers(0, 20, len(user)) * 10 + np.arange(len(user)) % 10).astype(str)
    labels = random.uniform(size=len(user)) < random.beta(1, 2, version_count * user_count)[user]
    versions = np.where(user < user_count, "a", (user // user_count).astype(str))
    return cohort(labels, model_version=versions, user_id="u|~" + user.astype(str), item_id="i~|" + item, part=user)


def declare_user_split(project, name, rows, **set_keys):
    declare_cohort(project, name, rows, verdict={"metric": "positive_rate", "champion": "a"}, grains=["model_version"])
    columns = ["id", "predicted_at", "model_version", "user_id", "item_id", "part"]
    source = project.table(f"{name}_p", rows.assign(id=rows.index)[columns])
    project.sets[name] = {key: source[key] for key in ["source", *columns[:3]]}
    project.sets[name] |= {"entity": ["item_id", "user_id"], "slices": ["part"]} | set_keys


USER_SPLIT = simulate_user_split(2, 60)
RAMP = make_weekend_ramp()
ALTERNATING = pd.concat(make_rows("ab"[day % 2], day, 100, [10, 60][day % 2]) for day in range(6))


def declare_funnel(project):
    """B sells a third as much as A, and 30% of it comes back against 10%. A fifth of B's impressions are withheld."""
    arms = {"a": (3000, 900, 90, 0), "b": (3000, 300, 90, 750)}
    impressions, events = ["id,predicted_at,model_version,withheld"], ["id,prediction_id,type,occurred_at"]
    for name, (shown, purchased, returned, withheld) in arms.items():
        impressions += [f"{name}{index},{START},{name},{index >= shown}" for index in range(shown + withheld)]
        for kind, count, day in [("purchase", purchased, 1), ("return", returned, 2)]:
            events += [f"{kind}{name}{index},{name}{index},{kind},{START + day * DAY}" for index in range(count)]
    declare(project, "\n".join(impressions), "\n".join(events), "purchased", label={"positive": ["purchase"]})
    project.labels["returned"] = project.labels["purchased"] | {"positive": ["return"], "given": "purchased"}


@pytest.fixture(scope="module")
def built(new_project):
    project = new_project()
    versus = {"metric": "positive_rate", "champion": "a"}
    declare_cohort(project, "ramp", RAMP, verdict=versus, period="month")
    declare_cohort(project, "alternating", ALTERNATING, verdict=versus)
    declare_cohort(project, "drift", DRIFT, verdict={"metric": "roc_auc", "target": 0.7}, grains=["model_version"])
    project.feeds["drift"]["watched_since"] = "2023-01-01"
    weekly = {"metric": "roc_auc", "target": 0.7, "evaluation_window": "1 week", "min_rows": 10}
    project.labels["drift_weekly"] = project.labels["drift"] | {"verdict": weekly, "scores": "drift"}
    project.labels["drift"]["scores"] = "drift"
    declare_cohort(project, "roc_auc", simulate_two_missing_labels(), scores="roc_auc", grains=["model_version"])
    for metric, target in [("roc_auc", 0.7), ("average_precision", 0.5), ("relative_cross_entropy", 0.1)]:
        verdict = {"metric": metric, "target": target, "champion": "a"}
        project.labels[metric] = project.labels["roc_auc"] | {"verdict": verdict}
    declare_user_split(project, "composite", USER_SPLIT)
    for name in ("user_id", "item_id", "part"):
        project.sets[name] = project.sets["composite"] | {"cluster_by": name}
        project.labels[name] = project.labels["composite"] | {"predictions": name}
    declare_cohort(project, "rare", make_rows("a", 0, 1600, 2), grains=[])
    declare_funnel(project)
    returns = {"label": "returned", "champion": "a", "max_rise": 0.02}
    project.vars["labelclock_guardrails"] = {
        "per_purchase": returns,
        "per_impression": returns | {"denominator": "all"},
        "alternating": {"label": "alternating", "champion": "a", "max_fall": 0.01},
    }
    return build(project, "verdicts")


def get_verdict(project, label, version=None):
    condition = f"model_version = '{version}'" if version else "grain = 'overall'"
    (row,) = project.rows("verdicts", f"label_name = '{label}' and {condition}")
    return row


def get_comparison(project, label):
    (row,) = project.rows("comparisons", f"label_name = '{label}' and guardrail_name is null")
    return row


def get_guardrail(project, name):
    (row,) = project.rows("guardrails", f"guardrail_name = '{name}'")
    return row


def test_a_ramp_on_a_saturday_is_not_credited_with_the_weekend(built):
    pooled_rates = RAMP.groupby("model_version").y.mean()
    assert pooled_rates.b - pooled_rates.a > 0.03
    days = RAMP.groupby(["predicted_at", "model_version"]).y.agg(["size", "mean"]).unstack()
    mantel_haenszel_weights = days["size"].prod(axis=1) / days["size"].sum(axis=1)
    actual = get_comparison(built, "ramp")
    assert actual["value"] == pytest.approx(np.average(days["mean"].b, weights=mantel_haenszel_weights))
    assert actual["difference"] == pytest.approx(0, abs=1e-9)
    assert get_verdict(built, "ramp", "b")["verdict"] == "wait-for-more-labels"


def test_versions_on_alternate_days_are_compared_but_neither_promoted_nor_passed(built):
    actual = get_comparison(built, "alternating")
    assert (actual["basis"], actual["difference"]) == ("different_periods", pytest.approx(0.5))
    assert get_verdict(built, "alternating", "b")["verdict"] == "wait-for-comparison"
    assert get_guardrail(built, "alternating")["reason"] == "different_periods"


@pytest.mark.parametrize(
    ("label", "version", "window_days", "verdict"),
    [
        ("drift", "drifted", 28, "retrain"),
        ("drift", None, 28, None),
        ("drift", "sparse", 50, "keep"),
        ("drift_weekly", "drifted", 7, "wait-for-more-labels"),
    ],
)
def test_a_target_is_judged_on_the_latest_mature_days(built, label, version, window_days, verdict):
    history = DRIFT[DRIFT.model_version == version] if version else DRIFT
    window = history[history.age_days < 7 + window_days]
    actual = get_verdict(built, label, version)
    assert roc_auc_score(history.y, history.score) > 0.85
    assert actual["value"] == pytest.approx(roc_auc_score(window.y, window.score))
    assert actual["usable_rows"] == len(window)
    assert actual["evaluated_from"] == window.predicted_at.min()
    assert f"{window.predicted_at.min():%Y-%m-%d} to {window.predicted_at.max():%Y-%m-%d}" in actual["reason"]
    assert ("widened" in actual["reason"]) == (version == "sparse")
    assert actual["verdict"] == verdict or (verdict is None and actual["verdict"] != "keep")


def test_a_window_is_widened_until_it_has_ten_rows_of_each_class(built):
    rows = DRIFT[DRIFT.model_version == "sparse"]
    counts = pd.crosstab(rows.age_days, rows.y).cumsum()
    expected = counts[counts.min(axis=1) >= 10].iloc[0].sum()
    assert get_verdict(built, "drift_weekly", "sparse")["usable_rows"] == expected > 14


def test_a_guardrail_on_a_funnel_step_watches_the_conditional_rate(built):
    actual = get_guardrail(built, "per_purchase")
    assert (actual["status"], actual["denominator"]) == ("breached", "rows with purchased = 1")
    assert [actual[name] for name in ("value", "champion_value", "coverage")] == pytest.approx([0.3, 0.1, 0.8])
    assert actual["highest_difference"] == pytest.approx((90 + 750) / (300 + 750) - 0.1)


def test_a_guardrail_can_ask_for_the_rate_over_all_rows(built):
    actual = get_guardrail(built, "per_impression")
    assert (actual["status"], actual["denominator"]) == ("passed", "all rows")
    expected = get_difference_interval(90, 90, 3000, get_nominal_alpha(3000))
    assert (actual["ci_low"], actual["ci_high"]) == pytest.approx(expected)


@pytest.mark.parametrize("metric", ["roc_auc", "average_precision", "relative_cross_entropy"])
def test_two_missing_labels_block_no_clear_decision(built, metric):
    actual = get_verdict(built, metric, "b")
    assert actual["verdict"] == "promote"
    assert actual["value"] - 0.03 < actual["worst_case"] < actual["value"] < actual["best_case"]


@pytest.mark.parametrize(
    ("label", "column"), [("composite", "user_id"), ("user_id", "user_id"), ("item_id", "item_id"), ("part", "part")]
)
def test_errors_are_clustered_by_the_declared_or_the_most_conservative_part(built, label, column):
    options = {"groups": pd.factorize(USER_SPLIT[column])[0], "use_correction": False}
    fit = sm.OLS(USER_SPLIT.y, np.ones(len(USER_SPLIT))).fit(cov_type="cluster", cov_kwds=options)
    (actual,) = built.rows("model_metrics", f"label_name = '{label}' and grain = 'overall'")
    assert actual["standard_error"] == pytest.approx(fit.bse.iloc[0])
    assert actual["entities"] == USER_SPLIT[column].nunique()


def test_a_comparison_of_a_composite_entity_has_the_widest_interval_of_its_parts(built):
    composite, by_user, by_item = (get_comparison(built, label) for label in ("composite", "user_id", "item_id"))
    assert (composite["ci_low"], composite["ci_high"]) == pytest.approx((by_user["ci_low"], by_user["ci_high"]))
    assert by_user["ci_low"] < by_item["ci_low"] < by_item["ci_high"] < by_user["ci_high"]


def test_a_reason_has_enough_digits_for_a_rare_outcome(built):
    assert "positive_rate is 0.00125 at" in get_verdict(built, "rare")["reason"]


def test_every_verdict_and_guardrail_is_explained(built):
    assert built.rows("verdicts", "reason is null") == built.rows("guardrails", "explanation is null") == []


@pytest.mark.engines("duckdb")
def test_identical_arms_seldom_differ_where_traffic_is_split_by_one_part_of_the_entity(project):
    """600 A/A tests of 40 users an arm. The anytime-valid intervals are wider than the fixed ones checked here."""
    rows = simulate_user_split(1200, 40).assign(part=0)
    declare_user_split(project, "arms", rows)
    arms = build(project, "model_metrics").frame("model_metrics", "grain = 'model_version'")
    arms = arms.sort_values("model_version")
    rate, low, high = (arms[name].to_numpy().reshape(2, -1) for name in ("value", "ci_low", "ci_high"))
    is_above = rate - rate[::-1] > np.hypot(rate - low, (high - rate)[::-1])
    unclustered_low, unclustered_high = get_difference_interval(*np.round(rate * 400), 400, 0.05)
    false_share, unclustered_share = is_above.any(axis=0).mean(), np.mean(unclustered_low * unclustered_high > 0)
    print(f"{false_share=:.3f}, {unclustered_share=:.3f}")
    assert unclustered_share > 0.2
    assert false_share <= 0.07  # 5%, plus two standard errors of the simulation.

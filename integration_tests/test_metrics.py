"""model_metrics, label_coverage and early_clues against scikit-learn, statsmodels and pandas."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from harness.cohorts import CUTOFF, DAY, START, build, cohort, declare_cohort, group_of, groups, random_cohort
from sklearn import calibration, metrics
from statsmodels.stats.proportion import proportion_confint

METRICS = {
    "positive_rate": lambda rows: rows.y.mean(),
    "accuracy": lambda rows: metrics.accuracy_score(rows.y, rows.decision),
    "precision": lambda rows: metrics.precision_score(rows.y, rows.decision),
    "recall": lambda rows: metrics.recall_score(rows.y, rows.decision),
    "value_recall": lambda rows: metrics.recall_score(rows.y, rows.decision, sample_weight=rows.value),
    "roc_auc": lambda rows: metrics.roc_auc_score(rows.y, rows.score),
    "average_precision": lambda rows: metrics.average_precision_score(rows.y, rows.score),
    "brier": lambda rows: metrics.brier_score_loss(rows.y, rows.score),
    "log_loss": lambda rows: metrics.log_loss(rows.y, rows.score),
    "relative_cross_entropy": lambda rows: metrics.d2_log_loss_score(rows.y, rows.score),
}
RANDOM = random_cohort(seed=1, size=600)
CASES = {
    "textbook": ([1, 1, 0, 1, 0, 0, 1, 0], [0.9, 0.8, 0.8, 0.6, 0.6, 0.4, 0.2, 0.1]),
    "gaps": ([1, 0, 1, 0, None, None, None, None], [0.9, 0.7, 0.3, 0.2, 0.8, 0.6, 0.4, 0.1]),
    "few_gaps": ([1, 1, 0, 1, 0] * 12 + [None] * 3, [0.9, 0.7, 0.7, 0.4, 0.2] * 12 + [0.95, 0.7, 0.1]),
    "zeros": ([0, 0, 0], [0.1, 0.2, 0.3]),
    "hidden": ([None, None], [0.1, 0.9]),
    "logits": ([1, 0, 1], [2.5, -1, 0.5]),
    "unscored": ([1, 0], [None, None]),
    "rounded": ([1, 0], [1.00001, 0.25]),
}
SMALL = pd.concat(
    cohort(labels, score=pd.Series(scores, dtype=float), model_version=name) for name, (labels, scores) in CASES.items()
).assign(decision=lambda rows: (rows.score > 0.5).where(rows.score.notna()))


def close(expected):
    return pytest.approx(expected, abs=1e-9)


@pytest.fixture(scope="module")
def built(new_project):
    project = new_project()
    declare_cohort(project, "random", RANDOM)
    declare_cohort(project, "small", SMALL)
    return build(project, "model_metrics", "label_coverage", "early_clues")


@pytest.fixture(scope="module")
def random(built):
    rows = built.rows("model_metrics", "label_name = 'random'")
    return {(group_of(row), row["metric"], row["score_bin"]): row for row in rows}


@pytest.fixture(scope="module")
def small(built):
    rows = built.rows("model_metrics", "label_name = 'small' and grain = 'model_version'")
    return {(row["model_version"], row["metric"]): row for row in rows}


def test_each_metric_of_each_group_agrees_with_scikit_learn(random):
    for (group, rows), (name, measure) in product(groups(RANDOM), METRICS.items()):
        found, usable = random[group, name, None], rows[rows.is_usable]
        mature = rows[rows.is_mature & rows.eligible]
        assert (found["mature_rows"], found["usable_rows"]) == (len(mature), len(usable))
        if len(usable) < 10:
            continue
        ages = (CUTOFF - usable.predicted_at) // DAY
        assert found["value"] == close(measure(usable)), (group, name)
        assert found["coverage"] == close(len(usable) / len(mature))
        assert found["ci_low"] <= found["value"] <= found["ci_high"]
        assert [found[f"age_days_{q}"] for q in ("min", "p25", "median", "p75", "max")] == list(
            np.quantile(ages, [0, 0.25, 0.5, 0.75, 1], method="inverted_cdf")
        )


def test_calibration_agrees_with_scikit_learn(random):
    usable = RANDOM[RANDOM.is_usable]
    rates, scores = calibration.calibration_curve(usable.y, usable.score, n_bins=10, strategy="uniform")
    found = [random[("overall", None, None, None), "calibration", number] for number in range(1, 11)]
    assert [row["value"] for row in found] == close(rates)
    assert [row["mean_score"] for row in found] == close(scores)


def test_standard_errors_allow_for_entities_as_statsmodels_does(random):
    usable = RANDOM[RANDOM.is_usable]
    for name, terms in {"positive_rate": usable.y, "brier": (usable.y - usable.score) ** 2}.items():
        options = {"groups": usable.entity, "use_correction": False}
        fit = sm.OLS(terms, np.ones(len(terms))).fit(cov_type="cluster", cov_kwds=options)
        assert random[("overall", None, None, None), name, None]["standard_error"] == close(fit.bse.iloc[0])


def test_textbook_values(small):
    assert small["textbook", "roc_auc"]["value"] == close(0.6875)
    assert small["textbook", "roc_auc"]["standard_error"] ** 2 == pytest.approx(0.0442708, abs=1e-7)
    assert small["textbook", "average_precision"]["value"] == pytest.approx(0.7095238, abs=1e-7)
    found = small["textbook", "accuracy"]
    assert (found["ci_low"], found["ci_high"]) == close(proportion_confint(5, 8, method="wilson"))


@pytest.mark.parametrize("name", ["positive_rate", "accuracy", "precision", "recall", "brier", "log_loss"])
def test_bounds_are_the_extremes_over_all_ways_to_fill_the_gaps(small, name):
    rows = SMALL[SMALL.model_version == "gaps"].astype({"decision": bool})
    values = [METRICS[name](rows.assign(y=[1, 0, 1, 0, *guess])) for guess in product([0, 1], repeat=4)]
    bounds = sorted([min(values), max(values)], reverse=name in ("brier", "log_loss"))
    assert [small["gaps", name]["worst_case"], small["gaps", name]["best_case"]] == close(bounds)


@pytest.mark.parametrize("name", ["roc_auc", "average_precision", "relative_cross_entropy"])
@pytest.mark.parametrize("version", ["gaps", "few_gaps"])
def test_conservative_bounds_contain_all_ways_to_fill_the_gaps(small, version, name):
    rows, actual = SMALL[SMALL.model_version == version], small[version, name]
    guesses = product([0, 1], repeat=rows.y.isna().sum())
    values = [METRICS[name](rows.assign(y=[*rows.y.dropna(), *guess])) for guess in guesses]
    assert actual["worst_case"] - 1e-9 <= min(values) < max(values) <= actual["best_case"] + 1e-9
    assert version == "gaps" or actual["best_case"] - actual["worst_case"] < 0.5


def test_the_bounds_of_roc_auc_divide_by_the_most_pairs_possible(small):
    """Three of the four usable pairs are ordered correctly, and eight rows allow 16 pairs."""
    assert [small["gaps", "roc_auc"][name] for name in ("worst_case", "best_case")] == close([3 / 16, 1 - 1 / 16])


def test_a_missing_outcome_of_any_value_bounds_value_recall_by_its_decision(random):
    actual = random[("overall", None, None, None), "value_recall", None]
    assert (actual["worst_case"], actual["best_case"]) == (0, 1)


@pytest.mark.parametrize(
    ("version", "name", "column", "reason"),
    [
        ("zeros", "roc_auc", "value", "one_class"),
        ("zeros", "recall", "value", "no_positive"),
        ("zeros", "precision", "value", "no_positive_decision"),
        ("hidden", "accuracy", "value", "no_usable_rows"),
        ("logits", "brier", "value", "score_is_no_probability"),
        ("logits", "relative_cross_entropy", "value", "score_is_no_probability"),
        ("unscored", "roc_auc", "value", "no_score"),
    ],
)
def test_what_is_undefined_is_null_with_a_reason(small, version, name, column, reason):
    assert (small[version, name][column], small[version, name]["reason"]) == (None, reason)


def test_a_score_that_rounding_put_above_1_is_a_probability(small):
    assert small["rounded", "brier"]["value"] == close((0 + 0.25**2) / 2)


def test_a_score_that_is_no_probability_is_still_ranked(small):
    assert small["logits", "roc_auc"]["value"] == close(1)
    assert ("logits", "calibration") not in small


def test_coverage_shows_which_rows_lack_labels(built):
    found = pd.DataFrame(built.rows("label_coverage", "label_name = 'random' and slice_value = 'a'"))
    mature = RANDOM[RANDOM.is_mature & RANDOM.eligible]
    rows, first = RANDOM[RANDOM.part == "a"], found.iloc[0]
    assert found.row_count.sum() == len(rows)
    assert found[found.status == "withheld"].row_count.sum() == (rows.withheld & rows.eligible).sum()
    assert first.maturity == close(rows[rows.eligible].is_mature.mean())
    assert first.coverage == close(mature[mature.part == "a"].is_usable.mean())
    for side, of_side in {"labelled": mature[mature.is_usable], "unlabelled": mature[~mature.is_usable]}.items():
        assert first[f"{side}_mean_score"] == close(of_side[of_side.part == "a"].score.mean())
        assert first[f"{side}_decision_rate"] == close(of_side[of_side.part == "a"].decision.mean())
        assert first[f"share_of_{side}"] == close((of_side.part == "a").mean())


def test_clues_need_no_label(built):
    rows = RANDOM[RANDOM.eligible & (RANDOM.model_version == "v2") & (RANDOM.predicted_at >= CUTOFF - 7 * DAY)]
    (found,) = built.rows("early_clues", "model_version = 'v2' and period_start = date '2025-02-24'")
    assert [found[name] for name in ("score_p90", "decision_rate", "override_rate", "is_clue")] == close(
        [rows.score.quantile(0.9), rows.decision.mean(), rows.overridden.mean(), True]
    )


@pytest.mark.engines("duckdb")
def test_intervals_cover_the_truth_where_entities_are_scored_weekly(project):
    """300 studies of 40 entities and 6 weeks. An entity's risk and its score hardly change from week to week."""
    random = np.random.default_rng(2)

    def simulate(entities):
        risk = np.repeat(random.beta(0.4, 0.8, entities), 6)
        score = np.clip(0.2 + 0.5 * risk + np.repeat(random.normal(0, 0.15, entities), 6), 0.01, 0.99).round(4)
        return cohort(random.uniform(size=len(risk)) < risk, score=score, decision=score > 0.4, value=1)

    population, studies = simulate(100_000), simulate(300 * 40)
    place = studies.index
    studies = studies.assign(entity=place // 6, part=place // 240, predicted_at=START + place % 6 * 7 * DAY)
    studies["occurred_at"] = studies["observed_at"] = (studies.predicted_at + DAY).where(studies.y == 1)
    declare_cohort(project, "weekly", studies)
    found = pd.DataFrame(build(project, "model_metrics").rows("model_metrics", "grain = 'slice'"))

    covered = {}
    for name, rows in found.groupby("metric"):
        truth = METRICS[name](population)
        covered[name] = ((rows.ci_low <= truth) & (truth <= rows.ci_high)).mean()
    low, high = proportion_confint(studies.groupby("part").y.sum(), 240, method="wilson")
    plain = ((low <= population.y.mean()) & (population.y.mean() <= high)).mean()
    print(f"coverage {min(covered.values()):.3f} to {max(covered.values()):.3f}, and {plain:.3f} without entities")
    assert plain < 0.85
    assert min(covered.values()) >= 0.9, covered

"""Verdicts, comparisons and guardrails. Each model version is one scenario."""

import numpy as np
import pandas as pd
import pytest
from harness.cohorts import CUTOFF, DAY, START, build, cohort, declare_cohort
from reference.sequential import get_difference_interval, get_nominal_alpha
from scipy.stats import ttest_rel
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

pytestmark = pytest.mark.slow_on("spark")


def version(name, ones, zeros, hidden=0, since=START, **columns):
    """Every decision is positive, so accuracy is the rate. Each version's rows fall into one week."""
    labels = [1] * ones + [0] * zeros + [None] * hidden
    times = since + pd.to_timedelta(np.arange(len(labels)) % 4, unit="D")
    return cohort(labels, predicted_at=times, model_version=name, decision=True, value=10, **columns)


TARGETED = {
    "good": (version("good", 190, 10), "keep"),
    "bad": (version("bad", 100, 100), "retrain"),
    "close": (version("close", 165, 35), "wait-for-more-labels"),
    "few": (version("few", 20, 0), "wait-for-more-labels"),
    "patchy": (version("patchy", 352, 48, hidden=70), "wait-for-representative-labels"),
    "choosy": (version("choosy", 190, 10).assign(decision=[True] * 190 + [None] * 10), "wait-for-scores"),
    "young": (version("young", 190, 10, since=CUTOFF - 5 * DAY), "wait-for-maturity"),
}
CHAMPION = version("champion", 120, 80)
CHALLENGERS = {
    "better": (version("better", 180, 20), "promote", "passed"),
    "same": (version("same", 122, 78), "wait-for-more-labels", "not_yet_known"),
    "lucky": (version("lucky", 142, 58), "wait-for-more-labels", "not_yet_known"),
    "worse": (version("worse", 60, 140), "stop-on-guardrail", "breached"),
    "patchy": (version("patchy", 740, 260, hidden=245), "wait-for-representative-labels", "passed"),
    "later": (version("later", 180, 20, since=START + 14 * DAY), "wait-for-comparison", "not_yet_known"),
}
RANDOM = np.random.default_rng(5)
SHADOWED = cohort(RANDOM.uniform(size=200) < 0.4, model_version="live").assign(
    id=range(200),
    score=RANDOM.uniform(size=200).round(3),
    shadow=lambda rows: (0.3 * rows.score + 0.5 * rows.y).round(3),
)
GUARDRAIL = {"label": "rivals", "champion": "champion", "max_fall": 0.02}


@pytest.fixture(scope="module")
def built(new_project):
    project = new_project()
    ten = cohort([1, 1, 0, 0] + [None] * 6, decision=[True, True] + [False] * 8).drop(columns="withheld")
    ten["occurred_at"] = ten["observed_at"] = (ten.predicted_at + DAY).where(ten.y.notna())
    ten["type"] = np.where(ten.y == 1, "yes", "no")
    declare_cohort(project, "ten", ten, positive=["yes"], negative=["no"], silence="unknown")

    targeted = pd.concat(rows for rows, _ in TARGETED.values())
    declare_cohort(project, "targeted", targeted, verdict={"metric": "accuracy", "target": 0.8})
    rivals = pd.concat([CHAMPION, *(rows for rows, _, _ in CHALLENGERS.values())])
    declare_cohort(project, "rivals", rivals, verdict={"metric": "accuracy", "champion": "champion"})

    declare_cohort(project, "shadowed", SHADOWED, verdict={"metric": "brier", "champion": "live", "planned_rows": 300})
    shadow = SHADOWED[["id", "predicted_at", "shadow"]].rename(columns={"shadow": "score"}).to_csv(index=False)
    project.vars["labelclock_scores"] = {
        "shadow": project.table("shadow", shadow) | {"predictions": "shadowed", "served": False}
    }
    project.vars["labelclock_guardrails"] = {
        "rate_holds": GUARDRAIL,
        "value_holds": GUARDRAIL | {"metric": "mean_value", "max_fall": 0.2},
        "shadow_holds": {"label": "shadowed", "champion": "live", "max_rise": 0.5},
    }
    return build(project, "verdicts")


def by_version(project, mart, where):
    return {row["model_version"]: row for row in project.rows(mart, where)}


def verdicts(project, label):
    return by_version(project, "verdicts", f"label_name = '{label}' and grain = 'model_version'")


def test_four_right_labels_of_ten_are_not_a_hundred_percent(built):
    (found,) = built.rows("verdicts", "label_name = 'ten' and grain = 'overall'")
    assert [found[name] for name in ("value", "coverage", "worst_case", "best_case")] == pytest.approx([1, 0.4, 0.4, 1])
    assert found["verdict"] == "wait-for-representative-labels"
    assert found["fallback"] == "continue-current-model-with-guardrails"
    assert "between 0.400 and 1.000" in found["reason"]


def test_a_target_is_met_or_missed_only_across_bounds_and_interval(built):
    found = {name: row["verdict"] for name, row in verdicts(built, "targeted").items()}
    assert found == {name: verdict for name, (_, verdict) in TARGETED.items()}


def test_a_challenger_is_promoted_only_across_bounds_and_interval(built):
    found = verdicts(built, "rivals")
    assert {name: found[name]["verdict"] for name in CHALLENGERS} == {name: c[1] for name, c in CHALLENGERS.items()}


@pytest.mark.parametrize(
    ("label", "name", "expected"),
    [
        ("targeted", "few", "20 of the 100 rows needed"),
        ("rivals", "champion", "This is the champion."),
        ("rivals", "later", "no shared days with the champion champion: backfill its scores"),
        ("rivals", "worse", "rate_holds is breached. positive_rate is 0.300 for worse and 0.600 for champion"),
        ("shadowed", "shadow", "shadow was never served. Give it a share of the traffic."),
    ],
)
def test_a_reason_gives_the_figures_and_the_next_step(built, label, name, expected):
    assert expected in verdicts(built, label)[name]["reason"]


@pytest.mark.parametrize("guardrail", ["rate_holds", "value_holds"])
def test_a_guardrail_is_passed_breached_or_not_yet_known(built, guardrail):
    found = by_version(built, "guardrails", f"guardrail_name = '{guardrail}'")
    assert {name: row["status"] for name, row in found.items()} == {name: c[2] for name, c in CHALLENGERS.items()}


@pytest.mark.parametrize(("name", "count", "row_count"), [("good", 190, 200), ("bad", 100, 200), ("few", 20, 20)])
def test_a_verdict_has_wilsons_interval_at_the_anytime_valid_level(built, name, count, row_count):
    actual = verdicts(built, "targeted")[name]
    expected = proportion_confint(count, row_count, get_nominal_alpha(row_count), "wilson")
    assert (actual["ci_low"], actual["ci_high"]) == pytest.approx(expected, abs=1e-8)


def test_a_difference_of_rates_has_newcombes_interval_at_the_anytime_valid_level(built):
    found = by_version(built, "guardrails", "guardrail_name = 'rate_holds'")["better"]
    expected = confint_proportions_2indep(180, 200, 120, 200, method="newcomb", alpha=get_nominal_alpha(200))
    assert (found["ci_low"], found["ci_high"]) == pytest.approx(expected, abs=1e-8)
    assert get_difference_interval(180, 120, 200, get_nominal_alpha(200)) == pytest.approx(expected)


def test_a_shadow_is_paired_with_the_champion_and_leaves_one_label(built):
    (found,) = built.rows("comparisons", "label_name = 'shadowed' and guardrail_name is null")
    paired_test = ttest_rel((SHADOWED.shadow - SHADOWED.y) ** 2, (SHADOWED.score - SHADOWED.y) ** 2)
    expected = paired_test.confidence_interval(1 - get_nominal_alpha(200, planned_rows=300))
    assert found["basis"] == "paired"
    assert (found["ci_low"], found["ci_high"]) == pytest.approx(tuple(expected), abs=1e-6)
    assert len(built.rows("labels", "label_name = 'shadowed'")) == 200


def test_a_version_that_was_never_served_cannot_pass_a_guardrail(built):
    (found,) = built.rows("guardrails", "guardrail_name = 'shadow_holds'")
    assert (found["status"], found["reason"]) == ("not_yet_known", "never_served")
    assert verdicts(built, "shadowed")["shadow"]["verdict"] == "wait-for-guardrails"


def test_a_breach_fails_its_own_test(built):
    run = built.attempt("test", "--select", "tag:labelclock_guardrail")
    assert run.nodes("fail") == {"no_guardrail_is_breached"}
    assert "the version worse has positive_rate 0.300" in run.output


@pytest.mark.parametrize(("name", "opens"), [("better", True), ("same", False), ("worse", False), ("typo", False)])
def test_the_launch_gate_opens_only_when_all_is_passed(built, name, opens):
    run = built.attempt("test", "--select", "tag:labelclock_launch_gate", "--vars", f"{{labelclock_launch: {name}}}")
    assert run.statuses == {"labelclock__launch_gate": "pass" if opens else "fail"}


@pytest.mark.engines("duckdb", "postgres")
def test_the_launch_gate_does_not_trust_old_tables(built):
    built.dbt("run", "--select", "labelclock__loads")
    gate = built.attempt("test", "--select", "tag:labelclock_launch_gate", "--vars", "{labelclock_launch: better}")
    assert gate.nodes("fail") == {"launch_gate"}
    assert "older than the last load" in gate.output


@pytest.mark.engines("duckdb")
def test_a_breach_keeps_nothing_from_building(built):
    run = built.attempt("build")
    assert (run.nodes("fail", "error"), run.nodes("skipped")) == ({"no_guardrail_is_breached"}, set())


@pytest.mark.engines("duckdb")
def test_a_season_is_not_credited_to_a_version_and_a_misspelt_champion_warns(project):
    """Both versions have a rate of 0.2 in one week and 0.6 in the next, when the new one takes most traffic."""
    weeks = [("old", 180, 720, 0), ("new", 20, 80, 0), ("old", 60, 40, 7), ("new", 540, 360, 7)]
    rows = pd.concat(version(name, ones, zeros, since=START + day * DAY) for name, ones, zeros, day in weeks)
    declare_cohort(project, "ramp", rows, verdict={"metric": "accuracy", "champion": "old"})
    project.vars["labelclock_guardrails"] = {"typo": {"label": "ramp", "champion": "odl", "max_rise": 0.01}}
    assert project.dbt("build", "--select", "+labelclock__comparisons").nodes("warn") == {"champions_occur"}
    assert project.rows("comparisons", "guardrail_name is null")[0]["difference"] == pytest.approx(0, abs=1e-9)

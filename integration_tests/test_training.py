"""The training tables on small inputs, against lifelines, statsmodels and NumPy."""

import re

import numpy as np
import pandas as pd
import pytest
from harness.cohorts import CUTOFF, DAY, build, cohort, declare_cohort, random_cohort
from harness.project import REPOSITORY
from harness.small import declare
from lifelines import KaplanMeierFitter
from scipy.stats import t
from statsmodels.stats.proportion import confint_proportions_2indep

TIMES, EVENTS = np.array([1, 2, 2, 3, 3, 4, 5, 5, 6, 7]), np.array([1, 1, 0, 1, 0, 0, 1, 0, 0, 1])
RANDOM = random_cohort(seed=3, size=400)
RANDOM["occurred_at"] = RANDOM["observed_at"] = RANDOM.occurred_at + RANDOM.id % 5 * DAY
RANDOM.loc[RANDOM.predicted_at > CUTOFF - 3 * DAY, "part"] = "new"
PERIODS = {
    "dated": {"from": str(CUTOFF - 21 * DAY), "until": str(CUTOFF - DAY)},
    "last days": {"last": "20 days", "until": str(CUTOFF - DAY)},
    "too young": {"last": "6 days"},
}


def clicks(layout, rank, rows, clicked, **columns):
    return cohort(np.arange(rows) < clicked, **{"layout": layout, "rank": rank, "randomised": True} | columns)


CLICKS = pd.concat(
    [
        clicks("list", 1, 60, 30),
        clicks("list", 2, 60, 20),
        clicks("list", 3, 90, 10),
        clicks("list", 4, 40, 0),
        clicks("list", 5, 10, 2),
        clicks("list", 6, 10, 5, randomised=False),
        clicks("list", 2, 30, 30, unranked=True),
        clicks("grid", 0, 50, 20),
        clicks("grid", 1, 50, 10),
    ]
)
DRAW = np.random.default_rng(4)
LOG = cohort(DRAW.uniform(size=200) < 0.3, propensity=DRAW.choice([0.25, 0.5], 200)).assign(id=range(200))
LOG["fair"] = LOG.propensity * DRAW.uniform(0.2, 1.8, 200).round(2)
POLICIES = {
    "fair": ("fair", None),
    "unsupported": ("propensity / 2", "mean_weight_is_not_1"),
    "partial": ("case when id > 0 then fair end", "no_candidate_probability"),
    "too_sure": ("fair + 1", "no_candidate_probability"),
}
FUNNEL = """id,predicted_at,propensity
    quiet,2025-02-01,1
    click,2025-02-01,1
    buy,2025-02-01,0
    unpriced,2025-02-01,1
    young,2025-03-01,1
"""
FUNNEL_EVENTS = """id,prediction_id,type,value,occurred_at
    1,click,click,,2025-02-01 06:00:00
    2,buy,click,,2025-02-01 12:00:00
    3,buy,buy,40,2025-02-05
    4,unpriced,click,,2025-02-01 06:00:00
    5,unpriced,buy,,2025-02-02
    6,young,click,,2025-03-01 06:00:00
"""


@pytest.fixture(scope="module")
def built(new_project):
    project = new_project()
    ten = cohort(EVENTS * (TIMES < 7), predicted_at=CUTOFF - np.where(EVENTS, 20, TIMES) * DAY)
    ten["occurred_at"] = ten["observed_at"] = (ten.predicted_at + TIMES * DAY).where(ten.y == 1)
    declare_cohort(project, "ten", ten, censoring_weights={"min_mature_rows": 1})
    project.labels["ten by default"] = project.labels["ten"] | {"censoring_weights": True}
    declare_cohort(project, "random", RANDOM, censoring_weights={"strata": ["part"], "cap": 1.1})
    for name, period in PERIODS.items():
        project.labels[name] = project.labels["random"] | {"censoring_weights": period}
    declare_cohort(project, "clicks", CLICKS, position_bias={"cap": 4})
    declare_cohort(project, "log", LOG)

    declare(project, FUNNEL, FUNNEL_EVENTS, "click", label={"positive": ["click"], "horizon": "1 day", "task": True})
    click = project.labels["click"]
    project.labels["any buy"] = click | {"positive": ["buy"], "horizon": "7 days"}
    project.labels["buy"] = project.labels["any buy"] | {"given": "click", "task": {"weight": "value"}}
    parts = [{"label": "click", "weight": -1}, {"label": "buy", "of": "value", "weight": 0.5, "half_life": "2 days"}]
    project.vars["labelclock_rewards"] = {"worth": {"parts": parts}}

    source = project.table(
        "candidates", LOG[["id", "propensity", "fair"]], id="int", propensity="double", fair="double"
    )
    policy = {"source": source["source"], "id": "id", "reward": "log"}
    project.vars["labelclock_policies"] = {name: policy | {"probability": sql} for name, (sql, _) in POLICIES.items()}
    project.vars["labelclock_policies"] |= {
        "repeated": policy | {"probability": "fair", "id": "least(id, 198)"},
        "unlogged": policy | {"probability": "fair", "reward": "click"},
    }
    return build(project, "censoring_summary", "click_weights", "multi_task_set", "rewards", "policy_value")


def test_the_weights_of_the_ten_rows_add_up_to_ten(built):
    (found,) = built.rows("censoring_summary", "label_name = 'ten'")
    assert (found["followed_rows"], found["weighted_rows"], found["weight_sum"]) == (10, 5, pytest.approx(10))


def test_censoring_weights_agree_with_lifelines(built):
    found = built.frame("censoring_weights", "label_name = 'random'")
    found = found.set_index(found.prediction_id.astype(int))
    rows = RANDOM[RANDOM.eligible & ~RANDOM.withheld & (RANDOM.part != "new")]
    for part, stratum in rows.groupby("part"):
        settles = ((stratum.observed_at - stratum.predicted_at) / DAY).fillna(7)
        followed = (CUTOFF - stratum.predicted_at) / DAY
        is_settled = settles <= followed
        curve = KaplanMeierFitter().fit(np.where(is_settled, settles - 1e-6, followed), ~is_settled)
        full = 1 / curve.predict(settles[is_settled] - 1e-6).to_numpy()
        weights = np.minimum(full, 1.1)
        assert list(found.weight[stratum.index[is_settled]]) == pytest.approx(weights)
        assert set(found.reason[stratum.index[~is_settled]]) == {"not_settled"}
        (summary,) = (row for row in built.rows("censoring_summary", "label_name = 'random'") if row["stratum"] == part)
        assert summary["effective_sample_size"] == pytest.approx(weights.sum() ** 2 / (weights**2).sum())
        assert summary["capped_rows"] == (full > 1.1).sum()
    assert found.is_capped.any()
    assert set(found.reason[RANDOM.index[~RANDOM.eligible]]) == {"ineligible"}


def test_early_positives_get_no_weight_where_nobody_was_followed_long_enough(built):
    found = built.frame("censoring_weights", "stratum = 'new'")
    assert "nobody_followed_long_enough" in set(found.reason)
    assert found.weight.isna().all()
    assert found.label.isna().all()


@pytest.mark.parametrize("name", ["dated", "last days"])
def test_weights_are_fitted_on_the_training_period_alone(built, name):
    actual = built.frame("censoring_weights", f"label_name = '{name}'")
    actual = actual.set_index(actual.prediction_id.astype(int))
    rows = RANDOM[RANDOM.eligible & ~RANDOM.withheld]
    is_in_period = rows.predicted_at.between(CUTOFF - 21 * DAY, CUTOFF - DAY, inclusive="left")
    period = rows[is_in_period]
    settled_age = ((period.observed_at - period.predicted_at) / DAY).fillna(7)
    followed_age = (CUTOFF - period.predicted_at) / DAY
    is_settled = settled_age <= followed_age
    curve = KaplanMeierFitter().fit(np.where(is_settled, settled_age - 1e-6, followed_age), ~is_settled)
    expected = 1 / curve.predict(settled_age[is_settled] - 1e-6).to_numpy()
    assert list(actual.weight[period.index[is_settled]]) == pytest.approx(expected)
    assert set(actual.reason[rows.index[~is_in_period]]) == {"outside_training_period"}


@pytest.mark.parametrize(
    ("name", "reason"), [("too young", "nobody_followed_long_enough"), ("ten by default", "too_few_mature_rows")]
)
def test_a_period_that_cannot_support_weights_gets_none(built, name, reason):
    (actual,) = built.rows("censoring_summary", f"label_name = '{name}'")
    assert (actual["weighted_rows"], actual["weighted_rate"], actual["reason"]) == (0, None, reason)


def test_each_rank_has_a_weight_or_a_reason(built):
    rows = {(row["layout"], row["rank"]): row for row in built.rows("position_propensities")}
    assert {place: row["reason"] or round(row["weight"], 9) for place, row in rows.items()} == {
        ("list", 1): 1,
        ("list", 2): 1.5,
        ("list", 3): 4,
        ("list", 4): "zero_propensity",
        ("list", 5): "too_few_clicks",
        ("list", 6): "no_randomised_rows",
        ("list", None): "unranked",
        ("grid", 0): 1,
        ("grid", 1): 2,
    }
    second = rows["list", 2]
    expected = confint_proportions_2indep(20, 60, 30, 60, compare="ratio", method="log")
    assert (second["ci_low"], second["ci_high"]) == pytest.approx(expected)
    assert second["share_unweighted"] == pytest.approx(90 / 400)


def test_only_ranked_clicks_are_weighted(built):
    found = built.frame("click_weights")
    assert (len(found), found.weighted_click.count()) == (400, 310)
    assert found.weighted_click.sum() == pytest.approx(30 + 20 * 1.5 + 10 * 4 + 20 + 10 * 2)


def test_each_task_has_its_own_mask(built):
    columns = ["click", "click_mask", "any_buy", "buy", "buy_mask", "buy_weight", "buy_conditional_mask"]
    assert {row["prediction_id"]: [row[name] for name in columns] for row in built.rows("multi_task_set")} == {
        "quiet": [0, True, 0, 0, True, 1, False],
        "click": [1, True, 0, 0, True, 1, True],
        "buy": [1, True, 1, 1, True, 40, True],
        "unpriced": [1, True, 1, None, False, None, False],
        "young": [1, True, None, None, False, None, False],
    }


def test_a_reward_waits_for_every_part(built):
    columns = ["reward", "part_click", "part_buy_value", "missing_part"]
    assert {row["prediction_id"]: [row[name] for name in columns] for row in built.rows("rewards")} == {
        "quiet": [0, 0, 0, None],
        "click": [-1, -1, 0, None],
        "buy": [4, -1, 0.5 * 40 / 4, None],
        "unpriced": [None, -1, None, "buy"],
        "young": [None, -1, None, "buy"],
    }


def test_policy_value_agrees_with_numpy(built):
    (found,) = built.rows("policy_value", "policy_name = 'fair'")
    weight = LOG.fair / LOG.propensity
    snips = np.average(LOG.y, weights=weight)
    errors = {"ips": (weight * LOG.y).sem(), "snips": (weight * (LOG.y - snips)).sem() / weight.mean()}
    assert (found["ips"], found["snips"]) == pytest.approx(((weight * LOG.y).mean(), snips))
    assert found["effective_sample_size"] == pytest.approx(weight.sum() ** 2 / (weight**2).sum())
    for name, error in errors.items():
        assert found[f"{name}_high"] - found[name] == pytest.approx(t.ppf(0.975, 199) * error)


def test_a_policy_that_the_log_cannot_value_has_a_reason_and_no_estimate(built):
    rows = built.rows("policy_value")
    expected = {name: reason for name, (_, reason) in POLICIES.items()}
    expected |= {"repeated": "repeated_candidate_id", "unlogged": "zero_or_null_propensity"}
    assert {row["policy_name"]: row["reason"] for row in rows} == expected
    assert {(row["ips"], row["snips"]) for row in rows if row["reason"]} == {(None, None)}


def test_the_holdout_is_that_of_the_python_in_the_manual(built):
    page, manual = (REPOSITORY / "docs/training.md").read_text(), {}
    exec(re.search(r"```python\n(import hashlib.*?)```", page, re.DOTALL)[1], manual)
    keys = [*map(str, range(500)), "Größe 이름", "it's"]
    built.write("keys", {"id": "varchar"}, [[key] for key in keys])
    calls = ", ".join(f"{{{{ labelclock.in_holdout('id', {n / 10}, \"o'k\") }}}} as s{n}" for n in (0, 1, 10))
    rows = built.select(held=f"select id, {calls} from {{{{ source('raw', 'keys') }}}}")["held"]
    found = {row["id"]: [row[f"s{n}"] for n in (0, 1, 10)] for row in rows}
    assert found == {key: [manual["in_holdout"](key, share, "o'k") for share in (0, 0.1, 1)] for key in keys}
    assert 30 < sum(row["s1"] for row in rows) < 70

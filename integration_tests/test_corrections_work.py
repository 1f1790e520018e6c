"""Seeded simulations with a known truth. Each naive figure is off by 20% or more, and each correction by under 2%."""

import numpy as np
import pandas as pd
import pytest
from harness.cohorts import CUTOFF, DAY, START, build, cohort, declare_cohort
from scipy.optimize import brentq, minimize

pytestmark = [pytest.mark.engines("duckdb"), pytest.mark.slow_on("duckdb")]
DRAW = np.random.default_rng(7)
SEEN, TRUST = np.array([1, 0.7, 0.5, 0.4]), np.array([0.25, 0.15, 0.08, 0.05])


def chance(probability, size=None):
    return DRAW.uniform(size=size or len(probability)) < probability


def delayed(size, days, rate=0.3):
    """Outcomes come evenly over a window of 7 days."""
    rows = cohort(chance(rate, size), predicted_at=CUTOFF - DRAW.uniform(0, days, size) * DAY)
    rows["occurred_at"] = rows["observed_at"] = (rows.predicted_at + DRAW.uniform(0, 7, size) * DAY).where(rows.y == 1)
    return rows


def searches(size, trust):
    """Half of the listings are relevant. The ranker puts those at the top, except in the shuffled half."""
    relevant, shuffled = chance(0.5, size), chance(0.5, size)
    place = np.where(shuffled, DRAW.integers(0, 4, size), DRAW.integers(0, 2, size) + 2 * ~relevant)
    clicked = chance(0.7 * SEEN[place] * relevant + trust * TRUST[place])
    return cohort(clicked, rank=place + 1, randomised=shuffled, relevant=relevant).assign(id=np.arange(size))


YOUNG, LEAVERS, STREAM = delayed(300_000, 10), delayed(200_000, 30), delayed(200_000, 200)
RANKED, TRUSTING = searches(1_500_000, 0), searches(1_500_000, 1)
CLICKED, WATCHED = chance(0.2, 400_000), DRAW.exponential(50, 400_000).round(3)
FUNNEL = cohort(CLICKED & chance(0.5, 400_000), value=WATCHED, type="play")
ACTION = DRAW.choice(3, 300_000, p=[0.7, 0.2, 0.1])
BANDIT = cohort(chance(np.array([0.1, 0.3, 0.5])[ACTION]), propensity=np.array([0.7, 0.2, 0.1])[ACTION])


@pytest.fixture(scope="module")
def built(new_project):
    project = new_project()
    declare_cohort(project, "young", YOUNG, censoring_weights=True)
    declare_cohort(project, "stream", STREAM, stream=True)

    left_at = LEAVERS.predicted_at + DRAW.exponential(8, len(LEAVERS)) * DAY
    stop = {"outcomes": "left", "strategy": "lost_follow_up", "caused_by_outcome": False}
    seen = LEAVERS.assign(occurred_at=LEAVERS.occurred_at.where(LEAVERS.occurred_at < left_at))
    declare_cohort(project, "left", LEAVERS.assign(occurred_at=left_at, observed_at=left_at))
    declare_cohort(project, "leavers", seen, censoring_weights=True, interruptions=[stop], grace="1 day")
    del project.labels["left"], project.sets["left"]

    declare_cohort(project, "ranked", RANKED, position_bias={"cap": 1000})
    verdicts = TRUSTING.assign(type=np.where(TRUSTING.relevant, "yes", "no"), occurred_at=START, observed_at=START)
    declare_cohort(project, "judged", verdicts[::2], positive=["yes"], negative=["no"], silence="unknown")
    declare_cohort(project, "trusting", TRUSTING, position_bias={"relevance": "judged"})
    project.labels["judged"]["predictions"] = "trusting"
    del project.sets["judged"]

    declare_cohort(project, "bandit", BANDIT)
    wanted = pd.DataFrame({"id": BANDIT.index, "probability": np.array([0.1, 0.3, 0.6])[ACTION]})
    project.vars["labelclock_policies"] = {"bold": project.table("bold", wanted) | {"reward": "bandit"}}

    declare_cohort(project, "click", cohort(CLICKED), task=True)
    declare_cohort(project, "play", FUNNEL, positive=["play"], task={"weight": "value"}, given="click")
    project.labels["play"]["predictions"] = "click"
    del project.sets["play"]
    marts = "censoring_summary", "delayed_feedback_stream", "click_weights", "policy_value", "multi_task_set"
    return build(project, *marts)


def one(project, sql):
    (row,) = project.query(sql)
    return next(iter(row.values()))


def assert_corrects(truth, naive, *corrected):
    print(f"truth {truth:.4f}, naive {naive:.4f}, corrected {np.round(corrected, 4)}")
    assert abs(naive / truth - 1) >= 0.2
    assert list(corrected) == pytest.approx([truth] * len(corrected), rel=0.02)


@pytest.mark.parametrize("name", ["young", "leavers"])
def test_censoring_weights(built, name):
    naive = one(built, f"select avg(label) from {{marts}}.labels where label_name = '{name}'")
    assert_corrects(0.3, naive, built.rows("censoring_summary", f"label_name = '{name}'")[0]["weighted_rate"])


def test_the_five_losses_of_a_constant_model(built):
    """Each is solved for the one probability that makes its gradient zero."""
    rows = built.frame("delayed_feedback_stream")
    zeros, ones = rows.groupby("stream_target").sign.sum()
    plain = ones / (zeros + ones)
    positive_unlabelled = brentq(lambda f: -ones / f + (zeros - ones) / (1 - f), 0.01, 0.99)
    weighted = brentq(lambda f: (1 + f) * ones * (1 - f) - (1 - f * f) * zeros * f, 0.01, 0.99)

    delays = rows[rows.kind == "positive"]
    ages = (CUTOFF - rows[~rows.prediction_id.isin(delays.prediction_id)].predicted_at) / DAY

    def delayed_feedback_loss(point):
        rate, longest = point
        return -len(delays) * np.log(rate / longest) - np.log(1 - rate * np.minimum(ages / longest, 1)).sum()

    fit = minimize(delayed_feedback_loss, [0.5, 8], bounds=[(0.01, 0.99), (delays.delay_days.max(), 30)])
    assert_corrects(0.3, plain, fit.x[0])
    assert_corrects(0.3 * (1 - 3.5 / 200), plain, positive_unlabelled, weighted, plain / (1 - plain))


def test_position_weights(built):
    rows = "from {marts}.click_weights where label_name = 'ranked'"
    assert_corrects(
        0.7 * 0.5, one(built, f"select avg(label) {rows}"), one(built, f"select avg(weighted_click) {rows}")
    )
    ranks = built.frame("position_propensities", "label_name = 'ranked'").sort_values("rank")
    assert list(ranks.propensity) == pytest.approx(SEEN, rel=0.02)


def test_the_affine_correction_removes_what_weights_cannot(built):
    rows = "from {marts}.click_weights where label_name = 'trusting' and rank = 4"
    truth = TRUSTING[TRUSTING["rank"] == 4].relevant.mean()
    naive, corrected = (one(built, f"select avg({name}) {rows}") for name in ("weighted_click", "affine_click"))
    assert_corrects(truth, naive, corrected)


def test_policy_value(built):
    (found,) = built.rows("policy_value")
    assert_corrects(0.1 * 0.1 + 0.3 * 0.3 + 0.6 * 0.5, found["logged_value"], found["ips"], found["snips"])


def test_the_entire_space_and_value_weights(built):
    rows = "from {marts}.multi_task_set"
    among_clicks = one(built, f"select avg(play) {rows} where play_conditional_mask")
    assert_corrects(0.1, among_clicks, one(built, f"select avg(play) {rows} where play_mask"))
    odds = one(built, f"select sum(play * play_weight) / sum((1 - play) * play_weight) {rows}")
    assert_corrects(0.1 * 50 / (1 - 0.1), one(built, f"select sum(play) / sum(1 - play) {rows}"), odds)

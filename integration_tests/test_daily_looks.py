"""Error rates over 180 daily looks at simulated tests. test_verdicts.py checks the SQL against the same intervals."""

import numpy as np
import pytest
from reference.sequential import get_difference_interval, get_nominal_alpha
from statsmodels.stats.proportion import proportion_confint

pytestmark = pytest.mark.engines("duckdb")
STUDY_COUNT, DAY_COUNT = 4000, 180


def simulate_counts(seed, daily_rows, rate):
    return np.random.default_rng(seed).binomial(daily_rows, rate, (STUDY_COUNT, DAY_COUNT)).cumsum(axis=1)


def simulate_intervals(daily_rows, champion_rate, challenger_rate):
    """The fixed and the anytime-valid interval of each study on each day."""
    row_count = daily_rows * np.arange(1, DAY_COUNT + 1)
    counts = simulate_counts(1, daily_rows, challenger_rate), simulate_counts(2, daily_rows, champion_rate)
    return [get_difference_interval(*counts, row_count, alpha) for alpha in (0.05, get_nominal_alpha(row_count))]


@pytest.mark.parametrize(("daily_rows", "rate"), [(20, 0.3), (500, 0.05), (5000, 0.001), (100_000, 0.05)])
def test_at_most_five_percent_of_identical_arms_are_ever_promoted_or_stopped(daily_rows, rate):
    intervals = simulate_intervals(daily_rows, rate, rate)
    fixed, anytime = (((low > 0) | (high < 0)).any(axis=1).mean() for low, high in intervals)
    print(f"false decisions at {daily_rows=}, {rate=}: {fixed=:.3f}, {anytime=:.3f}")
    assert fixed > 0.3
    assert anytime <= 0.05


def test_the_power_of_one_fixed_look_takes_about_twice_the_rows():
    """One fixed look on day 62 has 80% power for 5.5% against 5%."""
    (fixed_low, _), (anytime_low, _) = simulate_intervals(500, 0.05, 0.055)
    fixed, anytime = (fixed_low > 0).mean(axis=0), np.maximum.accumulate(anytime_low > 0, axis=1).mean(axis=0)
    day = np.argmax(anytime >= 0.8) + 1
    print(f"power on day 62: fixed {fixed[61]:.3f}, anytime {anytime[61]:.3f}; 80% on day {day}")
    assert fixed[61] == pytest.approx(0.8, abs=0.02)
    assert 62 < day < 62 * 2.3


@pytest.mark.parametrize("daily_rows", [20, 100, 5000])
def test_a_model_on_its_target_is_seldom_sent_to_retraining_by_a_sliding_window(daily_rows):
    totals = simulate_counts(3, daily_rows, 0.8)
    counts = totals - np.pad(totals, [(0, 0), (28, 0)])[:, :DAY_COUNT]
    row_count = daily_rows * np.minimum(np.arange(1, DAY_COUNT + 1), 28)
    _, high = proportion_confint(counts, row_count, get_nominal_alpha(row_count), "wilson")
    false_share = (high < 0.8).any(axis=1).mean()
    print(f"false retrain at {daily_rows=}: {false_share:.3f}")
    assert false_share <= 0.05

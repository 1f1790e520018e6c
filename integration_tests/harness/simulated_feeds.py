"""Simulated daily counts of outcome feeds, healthy or with one drop, in the form that `select_drops` reads."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

DAY_COUNT = 365
WEEKLY_PATTERNS = np.array([[1, 1, 1, 1, 1, 1, 1], [1.3, 1.1, 1.1, 1, 1, 0.6, 0.5], [1, 1, 1, 1, 1, 0.2, 0.2]])


@dataclass(frozen=True)
class FeedProfile:
    """`dispersion_size` is the negative binomial size of a day's count: its extra variance is mean² / size."""

    daily_mean: float
    dispersion_size: float
    has_changing_traffic: bool = False


def simulate_traffic(generator: np.random.Generator) -> np.ndarray:
    """A trend, a season and two steps of up to a factor of five."""
    days = np.arange(DAY_COUNT)
    log_traffic = generator.normal(0, 0.7) * days / DAY_COUNT + 0.3 * np.sin(days / 58 + generator.uniform(0, 7))
    for step_day in generator.integers(0, DAY_COUNT, 2):
        log_traffic += (days >= step_day) * generator.uniform(-1.6, 1.6)
    return np.asarray(np.exp(log_traffic - log_traffic.mean()))


def simulate_feed(generator: np.random.Generator, profile: FeedProfile, *, has_drop: bool) -> pd.DataFrame:
    """A drop keeps a fifth of the outcomes for three days, and loses at least 100 in expectation."""
    days = np.arange(DAY_COUNT)
    exposure = simulate_traffic(generator) if profile.has_changing_traffic else np.ones(DAY_COUNT)
    means = profile.daily_mean * exposure * np.take(WEEKLY_PATTERNS[generator.integers(3)], days % 7)
    is_dropped = np.zeros(DAY_COUNT, bool)
    if has_drop:
        first_day = generator.integers(35, DAY_COUNT - 3)
        is_dropped[first_day : first_day + 3] = True
        means *= max(1, 125 / means[is_dropped].sum())
    counts = generator.poisson(means * generator.gamma(profile.dispersion_size, 1 / profile.dispersion_size, DAY_COUNT))
    counts = np.where(is_dropped, generator.binomial(counts, 0.2), counts)
    return pd.DataFrame(
        {"day_index": days, "actual_count": counts.astype(float), "exposure": exposure, "is_dropped": is_dropped}
    )


def simulate_feeds(seed: int, profile: FeedProfile, feed_count: int, *, has_drop: bool) -> pd.DataFrame:
    generator = np.random.default_rng(seed)
    feeds = [
        simulate_feed(generator, profile, has_drop=has_drop).assign(series_id=index) for index in range(feed_count)
    ]
    settings = {"is_share": False, "follows_traffic": True, "max_ratio": 0.5, "min_window_days": 1, "series_count": 1}
    return pd.concat(feeds).assign(**settings)

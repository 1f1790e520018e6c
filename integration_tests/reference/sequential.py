"""Anytime-valid intervals: the confidence sequence of Waudby-Smith et al., with the intervals of statsmodels."""

from typing import Any

import numpy as np
from scipy.stats import norm
from statsmodels.stats.proportion import proportion_confint


def get_nominal_alpha(sample_size: Any, planned_rows: int = 1000, alpha: float = 0.05) -> Any:
    """The level at which a fixed interval is as wide as the confidence sequence."""
    scaled = sample_size * (-2 * np.log(alpha) + np.log(1 - 2 * np.log(alpha))) / planned_rows
    return 2 * norm.sf(np.sqrt(2 * (scaled + 1) / scaled * np.log(np.sqrt(scaled + 1) / alpha)))


def get_difference_interval(first_count: Any, second_count: Any, row_count: Any, alpha: Any) -> tuple[Any, Any]:
    """Newcombe's interval for two arms of `row_count` rows each, over arrays."""
    first, second = first_count / row_count, second_count / row_count
    first_low, first_high = proportion_confint(first_count, row_count, alpha, "wilson")
    second_low, second_high = proportion_confint(second_count, row_count, alpha, "wilson")
    return (
        first - second - np.hypot(first - first_low, second_high - second),
        first - second + np.hypot(first_high - first, second - second_low),
    )

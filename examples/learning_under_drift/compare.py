"""Three ways to learn from the last two weeks of data that each way has, while a simulated world drifts."""

import subprocess

import duckdb
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

START, DAY = pd.Timestamp("2025-01-01"), np.timedelta64(86_400_000_000, "us")
draw = np.random.default_rng(1)


def true_rate(x: NDArray[np.float64], day: NDArray[np.float64] | int) -> NDArray[np.float64]:
    """Over 90 days conversions grow, and what predicts them moves from the first feature to the second."""
    return np.asarray(expit(-2 + day / 90 + (1.5 - day / 60) * x[:, 0] + day / 60 * x[:, 1]))


days, features = draw.uniform(0, 90, 400_000), draw.normal(size=(400_000, 2))
ads = pd.DataFrame({"id": range(len(days)), "shown_at": START + days * DAY})
delay = np.minimum(draw.exponential(8, len(days)), 29) * DAY
ads["converted_at"] = (ads.shown_at + delay).where(draw.uniform(size=len(days)) < true_rate(features, days))
ads.to_parquet("impressions.parquet")
subprocess.run(
    ["dbt", "run", "--quiet", "--select", "+labelclock__training_set", "+labelclock__delayed_feedback_stream"],
    check=True,
)


def fit(target: str, table: str, time: str, weight: str = "1") -> LogisticRegression:
    with duckdb.connect("learning_under_drift.duckdb", read_only=True) as marts:
        rows = marts.execute(f"""
            select prediction_id::int as id, {target} as y, {weight} as weight from main_labelclock.{table}
            where {time} > (select max({time}) - interval 14 days from main_labelclock.{table})
        """).df()
    return LogisticRegression().fit(features[rows.id], rows.y, sample_weight=rows.weight)


today = draw.normal(size=(200_000, 2))
truth = true_rate(today, 90)
converted = draw.uniform(size=len(truth)) < truth
biased = fit("stream_target", "delayed_feedback_stream", "available_at", "sign").predict_proba(today)[:, 1]
forecasts = {
    "Naive labels": fit("coalesce(label, 0)", "labels", "predicted_at").predict_proba(today)[:, 1],
    "Mature rows only": fit("label", "training_set", "predicted_at").predict_proba(today)[:, 1],
    "The stream as it is": biased,
    "The stream, corrected": np.minimum(biased / (1 - biased), 0.95),
    "The truth": truth,
}

print("| Trained on | Log loss today | Mean forecast |\n|---|---|---|")
for name, forecast in forecasts.items():
    print(f"| {name} | {log_loss(converted, forecast):.3f} | {forecast.mean():.3f} |")

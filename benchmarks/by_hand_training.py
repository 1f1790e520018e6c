"""The training tables as a user would write them in pandas: from the same events in memory, to a Parquet file."""

import numpy as np
import pandas as pd
from lifelines import KaplanMeierFitter

from benchmarks.events import END, GRACE_DAYS, HORIZON_DAYS

DAY = pd.Timedelta(days=1)


def standing(outcomes: pd.DataFrame) -> pd.DataFrame:
    """The outcomes are sorted by observed_at, and each prediction has one at most."""
    latest = outcomes.drop_duplicates("id", keep="last")
    return latest.loc[latest.state == "confirmed", ["prediction_id", "value", "occurred_at", "observed_at"]]


def joined(predictions: pd.DataFrame, outcomes: pd.DataFrame, *columns: str) -> pd.DataFrame:
    rows = predictions[["id", "predicted_at", *columns]]
    return rows.join(standing(outcomes).set_index("prediction_id"), on="id")


def label(rows: pd.DataFrame, horizon: int = HORIZON_DAYS) -> pd.Series:
    is_mature = rows.predicted_at <= END - (horizon + GRACE_DAYS) * DAY
    return (rows.occurred_at < rows.predicted_at + horizon * DAY).astype("float32").where(is_mature)


def censoring_weights(predictions: pd.DataFrame, outcomes: pd.DataFrame) -> pd.DataFrame:
    rows = joined(predictions, outcomes)
    is_positive = rows.occurred_at < rows.predicted_at + HORIZON_DAYS * DAY
    settles = np.fmin(((rows.observed_at - rows.predicted_at) / DAY).where(is_positive), HORIZON_DAYS + GRACE_DAYS)
    followed = (END - rows.predicted_at) / DAY
    is_settled = settles <= followed
    age = np.where(is_settled, settles - 1e-9, followed)
    curve = KaplanMeierFitter().fit(age, ~is_settled).survival_function_
    weight = 1 / curve.to_numpy()[np.searchsorted(curve.index, age), 0].clip(1e-12)
    found = pd.DataFrame({"id": rows.id, "age_days": age, "weight": np.where(is_settled, weight, np.nan)})
    return found.assign(label=is_positive.astype("float32").where(is_settled))


def delayed_feedback_stream(predictions: pd.DataFrame, outcomes: pd.DataFrame) -> pd.DataFrame:
    zeros = predictions[["id", "predicted_at"]].assign(available_at=predictions.predicted_at, target=0, sign=1)
    news = outcomes[["id", "state", "occurred_at", "observed_at"]].merge(predictions[["id", "predicted_at"]])
    news = news[news.occurred_at < news.predicted_at + HORIZON_DAYS * DAY]
    signs = np.where(news.state == "confirmed", 1, -1)
    ones = news[["id", "predicted_at"]].assign(available_at=news.observed_at, target=1, sign=signs)
    return pd.concat([zeros, ones], ignore_index=True)


def multi_task_set(predictions: pd.DataFrame, outcomes: pd.DataFrame) -> pd.DataFrame:
    rows = joined(predictions, outcomes)
    first, second = label(rows), label(rows, HORIZON_DAYS + 1)
    tasks = {"first": first, "first_mask": first.notna(), "second": second, "second_mask": second.notna()}
    return rows[["id", "predicted_at"]].assign(**tasks, second_weight=rows.value.where(second == 1, 1 + second))


def rewards(predictions: pd.DataFrame, outcomes: pd.DataFrame) -> pd.DataFrame:
    rows = joined(predictions, outcomes)
    worth = (0.1 * rows.value * 0.5 ** ((rows.occurred_at - rows.predicted_at) / DAY / 7)).fillna(0)
    first, second = label(rows), label(rows, HORIZON_DAYS + 1) * worth
    return rows[["id", "predicted_at"]].assign(first=first, second=second, reward=first + second)


def position_propensities(predictions: pd.DataFrame, outcomes: pd.DataFrame) -> pd.DataFrame:
    rows = joined(predictions, outcomes, "rank", "layout", "randomised")
    return propensities(rows.assign(click=label(rows))).reset_index()


def propensities(rows: pd.DataFrame) -> pd.DataFrame:
    ranks = rows[rows.randomised].groupby(["layout", "rank"]).click.agg(["count", "sum"]).astype(float)
    rate = ranks["sum"] / ranks["count"]
    traffic = rows.groupby(["layout", "rank"]).size()
    return ranks.assign(weight=rate.groupby("layout").transform("first") / rate, exposures=traffic)


def click_weights(predictions: pd.DataFrame, outcomes: pd.DataFrame) -> pd.DataFrame:
    rows = joined(predictions, outcomes, "rank", "layout", "randomised")
    rows = rows.assign(click=label(rows))
    usable = rows.loc[rows.click.notna(), ["id", "layout", "rank", "click"]]
    weighted = usable.join(propensities(rows).weight, on=["layout", "rank"])
    return weighted.assign(weighted_click=weighted.click * weighted.pop("weight"))


def policy_value(predictions: pd.DataFrame, outcomes: pd.DataFrame) -> pd.DataFrame:
    rows = joined(predictions, outcomes, "entity", "propensity")
    rows = rows.assign(reward=label(rows)).dropna(subset="reward").merge(predictions[["id", "score"]])
    weight = rows.score / rows.propensity
    sums = pd.DataFrame({"n": 1.0, "w": weight, "wr": weight * rows.reward}).groupby(rows.entity).sum()
    ips, snips = sums.wr.sum() / sums.n.sum(), sums.wr.sum() / sums.w.sum()
    errors = [np.linalg.norm(sums.wr - value * base) / base.sum() for value, base in [(ips, sums.n), (snips, sums.w)]]
    return pd.DataFrame({"ips": ips, "snips": snips, "error": errors, "size": weight.sum() ** 2 / (weight**2).sum()})

"""A simulated shop whose true labels are known: every second order is returned within the window."""

import json
from datetime import UTC, datetime, timedelta

import numpy as np
import pandas as pd

from harness.engines import Row
from harness.project import Project

DAY = timedelta(days=1)
TODAY = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0, tzinfo=None)
DAY_COUNT, ORDERS_PER_DAY, MATURITY_DAYS = 90, 20, 12
LABEL = {"horizon": "10 days", "grace": "2 days", "silence": "negative", "credit": "linked", "positive": ["return"]}


def days_ago(day_count: float) -> datetime:
    return TODAY - day_count * DAY


def simulate_shop() -> tuple[pd.DataFrame, pd.DataFrame]:
    index = np.arange(DAY_COUNT * ORDERS_PER_DAY)
    orders = pd.DataFrame({"id": index.astype(str), "score": (1 + index % 7) / 10})
    orders["predicted_at"] = days_ago(DAY_COUNT) + pd.to_timedelta(index * 86400 // ORDERS_PER_DAY, "s")
    returned = index[::2]
    returns = pd.DataFrame({"id": [f"r{number}" for number in returned], "prediction_id": returned.astype(str)})
    returns["occurred_at"] = orders.predicted_at.to_numpy()[returned] + pd.to_timedelta(1 + returned // 2 % 9, "D")
    returns["observed_at"] = returns.occurred_at + DAY
    return orders, returns.assign(origin=np.where(returned % 4 == 0, "web", "store"), type="return")


ORDERS, RETURNS = simulate_shop()


def get_orders(until_days_ago: float = 0) -> pd.DataFrame:
    return ORDERS[ORDERS.predicted_at < days_ago(until_days_ago)]


def get_returns(until_days_ago: float = 0, from_days_ago: float = DAY_COUNT) -> pd.DataFrame:
    return RETURNS[RETURNS.observed_at.between(days_ago(from_days_ago), days_ago(until_days_ago), "left")]


def count_mature_orders(watermark_days_ago: float) -> int:
    return len(get_orders(watermark_days_ago + MATURITY_DAYS))


def deliver_orders(project: Project, orders: pd.DataFrame, **keys: object) -> None:
    project.sets["orders"] = project.table("orders", orders) | keys


def deliver_returns(project: Project, name: str, returns: pd.DataFrame, **keys: object) -> None:
    """Declares a feed and a label that are both called `name`."""
    feed: Row = {"history": "complete", "watched_since": days_ago(DAY_COUNT)}
    project.feeds[name] = feed | project.table(name, returns) | keys
    project.labels.setdefault(name, LABEL | {"predictions": "orders", "outcomes": name})


def read_usable_labels(project: Project, table: str = "training_set") -> dict[str, dict[str, int]]:
    rows = project.query(f"select label_name, prediction_id, label from {{marts}}.{table} where is_usable")
    labels: dict[str, dict[str, int]] = {name: {} for name in project.labels}
    for row in rows:
        assert row["prediction_id"] not in labels[row["label_name"]]
        labels[row["label_name"]][row["prediction_id"]] = row["label"]
    return labels


def find_wrong_labels(labels: dict[str, int]) -> set[str]:
    order_ids = set(ORDERS.id)
    return {id for id, label in labels.items() if id not in order_ids or label != int(int(id) % 2 == 0)}


def read_open_problems(project: Project) -> dict[tuple[str, str], Row]:
    return {(row["source_name"], row["kind"]): row for row in project.rows("problems", "status = 'open'")}


def run_operation(project: Project, name: str, **arguments: object) -> str:
    return project.dbt("run-operation", name, "--args", json.dumps(arguments)).output

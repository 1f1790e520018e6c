"""Scored predictions with at most one outcome each, as one data frame, for tests of the monitoring marts."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from harness.engines import Row
from harness.project import Project
from harness.small import declare

START = pd.Timestamp("2025-01-06")
CUTOFF = pd.Timestamp("2025-03-03")
DAY = pd.Timedelta(days=1)
SET_KEYS = ["id", "entity", "predicted_at", "score", "decision", "model_version", "withheld", "eligible", "overridden"]
SET_KEYS += ["pass_probability", "propensity", "rank", "layout", "randomised", "unranked"]
GROUP_COLUMNS = ["grain", "model_version", "period_start", "slice_value"]


def cohort(labels: Any, **columns: Any) -> pd.DataFrame:
    """Mature rows with the given labels. A missing one is a withheld row."""
    frame = pd.DataFrame({"y": pd.Series(list(labels), dtype=float), "predicted_at": START} | columns)
    happened_at = (frame.predicted_at + DAY).where(frame.y == 1)
    return frame.assign(withheld=frame.y.isna(), occurred_at=happened_at, observed_at=happened_at)


def declare_cohort(project: Project, name: str, frame: pd.DataFrame, **label: Any) -> None:
    """The column `part` is a slice. Rows without an `id` get their place as one."""
    frame = frame.reset_index(drop=True)
    frame = frame.assign(id=frame.get("id", frame.index))
    outcomes = frame.assign(prediction_id=frame.id).dropna(subset="occurred_at")
    feed_keys = ["id", "prediction_id", "entity", "occurred_at", "observed_at", "value", "type", "definition_version"]
    declare(project, frame.filter([*SET_KEYS, "part"]), outcomes.filter(feed_keys), name, label=label)
    if project.sets[name].pop("part", None):
        project.sets[name]["slices"] = ["part"]
    project.vars.setdefault("labelclock_cutoff", str(CUTOFF))


def random_cohort(seed: int, size: int) -> pd.DataFrame:
    """Tied scores, repeated entities, and rows that are young, withheld or ineligible, for a horizon of 7 days."""
    random = np.random.default_rng(seed)
    score = random.uniform(0, 1, size).round(2)
    truth = random.uniform(size=size) < 0.1 + 0.7 * score
    frame = cohort(
        np.where(random.uniform(size=size) < 0.2 * score, np.nan, truth),
        entity=random.integers(0, size // 4, size),
        predicted_at=START + pd.to_timedelta(random.integers(0, 55 * 24, size), unit="h"),
        score=score,
        decision=score > 0.6,
        model_version=random.choice(["v1", "v2"], size),
        eligible=random.uniform(size=size) < 0.95,
        overridden=random.uniform(size=size) < 0.1,
        part=random.choice(["a", "b", "it's"], size),
        value=random.integers(1, 100, size),
    )
    is_mature = frame.predicted_at + 7 * DAY <= CUTOFF
    return frame.assign(id=frame.index, is_mature=is_mature, is_usable=is_mature & frame.eligible & ~frame.withheld)


def groups(frame: pd.DataFrame, set_name: str = "") -> Iterator[tuple[tuple[Any, ...], pd.DataFrame]]:
    """Each group of each grain, under the key that `group_of` gives a mart's row."""
    yield ("overall", None, None, None), frame
    weeks = frame.predicted_at.dt.to_period("W").dt.start_time.dt.date
    yield from ((("period", None, week, None), rows) for week, rows in frame.groupby(weeks))
    yield from ((("slice", None, None, part), rows) for part, rows in frame.groupby("part"))
    versions = frame.groupby("model_version") if "model_version" in frame else [(set_name, frame)]
    yield from ((("model_version", version, None, None), rows) for version, rows in versions)


def group_of(row: Row) -> tuple[Any, ...]:
    return tuple(row[column] for column in GROUP_COLUMNS)


def build(project: Project, *marts: str) -> Project:
    project.dbt("run", "--select", *(f"+labelclock__{mart}" for mart in marts))
    return project

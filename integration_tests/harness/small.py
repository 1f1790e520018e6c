"""The smallest useful project: one set, one feed and one label, for tests that vary one thing."""

import pandas as pd

from harness.engines import Row
from harness.project import Project

PREDICTIONS = """
    id,entity,predicted_at
    hit,a,2025-01-01
    quiet,b,2025-01-01
"""
OUTCOMES = """
    id,prediction_id,entity,occurred_at,observed_at
    o1,hit,a,2025-01-02,2025-01-03
"""
FEED = {"history": "complete", "watched_since": "2024-01-01", "watched_through": "cutoff"}
LABEL = {"horizon": "7 days", "grace": "0 days", "silence": "negative", "credit": "linked"}


def declare(
    project: Project,
    predictions: str | pd.DataFrame = PREDICTIONS,
    outcomes: str | pd.DataFrame = OUTCOMES,
    name: str = "small",
    *,
    prediction_set: Row | None = None,
    feed: Row | None = None,
    label: Row | None = None,
    types: dict[str, str] | None = None,
) -> Project:
    """Declares a set, a feed and a label that all have the same name."""
    project.sets[name] = project.table(f"{name}_p", predictions, **types or {}) | (prediction_set or {})
    columns = project.table(f"{name}_o", outcomes, **types or {})
    project.feeds[name] = FEED | {"observed_at": "occurred_at"} | columns | (feed or {})
    project.labels[name] = LABEL | {"predictions": name, "outcomes": name, "positive": [name]} | (label or {})
    return project


def statuses(project: Project, name: str = "small") -> dict[str, str]:
    return {row["prediction_id"]: row["status"] for row in project.rows("labels", f"label_name = '{name}'")}

"""Each training table beside pandas. We start from the ledgers, and pandas from the events in memory."""

import math

import pandas as pd

from benchmarks import by_hand_training, events
from benchmarks.measure import Bench, seconds

EXPOSURE = {"rank": "id % 10 + 1", "layout": "id % 3", "randomised": "id % 300 < 30", "propensity": 0.5}
# For each table: the models that make it, and a column whose sum both sides must agree on.
TABLES = {
    "censoring_weights": (["censoring_weights"], "weight * label", "weight * label"),
    "delayed_feedback_stream": (["stream_log", "delayed_feedback_stream"], "sign * stream_target", "sign * target"),
    "multi_task_set": (["multi_task_set"], "label_1_weight", "second_weight"),
    "rewards": (["rewards"], "reward", "reward"),
    "position_propensities": (["position_propensities"], "weight", "weight"),
    "click_weights": (["position_propensities", "click_weights"], "weighted_click", "weighted_click"),
    "policy_value": (["policy_value"], "snips", "snips / 2"),
}


def declare_training(bench: Bench) -> None:
    project = bench.project
    project.sets["scores"] |= EXPOSURE
    project.labels["label_0"] |= dict.fromkeys(["censoring_weights", "stream", "task", "position_bias"], True)
    project.labels["label_1"]["task"] = {"weight": "value"}
    worth = {"label": "label_1", "of": "value", "weight": 0.1, "half_life": "7 days"}
    project.vars["labelclock_rewards"] = {"worth": {"parts": [{"label": "label_0", "weight": 1}, worth]}}
    candidate = {"source": ["raw", "predictions"], "id": "id", "probability": "score", "reward": "label_0"}
    project.vars["labelclock_policies"] = {"candidate": candidate}


def training(bench: Bench) -> None:
    project, figures = bench.project, bench.figures
    events.declare(project, "linked", labels=2)
    events.deliver(project, bench.folder, events.START, events.END)
    declare_training(bench)
    project.feeds["events"]["watched_through"] = "cutoff"
    project.vars["labelclock_cutoff"] = events.END
    bench.dbt("run", "--select", "+labelclock__labels")
    ours = bench.dbt("run", "--select", "tag:labelclock_training").seconds

    source = pd.read_parquet(bench.folder / "predictions.parquet")
    ids = source.id
    source = source.assign(rank=ids % 10 + 1, layout=ids % 3, randomised=ids % 300 < 30, propensity=0.5)
    outcomes = pd.read_parquet(bench.folder / "outcomes.parquet")
    target = bench.folder / "by_hand.parquet"
    for table, (models, our_sum, their_sum) in TABLES.items():
        figures[table] = sum(ours[f"labelclock__{name}"] for name in models)
        write = getattr(by_hand_training, table)
        figures[f"{table} in pandas"] = seconds(lambda write=write: write(source, outcomes).to_parquet(target))  # type: ignore[misc]
        sums = f"(select sum({our_sum}) from {{marts}}.{table}) as ours, (select sum({their_sum}) from '{target}')"
        (found,) = project.query(f"select {sums} as theirs")
        if not math.isclose(found["ours"], found["theirs"], rel_tol=1e-6):
            raise SystemExit(f"pandas and labelclock differ in {table}: {found}")

"""Seeded random sequences of failures and repairs, on several feeds at once. No usable label may ever be wrong."""

import os
import random

import pandas as pd
import pytest
from harness.shop import (
    count_mature_orders,
    days_ago,
    deliver_orders,
    deliver_returns,
    find_wrong_labels,
    get_orders,
    get_returns,
    read_open_problems,
    read_usable_labels,
    run_operation,
)

pytestmark = [pytest.mark.engines("duckdb", "postgres"), pytest.mark.slow_on("postgres")]
FIRST_SEED, LAST_SEED = map(int, os.environ.get("LABELCLOCK_SEEDS", "1-1").split("-"))
LOAD_DAYS_AGO = [55, 44, 33, 22, 11, 0]

# Each damages the rows that arrived since the previous load.
DAMAGES = {
    "stall": lambda rows: rows[:0],
    "one_recent_row": lambda rows: rows.nlargest(1, "observed_at"),
    "one_origin": lambda rows: rows[rows.origin == "web"],
    "nine_in_ten": lambda rows: rows[::11],
    "unreadable": lambda rows: rows.assign(occurred_at=rows.occurred_at.mask(rows.index % 7 == 0)),
    "no_id": lambda rows: rows.assign(id=rows.id.mask(rows.index % 7 == 0, "nan")),
    "future": lambda rows: rows.assign(observed_at=rows.observed_at.mask(rows.index % 7 == 0, days_ago(-9))),
    "no_key": lambda rows: rows.assign(prediction_id=rows.prediction_id.mask(rows.index % 2 == 0)),
    "new_key_format": lambda rows: rows.assign(prediction_id="o-" + rows.prediction_id),
}
# Each stops the whole load, and is undone before the next.
BLOCKING_CHANGES = [
    lambda rows: (rows.assign(id="new-" + rows.id), {}),
    lambda rows: (rows[len(rows) // 2 :], {"revision": 2}),
    lambda rows: (rows.assign(id="x" + rows.id, occurred_at=rows.observed_at, observed_at=rows.occurred_at), {}),
]


@pytest.mark.parametrize("seed", range(FIRST_SEED, LAST_SEED + 1))
def test_no_usable_label_is_ever_wrong(project, seed):
    generator = random.Random(seed)
    declarations = {
        f"feed_{index}": {
            "history": generator.choice(["complete", "latest"]),
            "watched_through": generator.choice(["latest_event", {"source": ["raw", "syncs"], "at": "at"}]),
        }
        for index in range(8)
    }
    batches = {name: {} for name in declarations}
    retention_days_ago = dict.fromkeys(declarations, 90)
    load = ("run", "--select", "+labelclock__training_set")

    def get_source_rows(name):
        rows = pd.concat(batches[name].values())
        return rows[rows.observed_at >= days_ago(retention_days_ago[name])]

    for start, end in zip([90, *LOAD_DAYS_AGO], LOAD_DAYS_AGO, strict=False):
        deliver_orders(project, get_orders(end))
        project.table("syncs", f"at\n{days_ago(end)}")
        for name, keys in declarations.items():
            for batch_end, batch_start in batches[name]:
                if generator.random() < 0.3:
                    batches[name][batch_end, batch_start] = get_returns(batch_end, batch_start)
            damage = (
                generator.choice(list(DAMAGES.values())) if start < 90 and generator.random() < 0.5 else pd.DataFrame
            )
            batches[name][end, start] = damage(get_returns(end, start))
            if start < 90 and generator.random() < 0.2:
                retention_days_ago[name] = start + 5
            deliver_returns(project, name, get_source_rows(name), **keys)

        if start < 90 and generator.random() < 0.4:
            name = generator.choice(list(declarations))
            rows, keys = generator.choice(BLOCKING_CHANGES)(get_returns(start))
            deliver_returns(project, name, rows, **declarations[name] | keys)
            assert "the load stopped" in project.refusal(*load)
            deliver_returns(project, name, get_source_rows(name), **declarations[name])

        project.dbt(*load)
        labels, problems = read_usable_labels(project), read_open_problems(project)
        assert {name: find_wrong_labels(rows) for name, rows in labels.items()} == {name: set() for name in labels}
        assert min(map(len, labels.values())) >= count_mature_orders(LOAD_DAYS_AGO[0] + 3)
        if problems and generator.random() < 0.6:
            problem = problems[generator.choice(sorted(problems))]
            run_operation(project, "accept_problem", problem_id=problem["problem_id"], outcomes="lost")

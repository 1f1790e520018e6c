"""Prints one Markdown table for each scenario, in seconds unless a row says otherwise."""

import argparse
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from harness.engines import ENGINES

from benchmarks import corners, events
from benchmarks.daily_build import measure_daily_build
from benchmarks.label_build import measure_label_build, measure_label_count, measure_path_build
from benchmarks.measure import Bench
from benchmarks.training import training


def main_job(bench: Bench) -> None:
    bench.loads()
    bench.rebuilds()
    bench.past_cutoff()


def whole_job(bench: Bench) -> None:
    main_job(bench)
    bench.build()
    bench.export()


def hot_key(bench: Bench) -> None:
    bench.loads()
    bench.export()
    bench.dbt("run", "--select", "labelclock__label_history")
    bench.figures["copy of label_history"] = bench.timed_table("{own}.history", "select * from {marts}.label_history")


SCENARIOS: dict[str, Callable[[Bench], None]] = {
    "daily-build": measure_daily_build,
    "label-build": measure_label_build,
    "clock-build": lambda bench: measure_path_build(bench, "clock"),
    "funnel-build": lambda bench: measure_path_build(bench, "funnel"),
    "label-count": measure_label_count,
    "main": main_job,
    "whole": whole_job,
    "no-loaded-at": lambda bench: bench.loads(with_loaded_at=False),
    "20-labels": lambda bench: bench.loads(labels=20),
    "hot-key": hot_key,
    "training": training,
    "everything": corners.everything,
    "many-loads": corners.many_loads,
} | {shape: partial(corners.shaped, shape=shape) for shape in ["half-positive", "long-chains", *corners.SHAPES]}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("scenario", choices=SCENARIOS)
    parser.add_argument("predictions", type=int)
    parser.add_argument("--engine", choices=ENGINES, default="duckdb")
    parser.add_argument("--credit", choices=events.CREDITS, nargs="+", default=events.CREDITS)
    parser.add_argument("--repeats", type=int, default=3, help="daily runs, of which the median is shown")
    parser.add_argument("--memory-limit", help="DuckDB's memory_limit for labelclock; the peers get none")
    asked = parser.parse_args()

    columns = []
    with tempfile.TemporaryDirectory(prefix="labelclock-bench-") as name:
        events.generate(Path(name), asked.predictions, asked.scenario)
        for credit in asked.credit:
            with Bench(Path(name), asked.engine, credit, asked.repeats, asked.memory_limit) as bench:
                SCENARIOS[asked.scenario](bench)
                columns.append(bench.figures)

    print(f"\n| {asked.engine}, {asked.scenario}, {asked.predictions:,} predictions | {' | '.join(asked.credit)} |")
    print("|---" * (len(columns) + 1) + "|")
    for row in dict.fromkeys(row for column in columns for row in column):
        print(f"| {row} | " + " | ".join(f"{column[row]:.2f}" if row in column else "" for column in columns) + " |")


if __name__ == "__main__":
    main()

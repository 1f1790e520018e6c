"""Every model, test, macro and operation as users call it, on a shape of input that the main scenarios do not have."""

import re
from collections.abc import Callable

from benchmarks import events
from benchmarks.measure import DAY, Bench, seconds
from benchmarks.training import declare_training

MACROS = {
    "labels_as_of": "{{ labelclock.labels_as_of('2025-10-01', 'label_0') }}",
    "labels_as_of_a_load": "{{ labelclock.labels_as_of(label_name='label_0', load=1) }}",
    "wide_training_set": "{{ labelclock.wide_training_set(['label_0', 'label_1']) }}",
    "as_of_join": """{{ labelclock.as_of_join(source('raw', 'predictions'), source('raw', 'outcomes'), ['entity'],
        'predicted_at', 'occurred_at', ['value'], known_at='observed_at') }}""",
    "matures_at_and_in_holdout": """select {{ labelclock.matures_at('label_0', 'loaded_at') }} as due,
        {{ labelclock.in_holdout('id', 0.01) }} as is_held_out from {{ source('raw', 'predictions') }}""",
}
TESTED = {"arguments": {"label_name": "label_0", "prediction_id": "prediction_id"}}
GENERIC_TESTS = {
    "models": [
        {
            "name": "wide_training_set",
            "columns": [
                {
                    "name": "label_0",
                    "data_tests": [
                        {f"labelclock.{name}": TESTED | {"name": name}}
                        for name in ("no_leakage", "no_coerced_zero", "mature_cohort_only")
                    ],
                }
            ],
        }
    ]
}
VIEWS = ["labels", "label_history", "label_revisions", "unmatched_outcomes"]


def wide_keys(bench: Bench) -> None:
    parts = ["entity", "entity % 7", "'a rather long constant part of a key'", "entity % 1000"]
    for declaration in (bench.project.sets["scores"], bench.project.feeds["events"]):
        declaration |= {"entity": parts, "id": "'id-' || id"}
    bench.project.feeds["events"]["prediction_id"] = "'id-' || prediction_id"


def text_times(bench: Bench) -> None:
    text = "string" if bench.engine == "spark" else "text"
    for declaration in (bench.project.sets["scores"], bench.project.feeds["events"]):
        declaration |= {
            key: f"cast({key} as {text})" for key in declaration if key.endswith("_at") and key != "loaded_at"
        }


def many_labels(bench: Bench) -> None:
    events.declare(bench.project, bench.credit, labels=50)


def own_clock(bench: Bench) -> None:
    bench.project.vars["labelclock_calendars"] = {"bank": {"timezone": "America/New_York", "holidays": "US"}}
    bench.project.labels["label_0"] |= {"calendar": "bank", "horizon": "20 business days"}


SHAPES: dict[str, Callable[[Bench], None]] = {
    "wide-keys": wide_keys,
    "text-times": text_times,
    "50-labels": many_labels,
    "own-clock": own_clock,
}


def shaped(bench: Bench, shape: str) -> None:
    """The first load, a daily run and a full read. Shapes that SHAPES lacks are in the events themselves."""
    events.declare(bench.project, bench.credit)
    SHAPES.get(shape, lambda _: None)(bench)
    bench.timed_loads()
    bench.export()


def many_loads(bench: Bench) -> None:
    """`--repeats` loads in one process, which stand for years of daily runs. The last five are timed cold."""
    events.declare(bench.project, bench.credit)
    if bench.engine == "duckdb":
        # This process must let go of the file before the cold runs.
        bench.project.profile["keep_open"] = False
    bench.project.vars["labelclock_cutoff"] = events.END
    step = (events.END - 5 * DAY - events.START) / bench.repeats
    for number in range(bench.repeats):
        events.deliver(bench.project, bench.folder, events.START + number * step, events.START + (number + 1) * step)
        bench.project.dbt("run", "--select", "labelclock__loads", "labelclock__evidence")
    bench.repeats = 5
    bench.daily_runs()
    bench.build()


def everything(bench: Bench) -> None:
    project, figures = bench.project, bench.figures
    events.declare(project, bench.credit, labels=2)
    events.deliver(project, bench.folder, events.START, events.END)
    declare_training(bench)
    project.sets["scores"] |= {
        "decision": "score > 0.9",
        "pass_probability": "case when score > 0.9 then 0.99 else 1 end",
    }
    project.labels["label_0"] |= {"scores": "scores", "grains": ["model_version"]}
    project.labels["label_1"] |= {"proxy_for": "label_0", "grains": []}
    project.vars |= {"labelclock_cutoff": events.END, "labelclock_publish": "first"}
    project.file("models/generic.yml", GENERIC_TESTS)
    project.file("models/unrelated.sql", "select 1 as one")
    for name, sql in MACROS.items():
        project.file(f"models/{name}.sql", "{{ config(materialized='table') }}" + sql)

    figures["full parse, wall"] = seconds(lambda: bench.dbt("parse"))
    figures["an unrelated run, wall"] = seconds(lambda: bench.dbt("run", "--select", "unrelated"))
    nodes = bench.dbt("build").seconds
    figures["all nodes of a first build"] = sum(nodes.values())
    figures |= {
        f"  {name.removeprefix('labelclock__')}": time
        for name, time in sorted(nodes.items(), key=lambda node: -node[1])[:24]
    }
    for view in VIEWS:
        figures[f"a full read of {view}"] = bench.timed_table("{own}.copy", f"select * from {{marts}}.{view}")

    project.labels["label_1"]["horizon"] = "20 days"
    figures["label_diff"] = sum(bench.dbt("run", "--select", "labelclock__label_diff").seconds.values())

    def operation(name: str, arguments: str) -> str:
        return bench.dbt("run-operation", name, "--args", arguments).output

    figures["explain_label, wall"] = seconds(
        lambda: operation("explain_label", "{label_name: label_0, prediction_id: 7}")
    )
    code = re.findall(r"erase-\w+", operation("erase", "{entities: ['7']}"))[0]
    figures["erase, wall"] = seconds(lambda: operation("erase", f"{{entities: ['7'], confirm: {code}}}"))

    for path in [*(f"models/{name}.sql" for name in MACROS), "models/generic.yml", "packages.yml"]:
        (project.folder / path).unlink()
    (project.folder / "dbt_packages").rename(project.folder / "removed")
    project.file("dbt_packages/.keep", "")
    bench.dbt("parse")
    figures["that unrelated run without the package, wall"] = seconds(lambda: bench.dbt("run", "--select", "unrelated"))

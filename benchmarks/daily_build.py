"""The wall time of a plain `dbt build` on DuckDB, beside a hand-written dbt project on the same sources."""

import shutil
from pathlib import Path
from statistics import median

import duckdb
from harness.project import Project

from benchmarks import by_hand_dbt, events
from benchmarks.measure import DAY, Bench, seconds

TEXT_KEYS = "'p' || id as id, 'c' || entity as entity"
SOURCES = {
    "predictions": f"""* replace ({TEXT_KEYS}), 'v' || entity % 2 as model_version,
        'c' || entity % 12 as country, 'd' || id % 3 as device, 'k' || id // 3 % 20 as category""",
    "outcomes": f"* replace ({TEXT_KEYS}, 'p' || prediction_id as prediction_id)",
}
SCORED = {"decision": "score > 0.9", "model_version": "model_version", "slices": ["country", "device", "category"]}


def create_baseline(project: Project) -> Project:
    """A project without the package, on the same database."""
    baseline = Project(project.folder.with_name("baseline"), "duckdb", project.schema)
    shutil.rmtree(baseline.folder / "dbt_packages")
    (baseline.folder / "packages.yml").unlink()
    baseline.profile, baseline.tables = project.profile, project.tables
    return baseline


def write_text_keys(directory: Path) -> Path:
    """Copies the generated events with text ids and slices, and returns the directory of the copies."""
    source_directory = directory / "text_keys"
    if not source_directory.exists():
        source_directory.mkdir()
        for table, columns in SOURCES.items():
            duckdb.execute(
                f"copy (select {columns} from '{directory}/{table}.parquet') to '{source_directory}/{table}.parquet'"
            )
    return source_directory


def measure_daily_build(bench: Bench) -> None:
    if (bench.engine, bench.credit) != ("duckdb", "last"):
        raise SystemExit("daily-build needs --engine duckdb --credit last")
    project, source_directory = bench.project, write_text_keys(bench.folder)
    events.declare(project, "last")
    project.sets["scores"] |= SCORED
    project.vars["labelclock_cutoff"] = events.END
    baseline = create_baseline(project)
    by_hand_dbt.write_baseline(baseline)

    first_day = events.END - bench.repeats * DAY
    events.deliver(project, source_directory, events.START, first_day)
    bench.figures["first build"] = seconds(lambda: project.spawn("build"))
    baseline.spawn("parse")
    own_times, baseline_times, runs = [], [], []
    for day in (first_day + index * DAY for index in range(bench.repeats)):
        events.deliver(project, source_directory, day, day + DAY)
        own_times.append(seconds(lambda: runs.append(project.spawn("build"))))
        baseline_times.append(seconds(lambda: baseline.spawn("build")))
    bench.figures |= {"hand-written project": median(baseline_times), "daily build": median(own_times)}
    bench.figures |= {f"  {name}": time for name, time in runs[-1].seconds.items() if time > 1}
    bench.figures["  all nodes"] = sum(runs[-1].seconds.values())

    (expected,) = project.query("select * from {own}.own_metrics where grain = '0'")
    for row in project.rows("model_metrics", "grain = 'overall'"):
        if (
            row["metric"] in expected
            and abs(row["value"] - expected[row["metric"]]) > min(row["error_bound"], 1e-4) + 1e-9
        ):
            raise SystemExit(f"The hand-written project and labelclock differ in {row['metric']}")

"""The wall time of `dbt build --select +tag:labelclock_labels`, beside a hand-written dbt project, with text ids."""

from statistics import median

from harness.project import Project

from benchmarks import baseline_labels, events, paths
from benchmarks.daily_build import create_baseline, write_text_keys
from benchmarks.measure import DAY, Bench, seconds

BUILD = ("build", "--select", "+tag:labelclock_labels")
DIGEST = "select count(*) as row_count, sum(label) filter (is_usable) as positives, count_if(is_usable) as usable from"


def time_daily_builds(bench: Bench, baseline_select: str) -> Project:
    """Times the declared labels beside `baseline_select`, and returns the baseline's project."""
    project, source_directory, tables = bench.project, write_text_keys(bench.folder), sorted(bench.project.tables)
    project.vars["labelclock_cutoff"] = events.END
    baseline = create_baseline(project)
    baseline.file("models/own_labels.sql", baseline_select)
    baseline.file("models/own.yml", baseline_labels.KEY_TESTS)

    first_day = events.END - bench.repeats * DAY
    events.deliver(project, source_directory, events.START, first_day, tables)
    bench.figures["first build"] = seconds(lambda: project.spawn(*BUILD))
    baseline.spawn("parse")
    own_times, baseline_times, runs = [], [], []
    for day in (first_day + index * DAY for index in range(bench.repeats)):
        events.deliver(project, source_directory, day, day + DAY, tables)
        own_times.append(seconds(lambda: runs.append(project.spawn(*BUILD))))
        baseline_times.append(seconds(lambda: baseline.spawn("build")))
    bench.figures |= {"hand-written project": median(baseline_times), "daily build": median(own_times)}
    bench.figures |= {f"  {name}": time for name, time in runs[-1].seconds.items() if time > 0.4}
    bench.figures["  all nodes"] = sum(runs[-1].seconds.values())
    if project.query(f"{DIGEST} {{own}}.own_labels") != project.query(f"{DIGEST} {{marts}}.labels"):
        raise SystemExit(f"The hand-written project and labelclock differ for credit: {bench.credit}")
    return baseline


def measure_path_build(bench: Bench, path: str) -> None:
    if (bench.engine, bench.credit) != ("duckdb", "linked"):
        raise SystemExit(f"{path}-build needs --engine duckdb --credit linked")
    paths.write_steps(write_text_keys(bench.folder))
    paths.declare_path(bench.project, path)
    time_daily_builds(bench, paths.BASELINES[path])


def measure_label_build(bench: Bench) -> None:
    project = bench.project
    events.declare(project, bench.credit)
    baseline = time_daily_builds(bench, baseline_labels.select_labels(bench.credit, events.END))
    past = {
        "past cutoff": project.inline(f"{{{{ labelclock.labels_as_of('{events.PAST_CUTOFF}') }}}}"),
        "past cutoff by hand": baseline.inline(baseline_labels.select_labels(bench.credit, events.PAST_CUTOFF)),
    }
    for name, select in past.items():
        bench.figures[name] = bench.timed_query(f"select count(*), sum(label) from ({select})", repeats=2)


def measure_label_count(bench: Bench) -> None:
    """Each count of labels is built twice, and the second build is timed."""
    events.deliver(bench.project, bench.folder, events.START, events.END - 6 * DAY)
    for index, count in enumerate([1, 50, *[200] * (bench.engine == "duckdb")]):
        events.declare(bench.project, bench.credit, labels=count)
        for day in (events.END - (6 - 2 * index - offset) * DAY for offset in range(2)):
            events.deliver(bench.project, bench.folder, day, day + DAY)
            name = f"{count} labels, {'daily' if f'{count} labels, first' in bench.figures else 'first'}"
            bench.figures[name] = seconds(lambda: bench.dbt(*BUILD))
        compiled = bench.project.folder.glob("target/run/**/*.sql")
        views = bench.project.folder.glob("target/compiled/**/models/labels/*.sql")
        sizes = {path.name: path.stat().st_size for path in [*compiled, *views]}
        bench.figures[f"{count} labels, kB of SQL"] = sum(sizes.values()) / 1000

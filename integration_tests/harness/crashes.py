"""Runs of dbt that die, each in a process of its own, over sources that grow by one batch a run."""

import multiprocessing
import os
import resource
import shutil
import signal
import threading
import time
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from harness.engines import Row, Spark
from harness.project import Project
from harness.small import declare

START, DAY, BATCH = datetime(2025, 1, 1), timedelta(days=1), 6
SELECTION = ("--select", "+labelclock__labels", "+labelclock__delayed_feedback_stream", "+labelclock__graded")
NO_TRANSACTIONS_MARKER = "no_transactions"


def isolated(step: Callable[..., None], project: Project, *arguments: object) -> int | None:
    """Returns the step's exit code. On Spark only the step can open the metastore."""
    project.engine.close_database()
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["conftest", __name__, "harness.warm_caches"])
    process = context.Process(target=enter, args=(step, project.folder, project.engine.name, project.schema, arguments))
    process.start()
    process.join()
    return process.exitcode


def enter(step: Callable[..., None], folder: Path, engine: str, schema: str, arguments: tuple[object, ...]) -> None:
    os.setsid()
    Spark.metastore = str(folder / "metastore")
    project = Project(folder, engine, schema)
    if (folder / NO_TRANSACTIONS_MARKER).exists():
        project.profile |= project.engine.no_transaction_settings
    step(project, *arguments)
    if engine == "spark":
        project.engine.session().stop()  # type: ignore[attr-defined]


def deliver(project: Project, batches: int) -> None:
    """Each batch has a day's predictions, the outcomes of the day before, a retraction, a bad row and a heartbeat."""
    days = [(number, START + number * DAY) for number in range(batches)]
    predictions = [f"{number}-{place},e{place},{day}" for number, day in days for place in range(BATCH)]
    outcomes = [f"bad-{number},e0,unknown,{day},{day}" for number, day in days]
    for number, day in days[1:]:
        outcomes += [f"{number}-{place},e{place},confirmed,{day - DAY / 2},{day}" for place in (0, 1)]
        outcomes += [f"{number - 1}-1,e1,retracted,{day - 1.5 * DAY},{day}"] * (number > 1)
    beats = project.table("beats", "\n".join(["at", *(str(day) for _, day in days)]))
    declare(
        project,
        "\n".join(["id,entity,predicted_at", *predictions]),
        "\n".join(["id,entity,state,occurred_at,observed_at", *outcomes]),
        feed={"watched_through": beats, "tolerate": ["bad_value"]},
        label={"horizon": "1 day", "credit": "last", "stream": True},
    )


def right_labels(batches: int) -> list[tuple[str, int | None]]:
    def label(age: int, place: int) -> int | None:
        return None if age == 0 else int(place == 0 or (place == 1 and age == 1))

    pairs = ((number, place) for number in range(batches) for place in range(BATCH))
    return sorted((f"{number}-{place}", label(batches - 1 - number, place)) for number, place in pairs)


def rows_if_built(project: Project, table: str) -> list[Row]:
    listing = (
        f"show tables in {project.marts} like '{table}'"
        if project.engine.name == "spark"
        else f"from information_schema.tables where table_schema = '{project.marts}' and table_name = '{table}'"
    )
    project.query("create schema if not exists {marts}")
    is_built = project.query(listing if project.engine.name == "spark" else f"select 1 as found {listing}")
    return project.rows(table) if is_built else []


def check_what_readers_see(project: Project) -> None:
    """The labels and the stream must each be those of some whole number of batches."""
    labels = sorted((row["prediction_id"], row["label"]) for row in rows_if_built(project, "labels"))
    assert labels == right_labels(len(labels) // BATCH), labels

    stream, standing = rows_if_built(project, "delayed_feedback_stream"), dict[tuple[str, int], int]()
    for row in stream:
        key = row["prediction_id"], row["stream_target"]
        standing[key] = standing.get(key, 0) + row["sign"]
    expected = right_labels(sum(target == 0 for _, target in standing) // BATCH)
    pairs = [(id, 0) for id, _ in expected] + [(id, 1) for id, label in expected if label]
    assert {key: total for key, total in standing.items() if total} == dict.fromkeys(pairs, 1), stream


def at_load_start(action: Callable[[], object]) -> Callable[[Any], None]:
    def listen(event: Any) -> None:
        if event.info.name == "NodeStart" and event.data.node_info.node_name == "labelclock__loads":
            action()

    return listen


def run_until_killed(project: Project, batches: int, seconds: float) -> None:
    """If the run outlives its timer, it leaves its duration in a file."""
    check_what_readers_see(project)
    deliver(project, batches)
    timer, started = threading.Timer(seconds, os.killpg, (0, signal.SIGKILL)), list[float]()
    timer.daemon = True
    project.listeners = [at_load_start(timer.start), at_load_start(lambda: started.append(time.monotonic()))]
    project.dbt("run", *SELECTION)
    timer.cancel()
    (project.folder / "duration").write_text(str(time.monotonic() - started[0]))


def run_on_a_full_disk(project: Project, batches: int) -> None:
    """On DuckDB no file can grow. That would break a server or a metastore, so there the receipts cannot be written."""
    deliver(project, batches)
    unfinished = project.folder / f"spark/warehouse/{project.marts}.db/load_sources/_temporary"
    if project.engine.name == "postgres":
        project.query("""
            create function {own}.fail() returns trigger language plpgsql as $$ begin raise disk_full; end $$;
            create trigger fail before insert on {marts}.load_sources execute function {own}.fail()
        """)
    elif project.engine.name == "spark":
        shutil.rmtree(unfinished)
        unfinished.touch()
    else:
        limit = (1500, resource.RLIM_INFINITY)
        project.listeners = [at_load_start(lambda: resource.prlimit(project.dbt_pid, resource.RLIMIT_FSIZE, limit))]

    run = project.attempt("run", *SELECTION)
    resource.setrlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
    (project.folder / "full_disk").write_text(f"{run.ok} {run.output}")
    unfinished.unlink(missing_ok=True)
    if project.engine.name == "postgres":
        project.query("drop trigger fail on {marts}.load_sources")
    os.killpg(0, signal.SIGKILL)


def finish(project: Project, batches: int) -> None:
    check_what_readers_see(project)
    deliver(project, batches)
    project.dbt("build", *SELECTION)
    check_what_readers_see(project)
    assert len(project.rows("labels")) == BATCH * batches
    assert sum(row["stream_target"] == 0 for row in project.rows("delayed_feedback_stream")) == BATCH * batches
    assert len(project.rows("rejected_events")) == batches
    assert sum(row["outcomes_added"] for row in project.rows("loads")) == 3 * batches - 4

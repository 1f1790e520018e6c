"""Runs that are killed, run out of disk, overlap, or are retried."""

import os
import random
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import crashes
from harness.selection import hide_unselected
from harness.small import OUTCOMES, PREDICTIONS, declare, statuses

KILLS = int(os.environ.get("LABELCLOCK_KILLS", "4"))
RIGHT = {"hit": "positive", "quiet": "negative"}


@pytest.mark.slow_on("spark")
@pytest.mark.dbt_v2
@pytest.mark.parametrize("transactions", ["on", "off"])
def test_kills_at_random_points_and_a_full_disk(project, transactions):
    """Each kill is followed by another batch, so one run's remains meet the next run's kill."""
    if transactions == "off":
        (project.folder / crashes.NO_TRANSACTIONS_MARKER).touch()
    draw, duration = random.Random(KILLS), project.folder / "duration"
    longest, kills, batches = 30 if project.engine.name == "spark" else 1.5, 0, 2
    while kills < KILLS:
        batches += 1
        code = crashes.isolated(crashes.run_until_killed, project, batches, draw.uniform(0, longest))
        assert code in (0, -signal.SIGKILL)
        kills += code != 0
        # The timer's range follows the length of a run, and grows a little so that it always covers it.
        longest = float(duration.read_text()) if code == 0 else longest * 1.05

    assert crashes.isolated(crashes.finish, project, batches) == 0
    crashes.isolated(crashes.run_on_a_full_disk, project, batches + 1)
    report = (project.folder / "full_disk").read_text()
    assert report.startswith("False")
    assert any(cause in report for cause in ("File too large", "disk_full", "_temporary")), report[-3000:]
    assert crashes.isolated(crashes.finish, project, batches + 2) == 0


@pytest.mark.engines("postgres")
def test_of_two_runs_at_once_one_waits_or_stops(project):
    line = [sys.executable, "-m", "dbt.cli.main", "run", "--select", "+labelclock__evidence", "--target-path"]
    project.config = {
        "models": {"labelclock": {"ledgers": {"labelclock__loads": {"+post-hook": "select pg_sleep(2)"}}}}
    }
    declare(project).save()
    hide_unselected(project.folder, line)
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda path: subprocess.run([*line, path], cwd=project.folder, capture_output=True), "ab"))
    assert all(run.returncode == 0 or b"Another run overtook it" in run.stdout for run in runs), [
        run.stdout.decode() for run in runs
    ]
    assert (len(project.rows("prediction_events")), len(project.rows("evidence", "marked_at is null"))) == (2, 1)


@pytest.mark.engines("duckdb")
def test_a_second_process_cannot_open_the_file(project):
    declare(project).load()
    project.engine.close_database()
    project.engine.open_database = lambda: None
    holder = (
        f"import duckdb, sys; held = duckdb.connect({project.profile['path']!r}); print(flush=True); sys.stdin.read()"
    )
    with subprocess.Popen([sys.executable, "-c", holder], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        assert "Conflicting lock is held" in project.refusal("run", "--select", "+labelclock__labels")
        other.kill()
    project.load()
    assert len(project.rows("loads")) == 2


@pytest.mark.engines("spark")
def test_a_run_that_is_overtaken_commits_nothing(project):
    """The other run claims its number when this one has written all its rows."""
    claim = "'insert into ' ~ labelclock.own_ledger('load_claims') ~ ' values (2, \"other\", null)'"
    rival = f"{{% do run_query({claim}) if 'outcome' in relation %}}"
    project.file("macros/rival.sql", f"{{% macro spark__after_append(relation) %}}{rival}{{% endmacro %}}")
    assert "another run overtook load 1" in declare(project).refusal("run", "--select", "+labelclock__labels")
    (project.folder / "macros/rival.sql").unlink()
    project.load()
    assert [(row["previous_load_id"], row["load_id"]) for row in project.rows("loads")] == [(0, 3)]
    assert (len(project.rows("prediction_events")), len(project.rows("labels")), statuses(project)) == (4, 2, RIGHT)


@pytest.mark.engines("duckdb", "postgres")
def test_retry_finishes_without_a_second_load(project):
    project.config = {
        "models": {
            "labelclock": {
                "intermediate": {"labelclock__evidence": {"+post-hook": "select * from {{ target.schema }}.later"}}
            }
        }
    }
    assert declare(project).attempt("run", "--select", "+labelclock__labels", "--write-json").nodes("skipped")
    project.table("later", "id\n1")
    assert project.dbt("retry").nodes("success") == {"evidence", "labels"}
    assert (statuses(project), len(project.rows("loads"))) == (RIGHT, 1)


@pytest.mark.slow_on("spark")
def test_a_feed_that_is_suddenly_empty_is_not_watched_and_is_named(project):
    declare(project, feed={"stalled_after": "0 seconds"}, label={"horizon": "1 second"}).load()
    (first,) = project.rows("loads")
    declare(
        project,
        PREDICTIONS + f"new,c,{first['loaded_at']}",
        OUTCOMES.split()[0],
        feed={"stalled_after": "0 seconds"},
        label={"horizon": "1 second"},
    )
    run = project.dbt("build", "--select", "+labelclock__feed_status", "--indirect-selection", "cautious")
    assert statuses(project)["new"] == "censored"
    assert run.nodes("warn") == {"feeds_are_fresh"}
    assert "small: this feed is stalled" in run.output
    assert "rows waiting: 1, labels waiting: 1" in run.output

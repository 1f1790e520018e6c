"""Loads that fail, race or run without a transaction, and the checksums that find changed rows."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness.faults import inject_fault, remove_fault
from harness.selection import hide_unselected
from harness.small import OUTCOMES, PREDICTIONS, declare, statuses

LOAD = ("run", "--select", "+labelclock__labels")
EXPECTED = {"hit": "positive", "quiet": "negative"}


@pytest.mark.requires_dbt("v1")
@pytest.mark.slow_on("spark")
def test_the_rows_of_a_failed_load_are_never_committed(project):
    project.profile |= project.engine.no_transaction_settings
    declare(project).load()
    declare(project, PREDICTIONS + "wrong,c,2025-01-01", OUTCOMES + "o2,quiet,b,2025-01-02,2025-01-03")
    inject_fault(project, "select actual.*", "exceptions.raise_compiler_error('injected')")
    assert "injected" in project.refusal(*LOAD)
    remove_fault(project)
    declare(project).dbt("run" if project.engine.name == "spark" else "build", *LOAD[1:])
    assert statuses(project) == EXPECTED


@pytest.mark.requires_dbt("v1")
@pytest.mark.slow_on("spark")
def test_rows_that_are_deleted_during_a_load_are_read_by_the_next(project):
    outcomes = OUTCOMES + "o2,quiet,b,2025-01-02,2025-01-04"
    declare(project).load()
    declare(project, outcomes=outcomes)
    delete = "truncate table" if project.engine.name == "spark" else "delete from"
    inject_fault(project, "_staged_2 ", f"'create' in query and dbt.run_query('{delete} {project.schema}.small_o')")
    project.load()
    assert len(project.rows("outcome_events")) == 1
    remove_fault(project)
    declare(project, outcomes=outcomes).load()
    assert statuses(project) == {"hit": "positive", "quiet": "positive"}


def test_the_checksum_sees_a_changed_sign_and_exchanged_values(project):
    """Each pair of rows comes unchanged, with one sign changed, and with each column exchanged between the two."""
    types = {"pair": "int", "edit": "int", "id": "varchar", "happened_at": "timestamp", "amount": "decimal(10, 2)"}
    rows = []
    for pair in range(30):
        first, second = [f"a{pair}", f"2025-01-{pair + 1:02}", pair + 1], [f"b{pair}", "2025-02-01", pair + 50]
        edits = [(first, second), ([*first[:2], -first[2]], second)]
        for index in range(3):
            exchanged = list(first), list(second)
            exchanged[0][index], exchanged[1][index] = second[index], first[index]
            edits.append(exchanged)
        rows += [[pair, edit, *row] for edit, both in enumerate(edits) for row in both]
    project.write("edits", types, rows)
    checksum = "sum({{ labelclock.row_checksum(['id', 'happened_at', 'amount']) }})"
    sums = project.select(sums=f"select {checksum} as checksum from {project.schema}.edits group by pair, edit")["sums"]
    assert len({row["checksum"] for row in sums}) == 30 * 5


@pytest.mark.engines("postgres")
def test_two_runs_under_repeatable_read_never_commit_the_same_load(project, monkeypatch):
    project.config = {
        "models": {"labelclock": {"ledgers": {"labelclock__loads": {"+post-hook": "select pg_sleep(3)"}}}}
    }
    declare(project).load()
    declare(project, PREDICTIONS + "new,c,2025-01-01").save()
    monkeypatch.setenv("PGOPTIONS", r"-c default_transaction_isolation=repeatable\ read")
    command = [sys.executable, "-m", "dbt.cli.main", "run", "--select", "labelclock__loads", "--target-path"]
    hide_unselected(project.folder, command)
    with ThreadPoolExecutor() as pool:
        runs = list(
            pool.map(lambda path: subprocess.run([*command, path], cwd=project.folder, capture_output=True), "ab")
        )
    assert all(run.returncode == 0 or b"overtook" in run.stdout for run in runs), [run.stdout.decode() for run in runs]
    load_ids = [row["load_id"] for row in project.rows("loads")]
    assert (len(load_ids), len(project.rows("prediction_events"))) == (len(set(load_ids)), 3)


@pytest.mark.engines("postgres")
def test_a_cloned_target_never_writes_into_production(project):
    project.vars["labelclock_ledgers"] = {"schema": project.marts}
    declare(project).dbt(*LOAD, "--write-json", "--target-path", "production")
    production, evidence = project.intermediate, project.rows("evidence")

    project.target, project.profile["schema"] = "ci", f"{project.schema}_ci"
    project.marts, project.labels["small"]["horizon"] = f"{project.schema}_ci_labelclock", "1 hour"
    project.dbt("clone", "--select", "+labelclock__labels", "--state", str(project.folder / "production"))
    project.load()
    assert statuses(project)["hit"] == "negative"
    assert project.query(f"select * from {production}.evidence") == evidence
    del project.vars["labelclock_ledgers"]
    assert "as after `dbt clone`" in project.refusal(*LOAD)


@pytest.mark.engines("spark")
def test_a_partial_append_to_the_cache_is_discarded(project):
    """A killed append is imitated: its rows are lost, and its checkpoint row and marker table remain."""
    declare(project).load()
    project.engine.keep_rows(f"{project.intermediate}.evidence", "marked_at is not null")
    project.query("create table {intermediate}.evidence__appending_1 (unused int) using parquet")
    project.dbt("run", "--select", "labelclock__evidence", "labelclock__labels")
    assert (statuses(project), project.query("show tables in {intermediate} like '*appending*'")) == (EXPECTED, [])

"""Each guard passes on right labels, and fails on a planted fault."""

import pytest
from harness.selection import LABELS_ALONE
from harness.small import declare

pytestmark = pytest.mark.slow_on("spark")
CREDITS = ["linked", "every", "last"]
PREDICTIONS = """
    id,entity,predicted_at,withheld
    hit,a,2025-01-01,
    quiet,b,2025-01-01,
    late_news,c,2025-01-01,
    open,d,2025-01-02,
    young,e,2025-01-19,
    declined,f,2025-01-01,true
    guest,g,2023-01-01,
"""
OUTCOMES = """
    id,prediction_id,entity,state,occurred_at,observed_at
    o1,hit,a,confirmed,2025-01-02,2025-01-03
    o1,hit,a,retracted,2025-01-02,2025-03-01
    o2,late_news,c,confirmed,2025-01-02,2025-03-01
    o3,open,d,provisional,2025-01-03,2025-01-04
"""
FAULTS = {
    "late_news": (1, "leak: it is a 1"),
    "hit": (0, "false zero: a positive for it was live"),
    "open": (0, "false zero: a positive for it was live"),
    "young": (0, "false zero: the feed was not watched"),
    "declined": (0, "false zero: it is ineligible or withheld"),
    "guest": (0, "false zero: nobody watched"),
}


@pytest.fixture(scope="module")
def built(new_project):
    project = declare(new_project(), PREDICTIONS, OUTCOMES)
    label = project.labels.pop("small")
    project.labels |= {credit: label | {"credit": credit, "recurs": True} for credit in CREDITS}
    project.vars["labelclock_cutoff"] = "2025-01-20"
    project.first_run = project.dbt("build", *LABELS_ALONE)
    project.engine.replace(f"{project.schema}.right_labels", f"select * from {project.marts}.labels")
    return project


def failures(project, guard):
    run = project.attempt("test", "--select", f"labelclock__{guard}")
    assert run.nodes("fail") == {guard}, run.output
    return project.query(project.compiled(f"labelclock__{guard}"))


def plant(project, select):
    project.query("drop view {marts}.labels" + " cascade" * (project.engine.name == "postgres"))
    project.query(f"create view {{marts}}.labels as {select}")


def test_right_labels_pass_and_a_held_day_warns(built):
    assert built.first_run.nodes("warn") == {"open_cases_hold_days"}
    assert "open: still open at maturity" in built.first_run.output


def test_a_leak_and_each_false_zero(built):
    wrong = " ".join(f"when '{id}' then {label}" for id, (label, _) in FAULTS.items())
    others = [name for name in built.rows("labels")[0] if name != "label"]
    plant(
        built,
        f"select {', '.join(others)}, case prediction_id {wrong} else label end as label from {{own}}.right_labels",
    )
    found = {
        (row["label_name"], row["prediction_id"]): row["problem"]
        for row in failures(built, "no_leak_and_no_false_zero")
    }
    assert set(found) == {(credit, id) for credit in CREDITS for id in FAULTS}
    assert all(problem.startswith(FAULTS[id][1]) for (_, id), problem in found.items())


def test_a_row_that_is_doubled_while_another_is_lost(built):
    rows = "select * from {own}.right_labels where prediction_id"
    plant(built, f"{rows} <> 'hit' union all {rows} = 'quiet'")
    found = {(row["prediction_id"], row["problem"][:13]) for row in failures(built, "one_row_for_each_prediction")}
    assert found == {("hit", "it has no row"), ("quiet", "it has more t")}


def test_a_cache_that_lost_a_credit(built):
    built.dbt("run", "--select", "labelclock__labels")
    built.engine.keep_rows(f"{built.intermediate}.evidence", "coalesce(outcome_id, '') <> 'o1'")
    found = {(row["label_name"], row["prediction_id"]) for row in failures(built, "no_leak_and_no_false_zero")}
    assert found >= {("linked", "hit"), ("every", "hit")}


def test_a_ledger_row_that_was_changed(built):
    ledger, copy = f"{built.marts}.prediction_events", f"{built.schema}.original"
    columns = list(built.rows("prediction_events")[0])
    built.engine.replace(copy, f"select * from {ledger}")

    def refill(**changed):
        built.query(f"{'truncate table' if built.engine.name == 'spark' else 'delete from'} {ledger}")
        built.query(f"insert into {ledger} select {', '.join(changed.get(name, name) for name in columns)} from {copy}")

    refill(is_withheld="is_withheld or prediction_id = 'quiet'")
    (row,) = failures(built, "ledgers_are_whole")
    assert (row["ledger_name"], row["problem"][:32]) == ("prediction_events", "load 1 recorded another checksum")
    refill()


@pytest.mark.engines("duckdb", "postgres")
def test_a_load_that_was_changed(built):
    built.query("update {marts}.loads set outcomes_added = outcomes_added + 1 where load_id = 1")
    (row,) = failures(built, "ledgers_are_whole")
    assert (row["ledger_name"], row["problem"][:32]) == ("loads", "load 1 has another time or count")
    built.query("update {marts}.loads set outcomes_added = outcomes_added - 1 where load_id = 1")


def test_a_ledger_that_lost_a_row(built):
    built.engine.keep_rows(f"{built.marts}.outcome_events", "outcome_id <> 'o2'")
    (row,) = failures(built, "ledgers_are_whole")
    assert row["ledger_name"] == "outcome_events"
    assert "load 1 recorded 4 rows, but 3 are stored" in row["problem"]


def test_a_wrong_join(project):
    predictions = "id,predicted_at\n" + "\n".join(f"p{n},2025-01-05" for n in range(300))

    def feed(name, rows, **label):
        declare(
            project,
            predictions,
            "id,prediction_id,type,occurred_at\n" + "\n".join(rows),
            name,
            label={"positive": ["x"]} | label,
        )

    feed("wrong_key", [f"{n},q{n},x,2025-01-06" for n in range(100)])
    feed("new_format", [f"{n},{'p' if n < 200 else 'P-'}{n},x,2025-01-0{6 + n // 200}" for n in range(240)])
    feed("wrong_time", [f"{n},p{n},x,2025-01-0{4 if n < 60 else 6}" for n in range(100)])
    feed("expected", [f"{n},q{n},x,2025-01-06" for n in range(100)], tolerate=["no_match"])
    feed("misspelt", [f"{n},p{n},y,2025-01-06" for n in range(100)])
    feed("few_match", [f"{n},{'q' if n % 10 else 'p'}{n},x,2025-01-0{6 + n // 100}" for n in range(300)])
    project.load()

    assert {(row["label_name"], row["problem"]) for row in failures(project, "outcomes_match_predictions")} == {
        ("wrong_key", "no_match"),
        ("new_format", "match_collapsed"),
        ("wrong_time", "early_outcomes"),
    }
    run = project.dbt("test", "--select", "labelclock__tolerated_mismatches", "labelclock__label_types_occur")
    assert run.nodes("warn") == {"tolerated_mismatches", "label_types_occur"}
    assert "expected: expected: no_match" in run.output
    assert "misspelt: none of the 100 rows" in run.output

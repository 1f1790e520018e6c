"""Worked cases of labels that are not plain, and their guards on planted faults."""

import pytest
from harness.small import declare

pytestmark = pytest.mark.slow_on("postgres", "spark")
PREDICTIONS = """
    id,entity,predicted_at
    kept,a,2025-01-01
    early,b,2025-01-01
    lost,c,2025-01-01
    waiting,d,2025-01-28
    closed,e,2025-01-01
    blocked,f,2025-01-01
    first,g,2025-01-01
    second,g,2025-01-02
    third,g,2025-01-03
"""
EVENTS = """
    id,prediction_id,entity,type,occurred_at,value
    1,kept,a,ship,2025-01-03,
    2,early,b,hit,2025-01-02,
    3,closed,e,close,2025-01-04,
    4,blocked,f,hit,2025-01-02,
    5,blocked,f,close,2025-01-03,
    6,first,g,hit,2025-01-04,70
    7,first,g,ship,2025-01-01,
    8,kept,a,hit,2025-01-25,
"""
SHIP = {"outcomes": "small", "types": ["ship"], "longest_wait": "10 days"}
CLOSE = {"outcomes": "small", "types": ["close"], "strategy": "lost_follow_up", "caused_by_outcome": False}
LABELS = {
    "starts": {"starts": SHIP},
    "stops": {"interruptions": [CLOSE]},
    "caused": {"interruptions": [CLOSE | {"caused_by_outcome": True}]},
    "shipped": {"positive": ["ship"]},
    "funnel": {"given": "shipped"},
    "touch": {"credit": "last", "touch": SHIP},
    "decay": {"credit": "time_decay", "half_life": "1 day"},
}
REASONS = {
    "starts": {
        "kept": "silence usable",
        "early": "confirmed_positive",
        "lost": "never_started",
        "waiting": "awaiting_start",
    },
    "stops": {"closed": "follow_up_ended", "blocked": "confirmed_positive"},
    "caused": {"closed": "follow_up_ended", "blocked": "confirmed_positive usable"},
    "funnel": {
        "early": "earlier_step_negative usable",
        "waiting": "earlier_step_open",
        "first": "confirmed_positive usable",
    },
    "touch": {"first": "confirmed_positive usable", "third": "silence usable", "waiting": "window_open"},
}
# Each becomes a usable row with this label and reason.
FAULTS = {
    ("starts", "lost"): (0, "silence", "no event that starts its clock"),
    ("stops", "closed"): (0, "silence", "an event cut into its window"),
    ("caused", "closed"): (0, "silence", "an event cut into its window"),
    ("funnel", "kept"): (0, "earlier_step_negative", "the step before"),
    ("touch", "third"): (1, "confirmed_positive", "no touch was known"),
}


@pytest.fixture(scope="module")
def built(new_project):
    project = declare(new_project(), PREDICTIONS, EVENTS, label={"positive": ["hit"]})
    label = project.labels.pop("small")
    project.labels |= {name: label | keys for name, keys in LABELS.items()}
    project.vars["labelclock_cutoff"] = "2025-02-01"
    project.dbt("build", "--select", "+labelclock__labels")
    project.engine.replace(f"{project.schema}.right_labels", f"select * from {project.marts}.labels")
    project.found = {
        (r["label_name"], r["prediction_id"]): r for r in project.query("select * from {own}.right_labels")
    }
    return project


def test_reasons(built):
    found = {key: row["reason"] + " usable" * row["is_usable"] for key, row in built.found.items()}
    assert {name: {id: found[name, id] for id in rows} for name, rows in REASONS.items()} == REASONS


def test_shares_halve_with_each_half_life(built):
    rows = [built.found["decay", id] for id in ("first", "second", "third")]
    assert [row["outcome_value"] for row in rows] == pytest.approx([10, 20, 40])
    assert (built.found["decay", "lost"]["credit"], built.found["decay", "waiting"]["credit"]) == (0, None)


@pytest.mark.engines("duckdb", "postgres")
def test_explain_label_shows_the_events(built):
    text = built.dbt("run-operation", "explain_label", "--args", "{label_name: starts, prediction_id: kept}").output
    assert "[2025-01-01 00:00:00, 2025-01-10 00:00:00)" in text
    assert "load 1: after the window" in text
    assert "starts versions in small:\n    1 v1: ship, confirmed, occurred 2025-01-03" in text
    text = built.dbt("run-operation", "explain_label", "--args", "{label_name: funnel, prediction_id: lost}").output
    assert "rule 13" in text


def test_the_guards_fail_on_planted_faults(built):
    faults = FAULTS | {("starts", "first"): (0, "silence", None), ("starts", "kept"): (1, "confirmed_positive", None)}

    def changed(column, value_of):
        cases = " ".join(
            f"when label_name = '{name}' and prediction_id = '{id}' then {value_of(fault)}"
            for (name, id), fault in faults.items()
        )
        return f"case {cases} else {column} end as {column}"

    changes = {
        "label": lambda fault: fault[0],
        "reason": lambda fault: f"'{fault[1]}'",
        "is_usable": lambda _: "true",
        "outcome_in_window": lambda _: "false",
    }
    columns = [changed(name, changes[name]) if name in changes else name for name in built.found["starts", "kept"]]
    built.query("drop view {marts}.labels" + " cascade" * (built.engine.name == "postgres"))
    built.query(f"create view {{marts}}.labels as select {', '.join(columns)} from {{own}}.right_labels")

    guards = ["labelclock__clocks_and_stops_hold", "labelclock__no_leak_and_no_false_zero"]
    assert len(built.attempt("test", "--select", *guards).nodes("fail")) == 2
    clocks, leaks = (
        {(r["label_name"], r["prediction_id"]): r["problem"] for r in built.query(built.compiled(g))} for g in guards
    )
    assert set(clocks) == set(FAULTS)
    assert all(FAULTS[key][2] in problem for key, problem in clocks.items())
    assert leaks["starts", "first"].startswith("false zero: a positive for it was live")
    assert leaks["starts", "kept"].startswith("leak: it is a 1")

"""The package against the naive reference, on random logs taken in over several loads."""

import os
from collections import defaultdict
from datetime import datetime, timedelta
from itertools import pairwise

import pytest
from harness.random_clocks import ClockWorld
from harness.random_logs import MICROSECOND, START, World

COMPARED = [
    *("window_start", "window_end", "matures_at", "status", "label", "provisional_label", "conditional_label"),
    *(
        "is_mature",
        "is_usable",
        "outcome_count",
        "outcome_value",
        "credit",
        "outcome_in_window",
        "reason",
        "rule_number",
    ),
]
PAST = [START + timedelta(days=12), START + timedelta(days=41, hours=12), START + timedelta(days=95)]
# The default seed, and the number of labels.
SIZES = {
    "duckdb": {World: (2, 12), ClockWorld: (5, 8)},
    "postgres": {World: (1, 12), ClockWorld: (2, 8)},
    "spark": {World: (1, 4)},
}


def pytest_generate_tests(metafunc):
    params = []
    for kind, (default, labels) in SIZES[metafunc.config.getoption("engine")].items():
        first, last = map(int, os.environ.get("LABELCLOCK_SEEDS", f"{default}-{default}").split("-"))
        slow = pytest.mark.slow_on("spark", *["postgres"] * (kind is ClockWorld))
        seeds = range(first, last + 1)
        params += [pytest.param((kind, seed, labels), id=f"{kind.__name__}{seed}", marks=slow) for seed in seeds]
    metafunc.parametrize("world", params, indirect=True, scope="module")


@pytest.fixture(scope="module")
def world(request, new_project):
    """Five loads. Between them the cutoff moves both ways, and a label is changed and changed back."""
    kind, seed, labels = request.param
    world = kind(new_project(), seed, labels)
    project, world.seen = world.project, []
    original = project.labels["label_2"]
    steps = [
        (world.grow, PAST[1], original),
        (world.grow, PAST[0], world.some_label(2)),
        (world.grow_in_order, PAST[2], original),
        (world.grow, None, original),
    ]
    for grow, cutoff, label in steps:
        grow()
        if seed % 2 and world.loads in (1, 3):
            world.amend_predictions()
        project.vars["labelclock_cutoff"], project.labels["label_2"] = cutoff, label
        world.load()
        world.seen.append((project.rows("labels"), project.rows("rejected_events"), world.conflicts))
    world.load("build", "--select", "tag:labelclock_labels", "labelclock__graded")
    world.cutoff = project.rows("loads", "load_id = 5")[0]["cutoff"]
    return world


def cells(rows):
    """Shares are floats, so they are rounded."""
    return {
        (id, name): float(f"{round(row[name], 9):.11g}") if isinstance(row[name], float) else row[name]
        for id, row in rows.items()
        for name in COMPARED
    }


def assert_agrees(world, rows, cutoffs, load=None):
    found = defaultdict(dict)
    for row in rows:
        assert row["prediction_id"] not in found[row["label_name"], row["cutoff"]]
        assert row["reason"]
        found[row["label_name"], row["cutoff"]][row["prediction_id"]] = row
    for name in world.project.labels:
        for cutoff in cutoffs:
            expected = cells(world.snapshot(name, cutoff, load).rows())
            declared = world.definitions[load or world.loads][name]
            assert cells(found.pop((name, cutoff))) == expected, f"{name} at {cutoff}: {declared}"
    assert not found


def test_each_run_gave_the_right_labels_and_rejections(world):
    cutoffs = {row["load_id"]: row["cutoff"] for row in world.project.rows("loads")}
    for load, (labels, rejected, conflicts) in enumerate(world.seen, start=1):
        assert_agrees(world, labels, [cutoffs[load]], load)
        assert sorted((row["source_name"], row["event_id"]) for row in rejected) == sorted(conflicts)


def test_monitoring_grades_the_same_rows(world):
    facts = ["label_name", "prediction_id", "status", "reason", "label", "is_usable", "outcome_value"]
    graded, labels = world.project.rows("graded"), world.project.rows("labels")
    assert sorted(str([row[f] for f in facts]) for row in graded) == sorted(
        str([row[f] for f in facts]) for row in labels
    )
    for row in graded:
        if row["reason"] == "confirmed_positive":
            assert row["outcome_at"] <= row["cutoff"], row
            assert row["confirmed_at"] is None or row["confirmed_at"] <= row["cutoff"], row


def test_the_ledgers_hold_what_the_reference_stored(world):
    stored = world.project.rows("outcome_events")
    for name, ledger in world.ledgers.items():
        found = [(r["outcome_id"], r["known_at"], r["state"], r["load_id"]) for r in stored if r["source_name"] == name]
        assert sorted(found) == sorted((v.row.id, v.known_at, v.row.state, v.load) for v in ledger.versions)
    assert any(row["edit_number"] for row in stored)


def test_rows_in_order_are_read_alone_and_a_second_run_adds_nothing(world):
    assert not any(row["is_full_read"] for row in world.project.rows("load_sources", "load_id in (3, 5)"))
    last = world.project.rows("loads", "load_id = 5")[0]
    assert (last["predictions_added"], last["outcomes_added"], last["heartbeats_added"]) == (0, 0, 0)


def test_past_cutoffs_and_past_loads(world):
    loaded_at = world.project.rows("loads", "load_id = 2")[0]["loaded_at"]
    found = world.project.select(
        past=f"{{{{ labelclock.labels_as_of({[str(PAST[1]), str(loaded_at)]}) }}}}",
        second="{{ labelclock.labels_as_of(load=2) }}",
        backtest=f"{{{{ labelclock.training_set_as_of({[str(PAST[1]), str(PAST[2])]}, 'label_1', load=3) }}}}",
    )
    assert_agrees(world, found["past"], [PAST[1], loaded_at])
    assert_agrees(world, found["second"], [PAST[0]], 2)
    assert {row["definition_hash"] for row in found["second"]} == {row["definition_hash"] for row in world.seen[1][0]}
    assert {(row["cutoff"], row["prediction_id"], row["label"]) for row in found["backtest"]} == {
        (cutoff, id, row["label"])
        for cutoff in PAST[1:]
        for id, row in world.snapshot("label_1", cutoff, 3).rows().items()
        if row["is_usable"]
    }


def test_history_holds_at_each_boundary_and_beside_it(world):
    spans = defaultdict(lambda: defaultdict(list))
    for row in sorted(world.project.rows("label_history"), key=lambda row: row["known_from"]):
        spans[row["label_name"]][row["prediction_id"]].append(row)
    predicted_at = {row.id: row.predicted_at for row in world.prediction_ledger.get_rows(world.loads, world.cutoff)}

    for name in world.project.labels:
        assert {id: rows[0]["known_from"] for id, rows in spans[name].items()} == predicted_at
        for rows in spans[name].values():
            assert rows[-1]["known_to"] is None
            assert all(a["known_to"] == b["known_from"] and a["status"] != b["status"] for a, b in pairwise(rows))

        edges = {row["known_from"] for rows in spans[name].values() for row in rows}
        versions = [v for feed in world.snapshot(name, START).news.names for v in world.ledgers[feed].versions]
        news = {max(version.known_at, version.row.occurred_at) for version in versions}
        for moment in {edge + side * MICROSECOND for edge in edges for side in (-1, 0, 1)} | news | {world.cutoff}:
            found = {
                id: (row["status"], row["label"])
                for id, rows in spans[name].items()
                for row in rows
                if row["known_from"] <= moment < (row["known_to"] or datetime.max)
            }
            expected = world.snapshot(name, min(moment, world.cutoff)).rows()
            assert found == {id: (row["status"], row["label"]) for id, row in expected.items()}, (name, moment)


def test_each_revision_is_a_change_and_no_flip_is_missed(world):
    load_times = {row["loaded_at"] for row in world.project.rows("loads")}
    revisions = world.project.rows("label_revisions")
    for row in revisions:
        if row["cause"] == "credit_moved" and row["changed_at"] in load_times:
            continue
        for side, moment in [("old", row["changed_at"] - MICROSECOND), ("new", row["changed_at"])]:
            expected = world.snapshot(row["label_name"], moment).rows()[row["prediction_id"]]
            assert (row[f"{side}_label"], row[f"{side}_provisional_label"]) == (
                expected["label"],
                expected["provisional_label"],
            )

    listed = {(row["label_name"], row["prediction_id"], row["changed_at"]) for row in revisions}
    flips = {
        (row["label_name"], row["prediction_id"], row["known_to"])
        for row in world.project.rows("label_history", "label is not null and known_to is not null")
        if world.project.labels[row["label_name"]]["late_news"] == "revise"
    }
    assert flips or world.project.engine.name == "spark"  # Its four labels may have none.
    assert flips <= listed


def test_unmatched_outcomes(world):
    found = [
        (row["label_name"], row["feed_name"], row["outcome_id"]) for row in world.project.rows("unmatched_outcomes")
    ]
    assert sorted(found) == sorted(
        (name, *outcome) for name in world.project.labels for outcome in world.snapshot(name, world.cutoff).unmatched()
    )


@pytest.mark.engines("duckdb", "postgres")
def test_the_incremental_evidence_equals_a_rebuild(world):
    """This replaces the evidence, so it comes last."""
    project = world.project

    def read_evidence():
        rows = project.rows("evidence", "marked_at is null")
        current_keys = {row["cache_key"] for row in project.rows("evidence", f"load_id = {world.loads}")}
        active = set()
        for row in sorted(rows, key=lambda row: (row["load_id"], not row["is_void"])):
            content = tuple(value for name, value in row.items() if name not in ("load_id", "is_void"))
            if row["cache_key"] in current_keys:
                (active.remove if row["is_void"] else active.add)(content)
        return active

    incremental = read_evidence()
    assert any(row["is_void"] for row in project.rows("evidence"))
    project.dbt("run", "--full-refresh", "--select", "labelclock__evidence")
    assert incremental == read_evidence()

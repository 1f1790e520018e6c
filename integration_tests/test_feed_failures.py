"""Feeds that break and are repaired, side by side in one project: a healthy load, a broken one, and a third."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

import pandas as pd
import pytest
from harness.selection import LABELS_ALONE
from harness.shop import (
    DAY,
    count_mature_orders,
    days_ago,
    deliver_orders,
    deliver_returns,
    find_wrong_labels,
    get_orders,
    get_returns,
    read_open_problems,
    read_usable_labels,
    run_operation,
)

pytestmark = pytest.mark.slow_on("spark")
BEFORE, AFTER, COMPLETE = get_returns(40), get_returns(0, 40), get_returns()
PUBLISHED_COUNT, FULL_COUNT = count_mature_orders(42), count_mature_orders(1)
HEARTBEAT = {"watched_through": {"source": ["raw", "syncs"], "at": "at"}}


def append(*frames):
    return pd.concat([BEFORE, *frames])


def damage(rows, step, **columns):
    rows = rows.reset_index(drop=True)
    return rows.assign(**{name: rows[name].mask(rows.index % step == 0, value) for name, value in columns.items()})


def add_views(rows, viewed=COMPLETE):
    return pd.concat([rows, *(viewed.assign(id=f"view{copy}-" + viewed.id, type="view") for copy in range(2))])


@dataclass
class Failure:
    """`kinds` are the open problems after the second load, and `last_kinds` those after the third."""

    second: pd.DataFrame
    kinds: set[str]
    third: pd.DataFrame | None = None
    last_kinds: set[str] | None = None
    first: pd.DataFrame = field(default_factory=lambda: BEFORE)
    keys: dict = field(default_factory=dict)
    published_count: int = PUBLISHED_COUNT


GAP, REJECTED = {"arrival_gap"}, {"rejected_rows"}
CONFIRMED = BEFORE.assign(state="confirmed")
UNREADABLE = damage(AFTER, 20, occurred_at=None)
BACKLOG = COMPLETE.observed_at.between(days_ago(30), days_ago(25))
FAILURES = {
    "healthy": Failure(COMPLETE, set()),
    "retention": Failure(get_returns(10, 50), set(), get_returns(0, 20), set(), keys={"history": "latest"}),
    "one_recent_row": Failure(append(AFTER.nlargest(1, "observed_at")), GAP),
    "one_origin": Failure(append(AFTER[AFTER.origin == "web"]), GAP),
    "nine_in_ten": Failure(append(AFTER[::11]), GAP),
    "one_type": Failure(add_views(BEFORE), GAP, first=add_views(BEFORE, BEFORE)),
    "filled_later": Failure(append(get_returns(0, 5)), GAP, COMPLETE, set()),
    "gap_ages_out": Failure(append(get_returns(0, 20)), GAP, get_returns(0, 10)),
    "backlog": Failure(COMPLETE.assign(observed_at=COMPLETE.observed_at.mask(BACKLOG, days_ago(24.5))), set()),
    "live_heartbeat": Failure(BEFORE, GAP, keys=HEARTBEAT),
    "shrinks": Failure(COMPLETE.drop(BEFORE.index[100:160]), {"vanished_rows"}, COMPLETE, set(), keys=HEARTBEAT),
    "emptied": Failure(COMPLETE[:0], {"source_empty", "arrival_gap"}, COMPLETE, set(), keys=HEARTBEAT),
    "vanishes": Failure(
        COMPLETE.drop(BEFORE.index[100]), {"vanished_rows"}, get_returns(0, 20), keys={"history": "latest"}
    ),
    "rejected": Failure(append(UNREADABLE), REJECTED, COMPLETE, set()),
    "rejected_ages_out": Failure(append(UNREADABLE), REJECTED, append(UNREADABLE.dropna())),
    "no_id": Failure(append(damage(AFTER, 50, id="None")), REJECTED, COMPLETE, set()),
    "future": Failure(append(damage(AFTER, 50, observed_at=days_ago(-30))), REJECTED, COMPLETE, set()),
    "no_key": Failure(append(damage(AFTER, 3, prediction_id=None)), {"match_collapsed"}, COMPLETE, set()),
    "new_key_format": Failure(append(AFTER.assign(prediction_id="o-" + AFTER.prediction_id)), {"match_collapsed"}),
    "repaired_key_format": Failure(
        AFTER.assign(prediction_id="o-" + AFTER.prediction_id),
        {"match_collapsed"},
        AFTER,
        set(),
        keys={"deleted": "keep"},
    ),
    "constant_key": Failure(append(AFTER.assign(prediction_id="0")), GAP, COMPLETE, set()),
    "all_retracted": Failure(
        pd.concat([CONFIRMED, AFTER.assign(state="retracted")]), {"match_collapsed"}, first=CONFIRMED
    ),
    "epoch_times": Failure(
        append(AFTER.assign(occurred_at=datetime(1970, 1, 1))), {"match_collapsed"}, COMPLETE, set()
    ),
    "late_start": Failure(get_returns(0, 70), {"late_start"}, first=get_returns(40, 70), published_count=0),
}
ON_SPARK = ["one_origin", "rejected", "vanishes"]


def pytest_generate_tests(metafunc):
    if "name" in metafunc.fixturenames:
        metafunc.parametrize("name", ON_SPARK if metafunc.config.getoption("engine") == "spark" else FAILURES)


@pytest.fixture(scope="module")
def shop(new_project):
    """`states` has the run, the usable labels and the open problems after each load."""
    project = new_project()
    project.states = []
    failures = {name: FAILURES[name] for name in (ON_SPARK if project.engine.name == "spark" else FAILURES)}
    for step, until_days_ago in [("first", 40), ("second", 0), ("third", 0)]:
        deliver_orders(project, get_orders(until_days_ago))
        project.table("syncs", f"at\n{days_ago(40)}\n{days_ago(until_days_ago)}")
        for name, failure in failures.items():
            if (rows := getattr(failure, step)) is not None:
                deliver_returns(project, name, rows, **failure.keys)
        run = project.dbt("run", "--select", "+labelclock__training_set")
        project.states.append((run, read_usable_labels(project), read_open_problems(project)))
    return project


def get_kinds(problems, name):
    return {kind for source_name, kind in problems if source_name == name}


def test_no_load_publishes_a_wrong_label(shop, name):
    for _, labels, _ in shop.states:
        assert find_wrong_labels(labels[name]) == set()
        assert len(labels[name]) >= FAILURES[name].published_count


def test_a_problem_is_open_until_it_is_repaired(shop, name):
    failure, (_, (_, _, second), (_, labels, third)) = FAILURES[name], shop.states
    last_kinds = failure.kinds if failure.last_kinds is None else failure.last_kinds
    assert (get_kinds(second, name), get_kinds(third, name)) == (failure.kinds, last_kinds)
    assert (len(labels[name]) >= FULL_COUNT) == (not last_kinds)
    assert all(third[name, kind]["problem_id"] == second[name, kind]["problem_id"] for kind in last_kinds)


def test_dbt_run_prints_the_feed_range_counts_and_remedy(shop):
    run, _, problems = shop.states[1]
    problem = problems["one_origin", "arrival_gap"]
    lost_count = (AFTER.origin == "store").sum()
    assert problem["range_start"] <= days_ago(40) < days_ago(1) <= problem["range_end"]
    assert problem["expected_count"] - problem["actual_count"] == pytest.approx(lost_count, rel=0.15)
    (line,) = [line for line in run.output.splitlines() if "`one_origin`" in line]
    assert f"Range: {problem['range_start']} to" in line
    assert f"Expected {problem['expected_count']}, actual {problem['actual_count']}" in line
    assert f"accept_problem --args '{{problem_id: {problem['problem_id']}, outcomes: lost}}'" in line


@pytest.mark.engines("duckdb", "postgres")
def test_rows_in_a_gap_have_their_own_reason_and_past_loads_stay(shop):
    rows = shop.rows("labels", f"label_name = 'one_origin' and matures_at between '{days_ago(35)}' and '{days_ago(1)}'")
    assert {(row["label"], row["reason"], row["is_usable"]) for row in rows} == {
        (1, "suspected_gap", False),
        (None, "suspected_gap", False),
    }
    past = shop.select(
        second_load="{{ labelclock.training_set_as_of(label_name='filled_later', load=2) }}",
        past_cutoff=f"{{{{ labelclock.labels_as_of('{days_ago(20)}', 'one_origin') }}}}",
    )
    assert {row["prediction_id"]: row["label"] for row in past["second_load"]} == shop.states[1][1]["filled_later"]
    usable = {row["prediction_id"]: row["label"] for row in past["past_cutoff"] if row["is_usable"]}
    assert usable == shop.states[2][1]["one_origin"]


@pytest.mark.engines("duckdb", "postgres")
@pytest.mark.slow_on("postgres")
def test_dbt_build_fails_until_each_problem_is_accepted_or_declared(project):
    deliver_orders(project, get_orders())
    gap = pd.concat([get_returns(50), get_returns(0, 40)])
    for name in ["lost", "quiet", "closed"]:
        deliver_returns(project, name, gap)
    deliver_returns(project, "unreadable", damage(COMPLETE, 5000, occurred_at=None))
    project.file("models/own.sql", "select * from {{ ref('labelclock__training_set') }}")
    run = project.attempt("build", *LABELS_ALONE)
    assert run.nodes("fail", "error") == {"no_rejected_rows"}

    problems = read_open_problems(project)
    arguments = f"{{problem_id: {problems['lost', 'arrival_gap']['problem_id']}}}"
    assert "needs `outcomes`" in project.refusal("run-operation", "accept_problem", "--args", arguments)
    for key, outcomes in [(("unreadable", "rejected_rows"), "lost"), (("lost", "arrival_gap"), "lost")]:
        run_operation(project, "accept_problem", problem_id=problems[key]["problem_id"], outcomes=outcomes, note="gone")
    project.feeds["closed"]["closures"] = [{"from": days_ago(50), "until": days_ago(40)}]
    run = project.attempt("build", *LABELS_ALONE)
    assert (run.nodes("fail", "error"), set(read_open_problems(project))) == (
        {"no_open_problems"},
        {("quiet", "arrival_gap")},
    )
    assert "own" in run.nodes("skipped")

    quiet_id = problems["quiet", "arrival_gap"]["problem_id"]
    run_operation(project, "accept_problem", problem_id=quiet_id, outcomes="complete")
    project.dbt("build", *LABELS_ALONE)
    labels = read_usable_labels(project)
    assert find_wrong_labels(labels["lost"]) | find_wrong_labels(labels["unreadable"]) == set()
    assert FULL_COUNT - 25 * 20 <= len(labels["lost"]) < FULL_COUNT <= len(labels["quiet"]) == len(labels["closed"])
    assert {row["reason"] for row in project.rows("labels", "label_name = 'lost' and is_mature and not is_usable")} == {
        "feed_outage"
    }
    statuses = {row["source_name"]: row["status"] for row in project.rows("problems")}
    assert statuses == {"lost": "accepted", "quiet": "accepted", "closed": "closed", "unreadable": "accepted"}
    history = project.rows("label_history", "label_name = 'lost' and known_to is null")
    assert {row["prediction_id"]: row["status"] for row in history} == {
        row["prediction_id"]: row["status"] for row in project.rows("labels", "label_name = 'lost'")
    }


@pytest.mark.engines("duckdb", "postgres")
def test_readers_keep_the_last_good_rows_when_a_guard_fails(project):
    deliver_orders(project, get_orders(40))
    deliver_returns(project, "returns", BEFORE)
    deliver_returns(project, "lagging", get_returns(42))
    project.feeds["lagging"] |= {"watched_through": project.table("syncs", f"at\n{days_ago(40.5)}")}
    project.dbt("build", "--select", "+labelclock__training_set")
    published = read_usable_labels(project)

    deliver_orders(project, get_orders())
    deliver_returns(project, "returns", COMPLETE)
    project.table("syncs", f"at\n{days_ago(0)}")
    project.file("tests/fails.sql", "select * from {{ ref('labelclock__labels') }}")
    assert "training_set" in project.attempt("build", "--select", "+labelclock__training_set").nodes("skipped")
    kept = read_usable_labels(project)
    assert kept["returns"] == published["returns"]
    assert len(read_usable_labels(project, "labels")["returns"]) >= FULL_COUNT
    # The second load has found that this feed stalled before the first.
    assert count_mature_orders(44) <= len(kept["lagging"]) <= count_mature_orders(42) < len(published["lagging"])


@pytest.mark.engines("duckdb", "postgres")
def test_a_future_time_never_becomes_proof(project):
    deliver_orders(project, get_orders())
    tomorrow = days_ago(-1) - timedelta(seconds=1)
    deliver_returns(project, "dates", BEFORE[:5].assign(observed_at=tomorrow))
    project.feeds["dates"]["observed_at"] = "cast(observed_at as date)"
    for name, observed_at in [("soon", datetime.now(UTC).replace(tzinfo=None) + DAY / 2), ("later", days_ago(-3))]:
        deliver_returns(project, name, pd.concat([BEFORE[:5], BEFORE[:1].assign(id="x", observed_at=observed_at)]))
    project.load()

    # The clock cannot be moved forward, so all times move ten days back.
    stored_times = {
        "loads": ["loaded_at", "cutoff"],
        "load_sources": ["loaded_at", "read_at", "date_watermark"],
        "outcome_events": ["occurred_at", "observed_at", "known_at", "rank_time"],
        "rejections": ["event_time", "observed_at"],
    }
    tables = {f"{{marts}}.{table}": columns for table, columns in stored_times.items()}
    for table, columns in (
        tables | {f"{{own}}.{name}": ["occurred_at", "observed_at"] for name in project.feeds}
    ).items():
        project.query(f"update {table} set " + ", ".join(f"{name} = {name} - interval '10 days'" for name in columns))
    project.dbt("run", "--full-refresh", "--select", "+labelclock__labels")

    watermarks = project.query("select distinct label_name, watched_through from {marts}.labels")
    assert {row["label_name"]: row["watched_through"] + 10 * DAY for row in watermarks} == {
        "soon": BEFORE[:5].observed_at.max(),
        "later": BEFORE[:5].observed_at.max(),
        "dates": days_ago(0),
    }
    assert [(row["source_name"], row["reason"]) for row in project.rows("rejected_events")] == [("later", "bad_time")]


@pytest.mark.engines("duckdb", "postgres")
@pytest.mark.slow_on("postgres")
def test_an_acceptance_or_a_tolerance_covers_no_later_failure(project):
    def deliver(until_days_ago):
        returns = get_returns(until_days_ago)
        deliver_orders(project, get_orders(until_days_ago))
        deliver_returns(project, "wrong_key", returns.assign(prediction_id="x" + returns.prediction_id))
        deliver_returns(project, "rejected", returns.assign(type=returns.type.mask(returns.index % 600 == 99)))
        unmatched = get_returns(40, 43).assign(prediction_id=None)
        deliver_returns(
            project, "tolerant", pd.concat([get_returns(43), unmatched, returns.nlargest(1, "observed_at")])
        )
        project.labels["tolerant"]["tolerate"] = ["match_collapsed"]
        project.dbt("run", "--select", "+labelclock__training_set")
        return read_open_problems(project)

    accepted_ids = [row["problem_id"] for (name, _), row in deliver(40).items() if name != "tolerant"]
    for problem_id in accepted_ids:
        run_operation(project, "accept_problem", problem_id=problem_id, outcomes="lost")
    assert ("rejected", "rejected_rows") in deliver(0)
    run_operation(project, "accept_problem", problem_id=min(accepted_ids), outcomes="lost")
    assert set(deliver(0)) == {
        ("rejected", "rejected_rows"),
        ("tolerant", "match_collapsed"),
        ("tolerant", "arrival_gap"),
    }
    labels = read_usable_labels(project)
    assert find_wrong_labels(labels["wrong_key"]) | find_wrong_labels(labels["rejected"]) == set()


@pytest.mark.engines("duckdb", "postgres")
def test_new_predictions_whose_entity_changes_format_hold_the_labels(project):
    """100 customers are scored every day, and each even one returns something every five days."""
    scores = pd.DataFrame([(f"{day}-{n}", f"c{n}", days_ago(day)) for day in range(1, 91) for n in range(100)])
    scores.columns = ["id", "entity", "predicted_at"]
    returns = scores[[int(id.split("-")[0]) % 5 == n // 2 % 5 and n % 2 == 0 for n, id in enumerate(scores.id)]]
    returns = returns.rename(columns={"predicted_at": "occurred_at"}).assign(type="return")
    deliver_returns(project, "returns", returns.assign(observed_at=returns.occurred_at))
    project.labels["returns"] |= {"credit": "every", "recurs": True, "grace": "0 days"}
    is_reformatted = scores.predicted_at > days_ago(30)
    deliver_orders(project, scores.assign(entity=scores.entity.mask(is_reformatted, "crm:" + scores.entity)))
    project.dbt("run", "--select", "+labelclock__training_set")

    assert read_open_problems(project)["returns", "arrival_gap"]["segment"] == "inside a window"
    labels = read_usable_labels(project)["returns"]
    assert labels == {id: int(int(id.split("-")[1]) % 2 == 0) for id in labels}
    assert len(labels) >= 100 * 50


@pytest.mark.engines("duckdb")
def test_accepting_vanished_rows_as_lost_withholds_the_time_that_no_load_saw(project):
    deliver_orders(project, get_orders())
    deliver_returns(project, "returns", BEFORE, history="latest")
    project.load()
    deliver_returns(project, "returns", COMPLETE[COMPLETE.index % 4 != 3], history="latest")
    project.load()
    problem_id = read_open_problems(project)["returns", "vanished_rows"]["problem_id"]
    run_operation(project, "accept_problem", problem_id=problem_id, outcomes="lost")
    project.load()
    labels = read_usable_labels(project, "labels")["returns"]
    assert (read_open_problems(project), find_wrong_labels(labels)) == ({}, set())
    assert len(labels) >= PUBLISHED_COUNT


@pytest.mark.engines("duckdb")
def test_an_open_problem_exempts_no_edit_but_a_repair(project):
    deliver_orders(project, get_orders())
    returns = get_returns(0, 70)
    deliver_returns(project, "returns", returns)
    project.load()
    assert set(read_open_problems(project)) == {("returns", "late_start")}

    for prediction_id in [None, "o-" + returns.prediction_id, returns.prediction_id.to_numpy()[::-1]]:
        deliver_returns(project, "returns", returns.assign(prediction_id=prediction_id))
        assert "the load stopped" in project.refusal("run", "--select", "labelclock__loads")
    assert len(project.rows("outcome_events")) == len(returns)


@pytest.mark.engines("duckdb")
def test_under_an_open_problem_a_constant_key_may_spread_but_not_move_to_another(project):
    deliver_orders(project, get_orders())
    returns = get_returns(0, 70)
    for prediction_id in ["0", "2", returns.prediction_id]:
        deliver_returns(project, "returns", returns.assign(prediction_id=prediction_id))
        run = project.attempt("run", "--select", "labelclock__loads")
        assert ("the load stopped" in run.output) == (str(prediction_id) == "2"), run.output
        assert str(prediction_id) != "0" or read_open_problems(project)

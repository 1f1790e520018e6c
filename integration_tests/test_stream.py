"""The stream over several loads of a random log, against a naive replay of that log."""

import random
from collections import Counter
from datetime import datetime, timedelta

import pandas as pd
import pytest
from harness.cohorts import build
from harness.small import declare

START, DAY = datetime(2025, 1, 1), timedelta(days=1)
CUTOFFS = [START + days * DAY for days in (8, 15, 40)]
WAIT, HORIZON = 2 * DAY, 7 * DAY
ORDER = ["load_id", "available_at", "stream_target"]
CONTENT = ["prediction_id", "available_at", "stream_target", "sign", "is_superseded"]
pytestmark = pytest.mark.slow_on("postgres", "spark")


def random_log(seed, latest_arrival):
    """Whole days, so that much ties. A row arrives in the sources up to `latest_arrival` days after its own time."""
    draw, predictions, versions = random.Random(seed), [], []
    for number in range(80):
        at, entity = START + draw.randrange(20) * DAY, f"e{draw.randrange(25)}"
        row = {"id": f"p{number:02}", "entity": entity, "predicted_at": at, "eligible": draw.random() < 0.9}
        predictions.append(row | {"arrives": at + draw.randint(0, latest_arrival) * DAY})
        known = occurred = at + draw.randrange(9) * DAY
        for _ in range(draw.choice([0, 1, 1, 2, 3])):
            known += draw.randint(1, 5) * DAY
            state = draw.choice(["confirmed", "confirmed", "provisional", "retracted"])
            version = {"id": f"o{number}", "prediction_id": row["id"], "entity": entity, "state": state}
            times = {"occurred_at": occurred, "observed_at": known}
            versions.append(version | times | {"arrives": known + draw.randint(0, latest_arrival) * DAY})
    return pd.DataFrame(predictions), pd.DataFrame(versions)


def standing(predictions, versions, credit, moment):
    """The (prediction, target) pairs that a learner should hold at a moment."""
    current = versions[versions.observed_at <= moment].drop_duplicates("id", keep="last")
    rows, ones, ruled_out = list(predictions.itertuples()), set(), set()
    for outcome in current[current.state != "retracted"].itertuples():
        peers = [row for row in rows if row.entity == outcome.entity]
        peers = [row for row in peers if credit != "linked" or row.id == outcome.prediction_id]
        holders = sorted(
            (r.predicted_at, r.id) for r in peers if 0 * DAY <= outcome.occurred_at - r.predicted_at < HORIZON
        )
        if outcome.state == "confirmed":
            ones |= {id for _, id in (holders[-1:] if credit == "last" else holders)}
        if credit == "every":
            ruled_out |= {row.id for row in peers if outcome.occurred_at < row.predicted_at}
    due = {row.id for row in rows if row.eligible and row.predicted_at + WAIT <= moment} - ruled_out
    return {(id, 0) for id in due} | {(id, 1) for id in due & ones}


def replay(predictions, versions, credit):
    before = set()
    for moment in pd.date_range(START, CUTOFFS[-1]):
        now = standing(predictions, versions, credit, moment)
        for id, target in now ^ before:
            yield id, moment, target, 1 if (id, target) in now else -1, target == 0 and (id, 1) in now
        before = now


LOGS = {"on_time": random_log(1, 0), "late": random_log(2, 12)}
LABELS = {
    "on_time": ("on_time", "linked"),
    "on_time_every": ("on_time", "every"),
    "own_windows": ("on_time", "every"),
    "late": ("late", "last"),
}


def arrived(log, cutoff):
    return [rows[rows.arrives <= cutoff].drop(columns="arrives") for rows in LOGS[log]]


@pytest.fixture(scope="module")
def streamed(new_project):
    project = new_project()
    project.readings = []
    for cutoff in CUTOFFS:
        for log in LOGS:
            declare(project, *arrived(log, cutoff), log, label={"stream": {"wait": "2 days"}})
        for name, (log, credit) in LABELS.items():
            project.labels[name] = project.labels[log] | {"credit": credit, "recurs": credit != "every"}
        project.feeds["gappy"] = project.feeds["on_time"] | {"outages": [{"from": "2020-01-01", "until": "2020-01-02"}]}
        project.labels["own_windows"] |= {"outcomes": "gappy", "positive": ["gappy"]}
        project.vars["labelclock_cutoff"] = cutoff
        build(project, "delayed_feedback_stream")
        project.readings.append(project.frame("delayed_feedback_stream"))
    return project


def content(rows):
    return Counter(rows[CONTENT].itertuples(index=False, name=None))


@pytest.mark.parametrize("name", ["on_time", "on_time_every", "own_windows"])
def test_it_is_what_a_daily_replay_gives(streamed, name):
    log, credit = LABELS[name]
    found = streamed.readings[-1].query("label_name == @name")
    assert content(found) == Counter(replay(*arrived(log, CUTOFFS[-1]), credit))
    assert set(found.kind) >= {"assumed_negative", "positive", "retraction"}
    assert "label" not in found


def test_reading_load_by_load_gives_the_rows_of_reading_once(streamed):
    by_load = pd.concat(rows[rows.load_id == number] for number, rows in enumerate(streamed.readings, 1))
    assert sorted(map(str, by_load.to_numpy().tolist())) == sorted(map(str, streamed.readings[-1].to_numpy().tolist()))


def test_late_rows_are_made_up_for_and_no_target_stands_twice(streamed):
    for cutoff, reading in zip(CUTOFFS, streamed.readings, strict=True):
        rows = reading.query("label_name == 'late'").sort_values(ORDER)
        signs = rows.groupby(["prediction_id", "stream_target"]).sign
        assert set(signs.cumsum()) <= {0, 1}
        assert {pair for pair, total in signs.sum().items() if total} == standing(
            *arrived("late", cutoff), "last", cutoff
        )
        assert rows.available_at.max() <= cutoff


def test_a_positive_carries_its_delay_and_a_zero_its_age(streamed):
    rows = streamed.readings[-1].query("label_name == 'on_time'")
    ones, versions = rows[rows.kind == "positive"], LOGS["on_time"][1]
    known = zip(ones.prediction_id, ones.predicted_at + ones.delay_days * DAY, strict=True)
    assert set(known) <= set(zip(versions.prediction_id, versions.observed_at, strict=True))
    assert set(rows[rows.kind == "assumed_negative"].age_days) == {2}


@pytest.mark.engines("duckdb")
def test_a_stalled_feed_holds_its_zeros_back(project):
    predictions = "id,predicted_at\nearly,2025-01-01\nlate,2025-01-10"
    outcomes = "id,prediction_id,occurred_at\n1,early,2025-01-02"
    for news, delivered in [("", {"early"}), ("\n2,other,2025-01-11", {"early", "late"})]:
        declare(project, predictions, outcomes + news, feed={"watched_through": "latest_event"}, label={"stream": True})
        rows = build(project, "delayed_feedback_stream").rows("delayed_feedback_stream", "stream_target = 0")
        assert sorted(row["prediction_id"] for row in rows) == sorted(delivered)


def test_a_full_refresh_starts_a_new_stream_with_the_same_rows(streamed):
    streamed.dbt("run", "--full-refresh", "--select", "labelclock__stream_log", "labelclock__delayed_feedback_stream")
    once, before = (
        rows.query("label_name != 'late'")
        for rows in (streamed.frame("delayed_feedback_stream"), streamed.readings[-1])
    )
    assert content(once) == content(before)
    assert set(once.stream_id).isdisjoint(before.stream_id)

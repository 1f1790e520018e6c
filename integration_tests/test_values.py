"""How times, keys, numbers and text are read. One load takes in all the tables."""

from datetime import datetime
from decimal import Decimal

import pytest
from harness.small import FEED, LABEL

DAY = "2025-01-01"
# Local times are in New York, where 2025-11-02 01:30 happens twice and 2025-03-09 02:30 never.
TEXT_TIMES = {
    "2026-01-31": "2026-01-31 05:00",
    " 2026-01-31 10:00 ": "2026-01-31 15:00",
    "2026-01-31T10:00:00.25+09:00": "2026-01-31 01:00:00.25",
    "2026-01-31 10:00-0330": "2026-01-31 13:30",
    "2026-01-31T10:00:01.5Z": "2026-01-31 10:00:01.5",
    "2026-01-31 10:00:02+00:00": "2026-01-31 10:00:02",
    "2026-01-31T10:00Z": "2026-01-31 10:00",
    "2026-01-31 10:00:00 UTC": "2026-01-31 10:00",
    "2026-01-31 10:00:00 +01": "2026-01-31 09:00",
    "2026-01-31 10:00:00.123456789Z": "2026-01-31 10:00:00.123456",
    "2026-01-31 10:00:00.9999999": "2026-01-31 15:00:00.999999",
    "2024-02-29 00:00:01": "2024-02-29 05:00:01",
    "2025-11-02 01:30": "2025-11-02 06:30",
    "2025-11-01 23:30": "2025-11-02 03:30",
    "2025-03-09 02:30": "2025-03-09 07:30",
    "1969-12-31 18:59:59.5": "1969-12-31 23:59:59.5",
}
BAD_TIMES = [
    "01/02/2026",
    "01-02-26",
    "2025-02-29",
    "2026-04-31",
    "2026-01-31 24:00",
    "epoch",
    "infinity",
    "9999-12-31",
    "",
    None,
]
TYPED_TIMES = {
    "timestamp": ("2025-11-02 01:30:00", "2025-11-02 06:30"),
    "timestamptz": ("2025-11-02 09:30:00.000001+00:00", "2025-11-02 09:30:00.000001"),
    "date": ("2025-07-01", "2025-07-01 04:00"),
}
KEYS = {
    "bigint": {"42": "42", "9007199254740993": "9007199254740993"},
    "double": {"42.0": "42", "0.5": "0.5", "1e15": "1000000000000000", "1e17": None},
    "decimal(12, 2)": {"100.00": "100", "1.50": "1.5"},
    "varchar": {" 42\t": "42", "0042": "0042", "42.0": "42.0", " ": None},
}
NUMBERS = {
    "1.5": "1.5",
    " -2e3 ": "-2000",
    ".25": "0.25",
    "": None,
    "1,5": "bad",
    "nan": "bad",
    "1e99": "bad",
    "$5": "bad",
}
FLAGS = {"Yes": True, "n": False, "1": True, " FALSE": False, None: None}
ODD_TEXT = 'O\'Brien "x" \\n {a} ${b} %s -- ; Größe 이름'


@pytest.fixture(scope="module")
def loaded(new_project):
    project = new_project()

    def add_set(name, types, rows, **keys):
        project.write(name, types, rows)
        project.sets[name] = {"source": ["raw", name], "id": "id", "predicted_at": f"date '{DAY}'"} | keys

    def add_feed(name, types, rows, **keys):
        project.write(name, types, rows)
        times = {"occurred_at": f"date '{DAY}'", "observed_at": f"date '{DAY}'"}
        project.feeds[name] = FEED | {"source": ["raw", name], "id": "id", "entity": "id"} | times | keys

    local = {"predicted_at": "t", "timezone": "America/New_York"}
    add_set("text_times", {"id": "int", "t": "varchar"}, list(enumerate([*TEXT_TIMES, *BAD_TIMES])), **local)
    for kind, (given, _) in TYPED_TIMES.items():
        add_set(f"as_{kind}", {"id": "int", "t": kind}, [[1, given]], **local)
    for number, (kind, keys) in enumerate(KEYS.items()):
        add_set(f"keys_{number}", {"id": kind}, [[key] for key in keys])
    add_set("flags", {"id": "int", "f": "varchar"}, list(enumerate([*FLAGS, "maybe"])), decision="f", eligible="f")
    add_feed("numbers", {"id": "int", "v": "varchar"}, list(enumerate(NUMBERS)), value="v")
    words = [[1, " Größe ", " CONFIRMED"], [2, None, "confirmed"], [3, "a", None], [4, "a", "open"]]
    add_feed("words", {"id": "int", "k": "varchar", "s": "varchar"}, words, type="k", state="s", timezone="Asia/Seoul")

    columns = {"id": "varchar", "Order": "varchar", "select": "varchar"}
    add_set(
        "odd",
        columns,
        [[ODD_TEXT, "a|", "b"], ["other", "a", "|b"]],
        entity=["order", "select"],
        slices={"Größe": "id"},
    )
    add_feed("odd_feed", columns, [[ODD_TEXT, "a|", "b"]], entity=["Order", "select"], type="id")
    project.sets[ODD_TEXT] = project.sets.pop("odd")
    names = {"predictions": ODD_TEXT, "outcomes": "odd_feed", "positive": [ODD_TEXT.upper().replace("SS", "ß")]}
    project.labels[ODD_TEXT] = LABEL | names | {"credit": "last"}
    project.load()
    return project


def stored(project, ledger, source, column):
    key = "prediction_id" if ledger == "prediction_events" else "outcome_id"
    return {row[key]: row[column] for row in project.rows(ledger, f"source_name = '{source}'")}


def rejected(project, source):
    return {row["event_id"]: row["reason"] for row in project.rows("rejected_events", f"source_name = '{source}'")}


def test_text_times(loaded):
    expected = {str(n): datetime.fromisoformat(utc) for n, utc in enumerate(TEXT_TIMES.values())}
    assert stored(loaded, "prediction_events", "text_times", "predicted_at") == expected
    assert rejected(loaded, "text_times") == {str(len(TEXT_TIMES) + n): "bad_time" for n in range(len(BAD_TIMES))}
    assert any("predicted_at=01/02/2026" in row["raw_values"] for row in loaded.rows("rejected_events"))


@pytest.mark.parametrize("kind", TYPED_TIMES)
def test_typed_times(loaded, kind):
    assert stored(loaded, "prediction_events", f"as_{kind}", "predicted_at") == {
        "1": datetime.fromisoformat(TYPED_TIMES[kind][1])
    }


def test_a_bare_date_occurs_at_the_end_of_its_local_day(loaded):
    (row,) = loaded.rows("outcome_events", "source_name = 'words'")
    assert (row["occurred_at"], row["observed_at"]) == (
        datetime(2025, 1, 1, 14, 59, 59, 999999),
        datetime(2025, 1, 1, 15),
    )


def test_keys(loaded):
    for number, keys in enumerate(KEYS.values()):
        assert set(stored(loaded, "prediction_events", f"keys_{number}", "load_id")) == set(keys.values()) - {None}
    assert (rejected(loaded, "keys_1"), rejected(loaded, "keys_3")) == ({None: "bad_value"}, {None: "no_id"})


def test_numbers(loaded):
    expected = {str(n): value and Decimal(value) for n, value in enumerate(NUMBERS.values()) if value != "bad"}
    assert stored(loaded, "outcome_events", "numbers", "value") == expected
    assert rejected(loaded, "numbers") == {
        str(n): "bad_value" for n, value in enumerate(NUMBERS.values()) if value == "bad"
    }


def test_flags(loaded):
    expected = {str(n): flag for n, flag in enumerate(FLAGS.values())}
    assert stored(loaded, "prediction_events", "flags", "decision") == expected
    assert stored(loaded, "prediction_events", "flags", "is_eligible") == {
        n: bool(flag) for n, flag in expected.items()
    }
    assert rejected(loaded, "flags") == {"5": "bad_value"}


def test_types_and_states(loaded):
    assert stored(loaded, "outcome_events", "words", "type") == {"1": "größe"}
    assert rejected(loaded, "words") == dict.fromkeys("234", "bad_value")


def test_text_stays_text(loaded):
    found = {
        (r["label_name"], r["prediction_set"], r["prediction_id"], r["slice_größe"], r["label"])
        for r in loaded.rows("labels")
    }
    assert found == {(ODD_TEXT, ODD_TEXT, ODD_TEXT, ODD_TEXT, 1), (ODD_TEXT, ODD_TEXT, "other", "other", 0)}

"""dbt 1 and dbt v2 give the same hashes and rows, so a project can move between them on the same ledgers."""

import json
import re
from datetime import datetime
from itertools import product
from urllib.parse import unquote

import pytest
import pytz
import yaml
from harness.small import declare, statuses

pytestmark = [pytest.mark.engines("duckdb"), pytest.mark.dbt_v2]
PREDICTIONS = """id,entity,größe²,predicted_at
    hit,Zoë,groß,2025-04-01
    quiet,b,klein,2025-04-01
    erased,😀|é,klein,2025-04-01
"""
OUTCOMES = """id,prediction_id,entity,type,occurred_at,observed_at
    o1,hit,Zoë,Échec,2025-04-02,2025-04-03
    o2,erased,😀|é,返品😀,2025-04-02,2025-04-03
"""
NAME = "Rückgabe"
SELECTION = ("--select", "+labelclock__labels", "+labelclock__stream_log", "--vars", "{labelclock_cutoff: 2025-06-01}")
HASH_QUERIES = [
    "select label_name, definition_hash, definition from {marts}.label_definitions",
    "select distinct calendar_key, content_hash from {marts}.calendar_days",
    "select distinct cache_key from {intermediate}.evidence",
    "select distinct cache_key from {marts}.stream_log",
    "select distinct source_kind, reading from {marts}.load_sources",
]


def declare_non_ascii(project, predictions="", outcomes=""):
    label = {"positive": ["Échec", "ärger", "Zoll", "返品😀"], "stream": {"wait": "1 hour"}}
    prediction_set = {"slices": ["größe²", {"देश": "id"}], "eligible": True, "propensity": 0.00001}
    # Daylight saving skips this local time.
    feed = {"timezone": "Europe/Berlin", "watched_since": "2024-03-31 02:30", "where": "type <> 'É' -- comment"}
    tables = PREDICTIONS + predictions, OUTCOMES + outcomes
    declare(project, *tables, prediction_set=prediction_set, feed=feed, label=label)
    del project.sets["small"]["größe²"]
    label = project.labels.pop("small")
    project.labels[NAME] = label
    project.labels["Übergabe"] = label | {"calendar": "büro", "horizon": "3 business days"}
    project.labels["shared"] = label | {"credit": "position", "end_share": 0.00001, "stream": False}
    holidays = project.table("feiertäge", "tag\n2025-01-01\n2025-12-25", tag="date")
    project.vars["labelclock_calendars"] = {
        "büro": {"timezone": "Europe/Berlin", "holidays": {"source": holidays["source"], "at": "tag"}}
    }


def read_state(project):
    queries = [*HASH_QUERIES, "select * exclude (load_id) from {marts}.labels"]
    return [sorted(map(str, project.query(query))) for query in queries]


def run_erase(project, **arguments):
    request = {"entities": ["😀|é"], "part": 1, "predictions": "small"} | arguments
    return project.dbt("run-operation", "erase", "--args", yaml.safe_dump(request, allow_unicode=True)).output


@pytest.mark.requires_dbt("v2")
def test_a_project_moves_between_versions_on_the_same_ledgers(project):
    declare_non_ascii(project)
    project.dbt_version = "v1"
    project.dbt("run", *SELECTION)
    expected = read_state(project)
    code = re.search(r"erase-\w+", run_erase(project))[0]

    project.dbt_version = "v2"
    project.dbt("build", *SELECTION)
    assert read_state(project) == expected
    last_load = project.rows("loads", "load_id = 2")[0]
    assert (last_load["predictions_added"], last_load["outcomes_added"]) == (0, 0)
    assert "is finished" in run_erase(project, confirm=code)

    project.dbt_version = "v1"
    declare_non_ascii(project, "again,😀|é,klein,2025-04-05", "o3,quiet,b,ÄRGER,2025-04-04,2025-04-05")
    project.dbt("build", *SELECTION)
    assert statuses(project, NAME) == {"hit": "positive", "quiet": "positive"}
    assert read_state(project)[:-1] == expected[:-1]


def render_values(project, expressions):
    """Evaluates Jinja expressions, and returns their values as text."""
    output = project.inline("".join(f"<<{{{{ ({expression}) | urlencode }}}}>>" for expression in expressions))
    return [unquote(value) for value in re.findall(r"<<(.*?)>>", output)]


def test_json_and_text_operations_match_python(project):
    floats = [0.4, 1.0, 0.0001, 0.00001, -0.0000123, 1e-7, 1.5e-10, 10.00001]
    value = {"é": ["返品😀", '"\\\n\x01\x7f', "0.00001 1e-7", None, True], "B": floats, "a": 1}
    texts = ["É", "ä", "Z", "a", "ß", "_"]
    parsed = f"fromjson({json.dumps(json.dumps(value))})"
    expected = {
        f"labelclock.to_json({parsed})": json.dumps(value, sort_keys=True),
        "labelclock.to_ordered_json({'b': 'é', 'a': none})": json.dumps({"b": "é", "a": None}),
        f"labelclock.sort_texts({texts}) | join": "".join(sorted(texts, key=str.lower)),
        "labelclock.count_bytes('é/% 😀')": str(len("é/% 😀".encode())),
        "labelclock.to_hex(4294967294, 8)": "fffffffe",
        "labelclock.slice_column('x² देश')": "slice_" + re.sub(r"\W+", "_", "x² देश"),
    }
    assert dict(zip(expected, render_values(project, expected), strict=True)) == expected


def test_local_times_match_pytz(project):
    zones = ["Europe/Berlin", "Europe/Dublin", "America/New_York", "Asia/Kolkata", "Australia/Lord_Howe"]
    times = ["1900-01-01", "1930-06-01", "2025-03-30 02:30", "2025-10-26 02:30", "2025-11-02 01:30", "2050-07-01"]
    expected = {}
    for zone, text in product(zones, times):
        local = datetime.fromisoformat(text)
        offset = min(pytz.timezone(zone).localize(local, is_dst).utcoffset() for is_dst in (True, False))
        expected[f"labelclock.parse_time('{text}', '{zone}')"] = (local - offset).isoformat(" ", "microseconds")
    assert dict(zip(expected, render_values(project, expected), strict=True)) == expected

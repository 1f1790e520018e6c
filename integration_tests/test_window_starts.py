"""Where a window starts, and which rows are eligible there. The expected values are worked out by hand."""

import pytest
from harness.small import declare

pytestmark = pytest.mark.slow_on("postgres", "spark")
PREDICTIONS = """
    id,entity,predicted_at
    one_view,a,2025-01-01
    two_views,b,2025-01-01
    tied_views,c,2025-01-01
    three_tied_views,d,2025-01-01
    view_and_click,e,2025-01-01
    evening,f,2025-01-01 20:00
    in_default,g,2025-03-01
    cured,h,2025-03-01
    second_default,i,2025-03-01
"""
EVENTS = """
    id,prediction_id,entity,type,occurred_at,value
    1,one_view,a,view,2025-01-02,
    2,two_views,b,view,2025-01-02,
    3,two_views,b,view,2025-01-03,
    4,tied_views,c,view,2025-01-02,
    5,tied_views,c,view,2025-01-02,
    6,three_tied_views,d,view,2025-01-02,
    7,three_tied_views,d,view,2025-01-02,
    8,three_tied_views,d,view,2025-01-02,
    9,view_and_click,e,view,2025-01-02,
    10,view_and_click,e,click,2025-01-02,
    11,evening,f,visit,2025-01-02 07:00,
    12,one_view,a,visit,2025-01-01 22:30,
    13,in_default,g,arrears,2025-01-01,0
    14,in_default,g,arrears,2025-02-01,185
    15,cured,h,arrears,2025-01-01,185
    16,cured,h,arrears,2025-02-01,0
    17,second_default,i,arrears,2025-01-01,185
    18,second_default,i,arrears,2025-02-01,0
    19,second_default,i,arrears,2025-06-01,185
"""
BY_ENTITY = {"credit": "every", "recurs": True}
ARREARS = {"positive": ["arrears"], "horizon": "6 months", "credit": "every"}
LABELS = {
    "viewed": {},
    "again": {"given": "viewed"},
    "again_by_entity": {"given": "viewed"} | BY_ENTITY,
    "third": {"given": "again", "credit": "last"},
    "never_again": {"given": "viewed", "positive": [], "negative": ["view"], "silence": "positive"},
    "clicked": {"given": "viewed", "positive": ["click"]},
    "after_click": {"given": "clicked"},
    "twice": {"threshold": {"of": "count", "at_least": 2}},
    "after_twice": {"given": "twice"} | BY_ENTITY,
    "after_touch": {"credit": "last", "touch": {"outcomes": "small", "types": ["view"], "longest_wait": "5 days"}},
    "day_1": {"positive": ["visit"], "calendar": "berlin", "gap": "1 day", "horizon": "1 day"} | BY_ENTITY,
    "defaulted": ARREARS | {"preset": "crr_default"},
    "substandard": ARREARS | {"preset": "ffiec_substandard"},
    "charged_off": ARREARS | {"preset": "ffiec_charge_off_open_end"},
}
REPEAT_VIEWERS = {"two_views", "tied_views", "three_tied_views"}


@pytest.fixture(scope="module")
def rows(new_project):
    project = declare(new_project(), PREDICTIONS, EVENTS, label={"positive": ["view"]})
    label = project.labels.pop("small")
    project.labels |= {name: label | keys for name, keys in LABELS.items()}
    project.vars["labelclock_calendars"] = {"berlin": {"timezone": "Europe/Berlin", "holidays": "DE"}}
    project.dbt("build", "--select", "+labelclock__labels")
    return project.rows("labels")


def select_ids(rows, label_name, status):
    return {row["prediction_id"] for row in rows if row["label_name"] == label_name and row["status"] == status}


def test_an_event_does_not_count_for_the_window_that_it_opened(rows):
    expected = {
        "again": REPEAT_VIEWERS,
        "again_by_entity": REPEAT_VIEWERS,
        "after_touch": REPEAT_VIEWERS,
        "third": {"three_tied_views"},
        "after_twice": {"three_tied_views"},
        "never_again": {"one_view", "view_and_click"},
        "clicked": {"view_and_click"},
        "after_click": set(),
    }
    assert {name: select_ids(rows, name, "positive") for name in expected} == expected
    assert all(row["is_usable"] for row in rows if row["label_name"] in expected)


def test_a_gap_under_a_calendar_counts_local_days(rows):
    assert select_ids(rows, "day_1", "positive") == {"evening"}
    row = next(row for row in rows if (row["label_name"], row["prediction_id"]) == ("day_1", "evening"))
    assert (str(row["window_start"]), str(row["window_end"])) == ("2025-01-01 23:00:00", "2025-01-02 23:00:00")


def test_a_cured_loan_is_eligible_again_and_a_charge_off_is_final(rows):
    for name in ("defaulted", "substandard"):
        assert select_ids(rows, name, "ineligible") == {"in_default"}
        assert "second_default" in select_ids(rows, name, "positive")
        assert "cured" in select_ids(rows, name, "negative")
    assert select_ids(rows, "charged_off", "ineligible") == {"in_default", "cured", "second_default"}

"""Calendars against numpy's business days, and the presets against dates that were worked out from the law."""

from datetime import date, datetime, timedelta

import holidays
import pytest
from harness.project import REPOSITORY
from harness.selection import LABELS_ALONE
from harness.small import FEED, LABEL, declare
from reference.clock import Calendar, deadlines, to_local, to_utc

from tools.make_holidays import write_holidays

pytestmark = pytest.mark.slow_on("postgres", "spark")
YEARS = range(2022, 2028)
DAYS = [datetime(2022, 1, 1) + timedelta(days=n) for n in range(4 * 365 + 1)]
OWN = [date(2022, 1, 2), date(2023, 5, 4), date(2023, 5, 7), date(2026, 12, 31)]
CALENDARS = {
    "us": ({"holidays": "US"}, Calendar("America/New_York", tuple(holidays.US(years=YEARS)))),
    "de": ({"holidays": "de"}, Calendar("Europe/Berlin", tuple(holidays.DE(years=YEARS)))),
    "kr": ({"holidays": "KR"}, Calendar("Asia/Seoul", tuple(holidays.KR(years=YEARS)))),
    "own": (
        {"holidays": {"source": ["raw", "closed"], "at": "day"}, "weekend": ["friday", "saturday"]},
        Calendar("America/Santiago", tuple(OWN), "Sun Mon Tue Wed Thu"),
    ),
}
CLOCKS = {
    "us": (["10 business days"], [False], "20 business days"),
    "de": (["14 days", "14 days", "3 days"], [True, True, False], "0 days"),
    "kr": (["1 month"], [True], "1 week"),
    "own": (["1 business day"], [False], "2 days"),
}


@pytest.fixture(scope="module")
def every_day(new_project):
    """Each local day's first or last microsecond, in turn."""
    project = declare(new_project())
    project.write("closed", {"day": "date"}, [[day] for day in OWN])
    label = project.labels.pop("small")
    project.vars["labelclock_calendars"] = {}
    local = [day + n % 2 * timedelta(days=1, microseconds=-1) for n, day in enumerate(DAYS)]
    project.write("days", {"id": "int", "t": "timestamp"}, list(enumerate(local)))
    for name, (declared, calendar) in CALENDARS.items():
        legs, rolls, grace = CLOCKS[name]
        zone = {"timezone": calendar.timezone}
        project.vars["labelclock_calendars"][name] = declared | zone
        project.sets[name] = {"source": ["raw", "days"], "id": "id", "predicted_at": "t"} | zone
        clock = {"predictions": name, "calendar": name, "horizon": legs, "roll": rolls, "grace": grace}
        project.labels[name] = label | clock
    project.load()
    return project


def test_every_day_of_four_years(every_day):
    rows = every_day.rows("labels")
    assert len(rows) == len(DAYS) * len(CALENDARS)
    for row in rows:
        (legs, rolls, grace), calendar = CLOCKS[row["label_name"]], CALENDARS[row["label_name"]][1]
        expected = deadlines(row["predicted_at"], tuple(legs), tuple(rolls), grace, calendar)
        assert (row["window_end"], row["matures_at"]) == expected, row

    ten_days = {r["predicted_at"]: r["window_end"] for r in rows if r["label_name"] == "us"}
    last_days = {to_local(start, "America/New_York").date(): last_day(end, "us") for start, end in ten_days.items()}
    assert (last_days[date(2025, 5, 30)], last_days[date(2025, 11, 20)]) == ("2025-06-13", "2025-12-05")


def last_day(midnight, calendar):
    return str(to_local(midnight, CALENDARS[calendar][1].timezone).date() - timedelta(days=1))


def test_a_past_load_keeps_its_holidays_and_the_macro_has_todays(every_day):
    before = {row["prediction_id"]: row["matures_at"] for row in every_day.rows("labels", "label_name = 'own'")}
    every_day.write("closed", {"day": "date"}, [[day] for day in [*OWN, date(2024, 1, 2)]])
    every_day.load()
    found = every_day.select(
        first="{{ labelclock.labels_as_of(label_name='own', load=1) }}",
        now="""select prediction_id, matures_at, {{ labelclock.matures_at('own', 'predicted_at') }} as by_macro
            from {{ ref('labelclock__labels') }} where label_name = 'own'""",
    )
    assert {row["prediction_id"]: row["matures_at"] for row in found["first"]} == before
    assert sum(row["matures_at"] != before[row["prediction_id"]] for row in found["now"]) == 1
    assert all(row["matures_at"] == row["by_macro"] for row in found["now"])


@pytest.mark.engines("duckdb", "postgres")
@pytest.mark.parametrize("day", ["2024-12-31", "2025-12-30"])
def test_a_date_beyond_the_calendar_is_an_error(project, day):
    declare(project, f"id,predicted_at\np,{day}", label={"calendar": "short", "horizon": "2 business days"})
    project.vars["labelclock_calendars"] = {"short": {"timezone": "UTC", "holidays": ["2025-12-25"]}}
    assert f"`short`, which does not cover all clocks that can start from {day}" in project.refusal("run")


@pytest.mark.engines("duckdb", "postgres")
def test_bare_dates_must_be_in_the_zone_of_the_calendar(project):
    outcomes = "id,prediction_id,occurred_at\no,p,2025-01-08"
    types = {"predicted_at": "date", "occurred_at": "varchar"}
    declare(
        project, "id,predicted_at\np,2025-01-06", outcomes, label={"calendar": "de", "horizon": "2 days"}, types=types
    )
    project.vars["labelclock_calendars"] = {"de": {"timezone": "Europe/Berlin", "holidays": "DE"}}
    for source, key in [(project.sets, "predicted_at"), (project.feeds, "occurred_at")]:
        assert f"has dates without a time in `{key}`" in project.refusal("run")
        source["small"]["timezone"] = "Europe/Berlin"
    project.load()
    assert project.rows("labels")[0]["label"] == 1


@pytest.mark.engines("duckdb")
def test_the_holidays_are_what_the_generator_writes(tmp_path):
    write_holidays(tmp_path)
    folders = tmp_path, REPOSITORY / "macros/declarations/holidays"
    written, committed = ({path.name: path.read_text() for path in folder.iterdir()} for folder in folders)
    assert written == committed
    assert len(written) == 27 + 4 + 1


@pytest.mark.engines("duckdb", "postgres")
def test_the_presets(project):
    starts = {
        "mar": "2025-03-06",
        "apr": "2025-04-04",
        "dec": "2025-12-11",
        "short": "2025-03-31",
        "long": "2025-10-31",
    }
    rows = [
        f"{id},{date.fromisoformat(day) - timedelta(days=3)},{'Y' if id == 'long' else 'N'}"
        for id, day in starts.items()
    ]
    project.sets["sales"] = project.table("sales", "id,predicted_at,long_path\n" + "\n".join(rows))
    project.sets["sales"]["slices"] = [project.sets["sales"].pop("long_path")]
    events = [f"{id},{id},start,{day} 12:00" for id, day in starts.items()]
    events += ["d1,short,provisional_credit,2025-05-30 12:00", "d2,long,error_confirmed,2025-12-30 12:00"]
    columns = project.table("events", "id,prediction_id,type,occurred_at\n" + "\n".join(events))
    project.feeds["events"] = FEED | columns | {"observed_at": "occurred_at"}

    due = date(2025, 1, 15)
    days = [f"{n},loan,{due + timedelta(days=n)},{n}" for n in range(200)]
    columns = project.table("arrears", "id,entity,occurred_at,value\n" + "\n".join(days))
    project.feeds["arrears"] = FEED | columns | {"observed_at": "occurred_at"}
    project.sets["loans"] = project.table("loans", "id,entity,predicted_at\nloan,loan,2025-01-01")
    project.vars["labelclock_calendars"] = {
        name: CALENDARS[name][0] | {"timezone": CALENDARS[name][1].timezone} for name in ("de", "us")
    }

    shared = {"predictions": "sales", "outcomes": "events", "starts": {"outcomes": "events", "types": ["start"]}}
    sale = shared | {"preset": "eu_withdrawal", "calendar": "de", "positive": ["return"], "grace": "0 days"}
    project.labels |= {
        "withdraw": sale | {"horizon": "14 days"},
        "send": sale | {"horizon": ["14 days", "14 days"]},
        "arrive": sale,
        "unrolled": sale | {"preset": "uk_cancellation", "roll": False},
        "reg_e": shared | {"preset": "regulation_e", "calendar": "us"},
    }
    defaults = {
        "ffiec_substandard": "2025-04-15",
        "crr_default": "2025-04-16",
        "ffiec_charge_off_closed_end": "2025-05-15",
        "ffiec_charge_off_open_end": "2025-07-14",
    }
    loan = {"predictions": "loans", "outcomes": "arrears", "positive": ["arrears"], "grace": LABEL["grace"]}
    project.labels |= {name: loan | {"preset": name, "horizon": "1 year"} for name in defaults}
    project.dbt("build", *LABELS_ALONE)

    rows = {(row["label_name"], row["prediction_id"]): row for row in project.rows("labels")}
    assert {
        name: [last_day(rows[name, id]["window_end"], "de") for id in ("mar", "apr", "dec")]
        for name in ("withdraw", "send", "arrive", "unrolled")
    } == {
        "withdraw": ["2025-03-20", "2025-04-22", "2025-12-29"],
        "send": ["2025-04-03", "2025-05-06", "2026-01-12"],
        "arrive": ["2025-04-10", "2025-05-13", "2026-01-19"],
        "unrolled": ["2025-04-10", "2025-05-09", "2026-01-15"],
    }
    assert [
        (last_day(row["window_end"], "us"), last_day(row["matures_at"], "us"), row["status"])
        for row in (rows["reg_e", "short"], rows["reg_e", "long"])
    ] == [("2025-05-30", "2025-07-14", "provisional"), ("2025-12-30", "2026-03-30", "positive")]
    assert rows["reg_e", "long"]["matures_at"] == to_utc(datetime(2026, 3, 31), "America/New_York")

    reached = project.rows("label_history", "prediction_id = 'loan' and label = 1")
    assert {row["label_name"]: str(row["known_from"].date()) for row in reached} == defaults

    catalog = {row["label_name"]: row for row in project.rows("label_catalog")}
    assert {name: row["definition_hash"] for name, row in catalog.items()} == {
        name: row["definition_hash"] for (name, _), row in rows.items()
    }
    assert catalog["reg_e"]["clock"] == (
        "long_path = false: 60 days, grace 45 days; otherwise: 60 days, grace 90 days; "
        "from events (start) within 35 days; calendar us; preset regulation_e"
    )
    assert catalog["crr_default"]["variable"] == "1 for arrears; value > 90; from arrears; silence is negative"

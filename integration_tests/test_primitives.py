"""Each engine's time primitives, at the hours that the connection's own zone skips or repeats."""

from datetime import datetime, timedelta

from dateutil.relativedelta import relativedelta
from reference.clock import to_local, to_utc

CHANGES = [datetime(2025, 3, 9), datetime(2025, 11, 2), datetime(1969, 4, 27)]
MOMENTS = [day + timedelta(minutes=30 * step, microseconds=1) for day in CHANGES for step in range(-48, 24)]
MOMENTS += [datetime(1900, 1, 2, 23, 59, 59, 999_999), datetime(2037, 7, 1, 23, 59, 59, 999_999)]
ZONE = "Europe/Berlin"
PRIMITIVES = {
    "epoch_micros('t')": lambda t: (t - datetime(1970, 1, 1)) // timedelta(microseconds=1),
    "add_seconds('t', 86400)": lambda t: t + timedelta(days=1),
    "add_months('t', 12)": lambda t: t + relativedelta(months=12),
    f"utc_to_local('t', '{ZONE}')": lambda t: to_local(t, ZONE),
    f"local_to_utc('t', '{ZONE}')": lambda t: to_utc(t, ZONE),
    "local_to_utc('t', 'CET')": lambda t: to_utc(t, "CET"),
    "utc_to_local('t', 'EET')": lambda t: to_local(t, "EET"),
    "instant_to_utc('instant')": lambda t: t,
}


def test_no_time_goes_through_the_zone_of_the_connection(project):
    project.write("moments", {"t": "timestamp", "instant": "timestamptz"}, [[t, f"{t}+00:00"] for t in MOMENTS])
    columns = ", ".join(f"{{{{ labelclock.{call} }}}} as c{place}" for place, call in enumerate(PRIMITIVES))
    rows = project.select(found=f"select {columns} from {project.schema}.moments")["found"]
    expected = [tuple(function(t) for function in PRIMITIVES.values()) for t in MOMENTS]
    assert sorted(tuple(row.values()) for row in rows) == sorted(expected)

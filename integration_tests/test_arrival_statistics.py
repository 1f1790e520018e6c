"""The detection rate and false-alarm rate of the arrival audit, on seeded simulations of a year's daily counts."""

import os

import duckdb
import pytest
from harness.simulated_feeds import FeedProfile, simulate_feeds

pytestmark = pytest.mark.engines("duckdb")
FEED_COUNT = int(os.environ.get("LABELCLOCK_FEEDS", "150"))
POISSON = 1e6
DETECTABLE = [FeedProfile(40, POISSON), FeedProfile(40, 50, True), FeedProfile(40, 20, True), FeedProfile(500, 20)]
NOISY = [FeedProfile(0.3, 20), FeedProfile(3, 10, True), FeedProfile(40, 10), FeedProfile(500, 4, True)]


@pytest.fixture(scope="module")
def drops_query(new_project):
    no_ranges = "(select 0 as series_id, 0 as first_day, 0 as last_day where false)"
    return new_project().inline(f"{{{{ labelclock.select_drops('days', '{no_ranges}') }}}}")


def run_query(query, days):
    with duckdb.connect() as connection:
        connection.register("days", days)
        return connection.execute(query).fetchall()


@pytest.mark.parametrize("profile", DETECTABLE + NOISY, ids=str)
def test_a_healthy_feed_has_under_one_alarm_in_five_years(drops_query, profile):
    # Ranges that end in the same week are one alarm.
    query = f"select distinct series_id, last_day // 7 from ({drops_query})"
    alarm_count = len(run_query(query, simulate_feeds(1, profile, FEED_COUNT, has_drop=False)))
    print(f"{profile}: {alarm_count / FEED_COUNT:.3f} alarms a year")
    assert alarm_count / FEED_COUNT < 0.2


def test_99_percent_of_three_day_drops_are_found(drops_query):
    query = f"""
        select distinct drops.series_id from ({drops_query}) as drops
        inner join days on drops.series_id = days.series_id and is_dropped and day_index between first_day and last_day
    """
    found_counts = [
        len(run_query(query, simulate_feeds(2, profile, FEED_COUNT, has_drop=True))) for profile in DETECTABLE
    ]
    print([count / FEED_COUNT for count in found_counts])
    assert sum(found_counts) >= 0.99 * FEED_COUNT * len(DETECTABLE)

"""Undoing a load, and voiding rows."""

import pandas as pd
import pytest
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
LOAD = ("run", "--select", "+labelclock__training_set")
TEST_ORDERS = get_orders(60)[-2:].assign(id=["test-a", "test-b"])
TEST_RETURN = get_returns(60)[:1].assign(id="test-return", prediction_id="1")
LEDGERS = ["prediction_events", "outcome_events"]


@pytest.fixture(scope="module")
def shop(new_project):
    """The first load has test rows. The second has 20 days of returns whose times are 25 days late."""
    project = new_project()
    deliver_orders(project, pd.concat([get_orders(50), TEST_ORDERS]))
    deliver_returns(project, "returns", pd.concat([get_returns(50), TEST_RETURN]))
    project.dbt(*LOAD)
    project.published = [read_usable_labels(project)["returns"]]

    shifted = get_returns(30, 50)
    shifted = shifted.assign(occurred_at=shifted.occurred_at + 25 * DAY, observed_at=shifted.observed_at + 25 * DAY)
    deliver_orders(project, pd.concat([get_orders(), TEST_ORDERS]))
    deliver_returns(project, "returns", pd.concat([get_returns(50), TEST_RETURN, shifted]))
    project.dbt(*LOAD)
    project.published.append(read_usable_labels(project)["returns"])
    return project


def test_a_dry_run_counts_and_records_nothing(shop):
    assert f"{len(get_returns(30, 50))} rows of outcome_events in returns" in run_operation(
        shop, "revert_load", load_id=2
    )
    assert "2 rows of prediction_events" in run_operation(
        shop, "void_events", predictions="orders", ids=["test-a", "test-b"]
    )
    assert "no row with the id `o'x`" in shop.refusal(
        "run-operation", "void_events", "--args", '{outcomes: returns, ids: ["o\'x"], confirm: true}'
    )
    assert "up to 2" in shop.refusal("run-operation", "revert_load", "--args", "{load_id: 7, confirm: true}")
    assert shop.rows("corrections") == shop.rows("voided_events") == []


def test_the_next_load_takes_in_the_repaired_source_and_earlier_loads_stay(shop):
    assert find_wrong_labels(shop.published[0]) == {"1"}
    stored = [sorted(map(str, shop.rows(ledger))) for ledger in LEDGERS]
    run_operation(shop, "revert_load", load_id=2, note="times were 25 days late", confirm=True)
    run_operation(shop, "void_events", predictions="orders", ids=["test-a", "test-b"], confirm=True)
    run_operation(shop, "void_events", outcomes="returns", ids=["test-return"], confirm=True)

    # The test return is still in the source, and the oldest orders of the reverted load are purged.
    deliver_orders(shop, get_orders()[get_orders().predicted_at >= days_ago(45)])
    deliver_returns(shop, "returns", pd.concat([get_returns(), TEST_RETURN]))
    shop.dbt("run" if shop.engine.name == "spark" else "build", *LOAD[1:])
    labels = read_usable_labels(shop)["returns"]
    assert (find_wrong_labels(labels), read_open_problems(shop)) == (set(), {})
    assert len(labels) >= count_mature_orders(1)
    assert [sorted(map(str, shop.rows(ledger, "load_id <= 2"))) for ledger in LEDGERS] == stored

    past = shop.select(**{f"load_{load}": f"{{{{ labelclock.training_set_as_of(load={load}) }}}}" for load in (1, 2)})
    assert [{row["prediction_id"]: row["label"] for row in rows} for rows in past.values()] == shop.published


def test_a_voided_id_returns_only_with_new_content(shop):
    deliver_orders(shop, pd.concat([get_orders(), TEST_ORDERS.assign(score=[0.55, TEST_ORDERS.score.iloc[1]])]))
    shop.dbt(*LOAD)
    assert find_wrong_labels(read_usable_labels(shop)["returns"]) == {"test-a"}

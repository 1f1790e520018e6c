"""Changes to a source or its declaration that would damage the ledgers. Each stops the load, and is then undone."""

import copy

import pandas as pd
import pytest
from harness.shop import (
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

ORDERS = get_orders().assign(entity=lambda rows: "c" + rows.id, withheld=lambda rows: rows.index % 100 == 1)
RETURNS, PURGED = get_returns().assign(value=1.0), get_returns(0, 60).assign(value=1.0)
LOAD = ("run", "--select", "+labelclock__training_set")


def deliver(project, orders=ORDERS, returns=RETURNS, **feed_keys):
    deliver_orders(project, orders)
    deliver_returns(project, "returns", returns, history="latest", **{"where": "value > 0"} | feed_keys)


def rename_feed(project):
    deliver(project, returns=PURGED)
    project.feeds["refunds"], project.labels["returns"]["outcomes"] = project.feeds.pop("returns"), "refunds"


def rename_set(project):
    deliver(project, ORDERS[300:])
    project.sets["sales"], project.labels["returns"]["predictions"] = project.sets.pop("orders"), "sales"


def swap_times(project):
    swapped = RETURNS[-30:].assign(
        id="new" + RETURNS.id, occurred_at=RETURNS.observed_at, observed_at=RETURNS.occurred_at
    )
    deliver(project, returns=pd.concat([RETURNS, swapped]))


CHANGES = {
    "padded_prediction_ids": ("id_format_changed", lambda p: deliver(p, ORDERS.assign(id=ORDERS.id.str.zfill(8)))),
    "prefixed_copies": (
        "id_format_changed",
        lambda p: deliver(p, pd.concat([ORDERS, ORDERS.assign(id="o-" + ORDERS.id)])),
    ),
    "regenerated_outcome_ids": (
        "id_format_changed",
        lambda p: deliver(p, returns=RETURNS.assign(id=[f"x{number}y9" for number in range(len(RETURNS))])),
    ),
    "prefixed_entities": ("key_format_changed", lambda p: deliver(p, ORDERS.assign(entity="crm:" + ORDERS.entity))),
    "padded_links": (
        "key_format_changed",
        lambda p: deliver(p, returns=RETURNS.assign(prediction_id=RETURNS.prediction_id.str.zfill(8))),
    ),
    "cleared_links": (
        "mass_edit",
        lambda p: deliver(p, returns=RETURNS.assign(prediction_id=RETURNS.prediction_id.mask(RETURNS.index < 15))),
    ),
    "shuffled_links": (
        "mass_edit",
        lambda p: deliver(p, returns=RETURNS.assign(prediction_id=RETURNS.prediction_id[::-1].values)),
    ),
    "archived_type": (
        "mass_edit",
        lambda p: deliver(p, returns=RETURNS.assign(type=RETURNS.type.mask(RETURNS.index < 150, "archived"))),
    ),
    "all_archived_today": (
        "mass_edit",
        lambda p: deliver(p, returns=RETURNS.assign(type="archived", observed_at=days_ago(0))),
    ),
    "restarted_ids": (
        "mass_edit",
        lambda p: deliver(p, returns=pd.concat([RETURNS, RETURNS[-5:].assign(id=RETURNS.id[:5].values)])),
    ),
    "redacted_entities": (
        "mass_edit",
        lambda p: deliver(p, ORDERS.assign(entity=ORDERS.entity.mask(ORDERS.index < 30, "REDACTED"))),
    ),
    "rehashed_entities": (
        "mass_edit",
        lambda p: deliver(p, ORDERS.assign(entity=[f"h{n}x" for n in range(len(ORDERS))])),
    ),
    "withheld_is_null": ("withheld_cleared", lambda p: deliver(p, ORDERS.assign(withheld=None))),
    "swapped_times": ("swapped_times", swap_times),
    "all_fail_where": ("mass_deletion", lambda p: deliver(p, returns=RETURNS.assign(value=0.0))),
    "revision_on_purged_feed": ("history_lost", lambda p: deliver(p, returns=PURGED, revision=2)),
    "renamed_purged_feed": ("history_lost", rename_feed),
    "renamed_purged_set": ("history_lost", rename_set),
}


def pytest_generate_tests(metafunc):
    if "change" in metafunc.fixturenames:
        is_spark = metafunc.config.getoption("engine") == "spark"
        metafunc.parametrize("change", ["padded_prediction_ids", "revision_on_purged_feed"] if is_spark else CHANGES)


@pytest.fixture(scope="module")
def loaded(new_project):
    project = new_project()
    deliver(project)
    project.dbt(*LOAD)
    project.published = read_usable_labels(project)
    assert len(project.published["returns"]) >= 0.98 * count_mature_orders(1)
    return project


@pytest.fixture
def shop(loaded):
    declarations = copy.deepcopy((loaded.sets, loaded.feeds, loaded.labels))
    yield loaded
    loaded.sets, loaded.feeds, loaded.labels = declarations


def test_the_load_stops_and_readers_keep_their_rows(shop, change):
    kind, apply_change = CHANGES[change]
    apply_change(shop)
    output = shop.refusal(*LOAD)
    assert [problem_kind for _, problem_kind in read_open_problems(shop)] == [kind], output
    assert f"({kind}, error)" in output
    assert read_usable_labels(shop) == shop.published
    assert [len(shop.rows(ledger)) for ledger in ("prediction_events", "outcome_events")] == [len(ORDERS), len(RETURNS)]


@pytest.mark.engines("duckdb", "postgres")
def test_an_alias_override_does_not_start_empty_ledgers(shop):
    deliver(shop, returns=PURGED)
    shop.file("macros/alias.sql", "{% macro generate_alias_name(alias=none, node=none) %}{{ node.name }}{% endmacro %}")
    assert "generate_alias_name" in shop.refusal(*LOAD)
    (shop.folder / "macros/alias.sql").unlink()
    assert read_usable_labels(shop) == shop.published


@pytest.mark.dbt_v2
@pytest.mark.engines("duckdb", "postgres")
def test_a_repair_closes_the_problem_and_an_acceptance_lets_one_load_through(shop):
    deliver(shop)
    shop.dbt(*LOAD)
    assert (read_open_problems(shop), read_usable_labels(shop)) == ({}, shop.published)

    deliver(shop, returns=PURGED, revision=2)
    shop.refusal(*LOAD)
    problem_id = read_open_problems(shop)["returns", "history_lost"]["problem_id"]
    run_operation(shop, "accept_problem", problem_id=problem_id, outcomes="lost")
    shop.dbt(*LOAD)
    labels = read_usable_labels(shop)["returns"]
    assert (read_open_problems(shop), find_wrong_labels(labels)) == ({}, set())
    assert len(labels) >= 0.95 * (count_mature_orders(1) - len(get_orders(60)))

    deliver(shop, returns=get_returns(0, 30).assign(value=1.0), revision=3, watched_since=days_ago(30))
    shop.dbt(*LOAD)
    assert (read_open_problems(shop), find_wrong_labels(read_usable_labels(shop)["returns"])) == ({}, set())

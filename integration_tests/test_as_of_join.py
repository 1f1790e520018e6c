"""as_of_join against a loop, on each form of input. One dbt invocation builds all cases."""

import math
import random
import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import pytest
from harness.errors import get_model_error
from reference.as_of import Version, find_current_value

DAY = 86400 * 10**9
EPOCH = datetime(1970, 1, 1)
ALL_ENGINES = ("duckdb", "postgres", "spark")
# Spark takes seconds to plan each join, so it gets only the cases that differ by engine.
FAST_ENGINES = ("duckdb", "postgres")
INPUT_FORMS = {
    "source": "source('raw', '{}')",
    "rendered": "source('raw', '{}').render()",
    "ephemeral": "ref('staged_{}')",
    "cte": "'{}_rows'",
}
OPTION_COLUMNS = {"known_at": "known at", "valid_to": "Valid-To", "is_deleted": "is:deleted", "order_by": "order"}


@dataclass
class Dataset:
    """`keys` has the two types of each key column, and `times` those of left_time, right_time, known_at, valid_to."""

    keys: list[tuple[str, str]]
    times: tuple[str, str, str, str]
    start: datetime
    offsets: list[int]


DATASETS = {
    "text": Dataset([("varchar", "varchar")], ("varchar",) * 4, datetime(2025, 1, 1), [0, 0, 300, 310, 999, 1000]),
    # The session's zone repeats the hour from 08:00 UTC on the second day.
    "typed": Dataset(
        [
            ("varchar", "int"),
            ("varchar", "double"),
            ("bigint", "real"),
            ("decimal(9, 2)", "varchar"),
            ("date", "timestamp"),
            ("timestamptz", "timestamp"),
        ],
        ("timestamptz", "timestamp", "date", "timestamptz"),
        datetime(2025, 11, 1),
        [0, 1000, DAY * 17 // 48, DAY * 19 // 48],
    ),
    "nanos": Dataset(
        [("int", "bigint")],
        ("timestamp_ns", "timestamp_ns", "timestamptz_ns", "timestamp_ns"),
        datetime(1969, 12, 27),
        [0, 300, 600, 1000],
    ),
    "keyless": Dataset([], ("timestamp", "date", "timestamp", "date"), datetime(2025, 1, 1), [0, 1000]),
}
# Each case is a dataset, an input form, the options, and the engines.
RANDOM_CASES = {
    "inclusive": ("text", "source", "known_at", FAST_ENGINES),
    "strict": ("text", "rendered", "known_at strict", FAST_ENGINES),
    "max_age": ("text", "ephemeral", "known_at max_age", FAST_ENGINES),
    "order_by": ("text", "cte", "order_by is_deleted", FAST_ENGINES),
    "intervals": ("text", "source", "valid_to", FAST_ENGINES),
    "all_options": ("text", "source", "known_at valid_to is_deleted order_by strict max_age", FAST_ENGINES),
    "typed_table": ("typed", "source", "known_at valid_to", FAST_ENGINES),
    "typed_cte": ("typed", "cte", "known_at", ALL_ENGINES),
    "nanos_table": ("nanos", "source", "known_at valid_to max_age", ("duckdb",)),
    "nanos_cte": ("nanos", "cte", "known_at valid_to", ("duckdb",)),
    "no_keys": ("keyless", "source", "valid_to strict", ALL_ENGINES),
}

DEFAULT_ARGUMENTS = {
    "left": "source('raw', 'orders')",
    "right": "source('raw', 'faults')",
    "keys": "'id'",
    "left_time": "'ordered_at'",
    "right_time": "'valid_at'",
    "columns": "'risk'",
}
RENDERED_FAULTS = {"right": "source('raw', 'faults').render()"}
# Each case is the arguments that differ from the defaults, a pattern for the error, and the engines.
ERROR_CASES = {
    "bad_right_time": ({"right_time": "'day_first'"}, "`01/02/2025` in the column `day_first`.*ISO", ALL_ENGINES),
    "bad_known_at": (RENDERED_FAULTS | {"known_at": "'year_25'"}, "`0025-03-01` .* of `known_at`", FAST_ENGINES),
    "bad_valid_to": ({"valid_to": "'day_first'"}, "`01/02/2025` .* of `valid_to`", FAST_ENGINES),
    "bad_left_time": ({"left_time": "'note'"}, "`soon` .* of `left_time`", FAST_ENGINES),
    "bad_flag": ({"is_deleted": "'day_first'"}, "of `is_deleted`. Write true or false", FAST_ENGINES),
    "rounded_key": ({"keys": "{'id': 'float_id'}"}, "right key is a float too large", FAST_ENGINES),
    "rounded_cte_key": (RENDERED_FAULTS | {"keys": "{'id': 'float_id'}"}, "float too large", FAST_ENGINES),
    "number_as_time": ({"right_time": "'risk'"}, "of type integer, which is not a time", FAST_ENGINES),
    "subtraction": ({"columns": "'risk-score'"}, "no such column. Write one of: id, valid_at", FAST_ENGINES),
    "name_in_use": ({"columns": "'ID'"}, "would add `id`", FAST_ENGINES),
    "name_in_use_by_cte": ({"left": "source('raw', 'orders').render()", "columns": "'id'"}, "mbiguous", FAST_ENGINES),
    "name_twice": ({"columns": "{'a': 'risk', 'A': 'score'}"}, "would add `A` twice", FAST_ENGINES),
}
SNAPSHOT_ARGUMENTS = {"right_time": "'dbt_valid_from'", "valid_to": "'dbt_valid_to'", "columns": "'plan'"}


def parametrize_cases(cases):
    parameters = [pytest.param(name, marks=pytest.mark.engines(*case[-1])) for name, case in cases.items()]
    return pytest.mark.parametrize("name", parameters)


def format_call(arguments):
    return "{{ labelclock.as_of_join(" + ", ".join(f"{name}={value}" for name, value in arguments.items()) + ") }}"


def generate_time(generator, dataset, column_type, bare_date_offset=0):
    """Returns the cell and the time that it stands for."""
    if generator.random() < 0.05:
        return generator.choice([None, " "] if column_type == "varchar" else [None]), None
    if generator.random() < 0.08:
        sentinels = {
            "varchar": (["-infinity", "1753-01-01", "0001-01-01 00:00:00"], ["Infinity", "9999-12-31T23:59:59Z"]),
            "timestamp_ns": (["-infinity", "1677-09-22"], ["infinity"]),
            "timestamptz_ns": (["-infinity"], ["infinity"]),
            "timestamptz": (["1753-01-01 00:00:00+00:00"], ["9999-12-31 00:00:00+00:00"]),
        }
        early, late = sentinels.get(column_type, (["1753-01-01", "1899-12-30"], ["9999-12-31"]))
        return generator.choice([(generator.choice(early), -math.inf), (generator.choice(late), math.inf)])

    midnight = dataset.start + timedelta(days=generator.randrange(10))
    time = (midnight - EPOCH).days * DAY
    if column_type == "date" or (column_type == "varchar" and generator.random() < 0.1):
        return f"{midnight:%Y-%m-%d}", time + bare_date_offset
    time += generator.choice(dataset.offsets)
    has_zone = "tz" in column_type or (column_type == "varchar" and generator.random() < 0.5)
    local = EPOCH + timedelta(seconds=time // 10**9, hours=9 * has_zone)
    fraction = f".{time % 10**9:09}".rstrip("0").rstrip(".")
    return f"{local:%Y-%m-%d %H:%M:%S}{fraction}{'+09:00' * has_zone}", time


def generate_key(generator, types):
    """Returns the cells and the key that they stand for. Only a text column can hold 0042."""
    key = generator.choice([None, "42", "42", "42", "70", "70"] + ["0042"] * (types[:1] == ["varchar"]))
    if not types:
        return [], "shared"
    day = "2025-01-02" if key == "70" else "2025-01-01"
    cells = {"date": day, "timestamp": day, "timestamptz": f"{day} 00:00:00+00:00"}
    cells["varchar"] = key and generator.choice([key, f" {key} "])
    return [cells.get(column_type, key) for column_type in types], key


def write_dataset(project, name):
    """Returns each left row's key and time, and the right rows."""
    dataset, generator = DATASETS[name], random.Random(name)
    left_types, right_types = ([pair[side] for pair in dataset.keys] for side in (0, 1))
    left_rows, right_rows, requests, versions = [], [], [], []
    for row_index in range(150):
        key_cells, key = generate_key(generator, left_types)
        cell, time = generate_time(generator, dataset, dataset.times[0])
        left_rows += [[row_index, *key_cells, cell]] * 2
        requests += [(row_index, key, time)] * 2
    for value in generator.sample(range(1000), 80):
        key_cells, key = generate_key(generator, right_types)
        cells, times = zip(
            generate_time(generator, dataset, dataset.times[1]),
            generate_time(generator, dataset, dataset.times[2], bare_date_offset=DAY),
            generate_time(generator, dataset, dataset.times[3]),
            strict=True,
        )
        flag, priority = generator.choice(["True", "False", "no", "0", None]), generator.randrange(3)
        right_rows.append([*key_cells, *cells, flag, priority, value, 1, 1])
        versions.append(Version(key, *times, flag == "True", priority, value))

    left_columns = {f"left key {index}": column_type for index, column_type in enumerate(left_types)}
    project.write(f"{name}_left", {"row_index": "int"} | left_columns | {"event:time": dataset.times[0]}, left_rows)
    right_columns = {f"key-{index}": column_type for index, column_type in enumerate(right_types)}
    right_columns |= dict(zip(["applies-from", "known at", "Valid-To"], dataset.times[1:], strict=True))
    right_columns |= {"is:deleted": "varchar"} | dict.fromkeys(["order", "risk-score", "risk", "score"], "int")
    project.write(f"{name}_right", right_columns, right_rows)
    return requests, versions


def add_random_case(project, name):
    dataset, form, options, _ = RANDOM_CASES[name]
    tables = {side: f"{dataset}_{side}" for side in ("left", "right")}
    arguments = {
        "keys": {f"left key {index}": f"key-{index}" for index in range(len(DATASETS[dataset].keys))},
        "left_time": "event:time",
        "right_time": "applies-from",
        "columns": ["risk-score"],
    }
    option_values = OPTION_COLUMNS | {"strict": True, "max_age": "2 days"}
    arguments |= {option: option_values[option] for option in options.split()}
    inputs = {side: INPUT_FORMS[form].format(table) for side, table in tables.items()}
    sql = format_call(inputs | {parameter: repr(value) for parameter, value in arguments.items()})
    selects = {table: f"select * from {{{{ source('raw', '{table}') }}}}" for table in tables.values()}
    if form == "cte":
        ctes = ", ".join(f"{table}_rows as ({select})" for table, select in selects.items())
        sql = f"with {ctes} select * from ({sql}) as joined"
    elif form == "ephemeral":
        for table, select in selects.items():
            project.file(f"models/staged_{table}.sql", "{{ config(materialized='ephemeral') }}" + select)
    project.file(f"models/{name}.sql", sql)


def add_dbt_cases(project):
    """A snapshot in a table and in unit tests, a microbatch model, and SQL expressions."""
    snapshot_types = {"id": "int", "plan": "varchar", "dbt_valid_from": "timestamp", "dbt_valid_to": "timestamp"}
    snapshot_rows = [
        [1, "basic", "2025-01-01", "2025-01-02", "False"],
        [1, "trial", "2025-01-02", "2025-01-02", "False"],
        [1, "pro", "2025-01-02", "2025-01-03", "False"],
        [1, "pro", "2025-01-03", None, "True"],
    ]
    project.write("plans", snapshot_types | {"dbt_is_deleted": "varchar"}, snapshot_rows)
    arguments = DEFAULT_ARGUMENTS | SNAPSHOT_ARGUMENTS
    project.file("models/snapshot_table.sql", format_call(arguments | {"right": "source('raw', 'plans')"}))
    rendered = {"right": "source('raw', 'plans').render()"}
    project.file("models/snapshot_rendered.sql", format_call(arguments | rendered))
    unit_test = {
        "name": "snapshot_fixture",
        "model": "snapshot_table",
        "given": [
            {"input": "source('raw', 'orders')", "rows": [{"id": 1, "ordered_at": "2025-01-01 09:00:00"}]},
            {"input": "source('raw', 'plans')", "rows": [{"id": 1, "plan": "old", "dbt_valid_from": "1753-01-01"}]},
        ],
        "expect": {"rows": [{"id": 1, "plan": "old"}]},
    }
    project.file("models/unit_tests.yml", {"unit_tests": [unit_test]})

    expressions = {"left_time": "\"(ordered_at + interval '1 day')\"", "columns": "{'Plan Name': 'upper(plan)'}"}
    project.file("models/expressions.sql", format_call(arguments | rendered | expressions))

    # The second balance is from 13:00 UTC, an hour after the order.
    today = datetime.now(UTC).date()
    staged = {
        "batch_orders": f"select 1 as id, timestamp '{today} 12:00:00' as event_at",
        "batch_balances": f"""
            select 1 as id, 10 as balance, timestamp '2020-01-01' as event_at, '2020-01-01' as valid_at
            union all select 1, 20, timestamp '{today} 13:00:00', '{today} 08:00:00-05:00'""",
    }
    for name, select in staged.items():
        project.file(f"models/{name}.sql", "{{ config(event_time='event_at') }}" + select)
    config = (
        "{{ config(materialized='incremental', incremental_strategy='microbatch', event_time='event_at', "
        f"batch_size='day', begin='{today}', unique_key='id' if target.type == 'postgres' else none) }}}}"
    )
    arguments = DEFAULT_ARGUMENTS | {"left": "ref('batch_orders')", "left_time": "'event_at'", "columns": "'balance'"}
    rights = {
        "batch_ref": "ref('batch_balances')",
        "batch_rendered": "ref('batch_balances').render()",
        "batch_subquery": "'(select * from ' ~ ref('batch_balances') ~ ') as balances'",
    }
    for name, right in rights.items():
        project.file(f"models/{name}.sql", config + format_call(arguments | {"right": right}))


@pytest.fixture(scope="module")
def built(new_project, pytestconfig):
    project = new_project()
    if pytestconfig.getoption("dbt", None) == "v2":
        # The DuckDB library of dbt v2 cannot open a database that has a timestamptz_ns column.
        DATASETS["nanos"].times = ("timestamp_ns",) * 4
    engine = project.engine.name
    project.config = {"models": {"shop": {"+materialized": "table"}}}
    cases = [name for name, case in RANDOM_CASES.items() if engine in case[-1]]
    datasets = {name: write_dataset(project, name) for name in {RANDOM_CASES[case][0] for case in cases}}
    for name in cases:
        add_random_case(project, name)

    orders = [[1, f"2025-01-0{day}", "soon"] for day in (1, 2, 3)]
    project.write("orders", {"id": "int", "ordered_at": "timestamp", "note": "varchar"}, orders)
    fault_types = {"id": "int", "valid_at": "timestamp", "day_first": "varchar", "year_25": "date", "float_id": "real"}
    fault = [1, "2025-01-01", "01/02/2025", "0025-03-01", 2**24 + 1, 5, 3]
    project.write("faults", fault_types | {"risk": "int", "score": "int"}, [fault])
    for name, (arguments, _, engines) in ERROR_CASES.items():
        if engine in engines:
            project.file(f"models/{name}.sql", format_call(DEFAULT_ARGUMENTS | arguments))
    if engine in FAST_ENGINES:
        add_dbt_cases(project)
    if engine == "duckdb":
        collated = "\"(select 'A' collate nocase as id, date '2025-01-01' as valid_at, 7 as risk)\""
        letters = "\"(select unnest(['a', 'A']) as id, date '2025-01-02' as ordered_at)\""
        project.file("models/collated.sql", format_call(DEFAULT_ARGUMENTS | {"left": letters, "right": collated}))
    run = project.attempt("build", "--select", "package:shop")
    assert run.statuses, run.output
    return project, run, datasets


def fetch_rows(built, name, order_by):
    project, run, _ = built
    assert run.statuses[name] != "error", get_model_error(run, name)
    return project.query(f"select * from {{own}}.{name} order by {order_by}")


@parametrize_cases(RANDOM_CASES)
def test_random_rows_agree_with_a_loop(built, name):
    dataset, _, option_names, _ = RANDOM_CASES[name]
    requests, versions = built[2][dataset]
    options = {option: 2 * DAY if option == "max_age" else True for option in option_names.split()}
    expected = [(index, find_current_value(versions, key, time, **options)) for index, key, time in requests]
    assert len({value for _, value in expected}) > 5
    project, run, _ = built
    assert run.statuses[name] != "error", get_model_error(run, name)
    value_column = project.engine.quote("risk-score")
    rows = project.query(f"select row_index, {value_column} from {{own}}.{name} order by row_index")
    assert [tuple(row.values()) for row in rows] == expected


@parametrize_cases(ERROR_CASES)
def test_bad_input_fails_with_its_cause(built, name):
    assert re.search(ERROR_CASES[name][1], get_model_error(built[1], name))


@pytest.mark.engines(*FAST_ENGINES)
@pytest.mark.parametrize("name", ["snapshot_table", "snapshot_rendered"])
def test_a_snapshot_gives_no_closed_or_deleted_row(built, name):
    rows = fetch_rows(built, name, "ordered_at")
    assert list(rows[0]) == ["id", "ordered_at", "note", "plan"]
    assert [row["plan"] for row in rows] == ["basic", "pro", None]


@pytest.mark.engines(*FAST_ENGINES)
def test_a_dbt_unit_test_passes(built):
    assert re.search("(PASS|Passed) .*snapshot_fixture", built[1].output)


@pytest.mark.engines(*FAST_ENGINES)
def test_sql_expressions_are_evaluated(built):
    assert [row["Plan Name"] for row in fetch_rows(built, "expressions", "ordered_at")] == ["PRO", None, None]


@pytest.mark.engines(*FAST_ENGINES)
@pytest.mark.parametrize("name", ["batch_ref", "batch_rendered"])
def test_a_microbatch_reads_the_whole_history_and_no_future(built, name):
    assert [row["balance"] for row in fetch_rows(built, name, "id")] == [10]


@pytest.mark.engines(*FAST_ENGINES)
def test_a_right_subquery_with_the_batch_filter_is_refused(built):
    assert "batch_subquery" not in built[1].nodes("success")
    assert "has dbt's batch filter" in built[1].output


@pytest.mark.engines("duckdb")
def test_a_collation_does_not_merge_keys(built):
    assert [(row["id"], row["risk"]) for row in fetch_rows(built, "collated", "ascii(id)")] == [("A", 7), ("a", None)]

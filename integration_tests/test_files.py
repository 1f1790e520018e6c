"""The recipe in docs/files.md, and read_file on simulated files as people and spreadsheets save them."""

import contextlib
import re
import shlex
import subprocess
from datetime import datetime
from decimal import Decimal

import duckdb
import pytest
import yaml
from dbt.cli.main import dbtRunner
from harness.errors import get_model_error
from harness.project import REPOSITORY

pytestmark = pytest.mark.engines("duckdb")
PAGE = (REPOSITORY / "docs/files.md").read_text()
EXAMPLE = REPOSITORY / "examples/from_files"
CLEAN = "id,at,n\n007,2025-02-01,1.5\n#8,2025-02-13,\n"
CLEAN_ROWS = [{"id": "007", "at": "2025-02-01", "n": "1.5"}, {"id": "#8", "at": "2025-02-13", "n": None}]
LONG = CLEAN + "9,2025-02-14,2\n" * 200

# Each case is a file and the options for it.
SAME = {
    "windows": ("\ufeff" + CLEAN.replace(",", ";").replace("\n", "\r\n"), ""),
    "tabs": (CLEAN.replace(",", "\t"), ""),
    "blank_rows": ("\n,,\n" + CLEAN.replace("#8", "\n,,\n#8") + " , ,\n\n", ""),
    "quoted": ('"id"," at ","n"\n"007","2025-02-01","1.5"\n"#8","2025-02-13",""', ""),
    "unnamed_columns": (",id,at,n,\n0,007,2025-02-01,1.5,\n1,#8,2025-02-13,,\n", ""),
    "title_skipped": ("Orders\n\n" + CLEAN, "skip=1"),
    "utf_16": (CLEAN.encode("utf-16"), "encoding='utf-16'"),
    "other_words": (CLEAN.replace("13,", "13,NA").replace(",", "~"), "nulls=['NA'], delimiter='~'"),
}
STOPPED = {
    "title": ("Orders\n\n" + CLEAN, "", "If it is a title, set `skip`"),
    "wide_title": ("Orders,by shop,\n" + CLEAN, "", "line 2: id,at,n"),
    "no_header": (CLEAN.removeprefix("id,at,n\n"), "", "holds the date 2025-02-01. Add a line of column names"),
    "name_twice": (CLEAN.replace("at", "ID"), "", "has `id` twice"),
    "empty": ("", "", "is empty"),
    "cell_too_many": (CLEAN + "9,2025-02-14,1,5\n", "", "no name for the value `5` in column 4"),
    "empty_cell_too_many": (LONG + "9,1,5,\n", "", "Expected Number of Columns: 3 Found: 4"),
    "cell_too_few": (CLEAN + "9,2\n", "", "Expected Number of Columns: 3 Found: 2"),
    "open_quote": (LONG + '"9,2025-02-14,1\n10,2025-02-14,1\n', "", "unterminated quote"),
    "mixed_line_ends": (CLEAN.replace("\n", "\r\n", 1), "", "state machine reached an invalid state"),
    "latin": (CLEAN.replace("#", "é").encode("latin-1"), "", "not utf-8 encoded"),
    "rounded_id": (CLEAN.replace("007", "1.23457E+18"), "", "holds 1.23457E+18, which looks like a long id"),
    "rounded_with_comma": ("id;n\n1,23457E+11;1\n", "", "holds 1,23457E+11"),
    "unknown_column": (CLEAN, "decimal_comma=['m']", "no such column. Write one of: id, at, n."),
    "both_orders": (CLEAN, "times={'at': ['%d/%m/%Y', '%m/%d/%y']}", "day and month could be swapped"),
    "no_year": (CLEAN, "times={'at': '%d/%m'}", "It needs a year"),
    "half_a_clock": (CLEAN, "times={'at': '%d/%m/%Y %I:%M'}", "%I with %p"),
    "unknown_encoding": (CLEAN, "encoding='klingon'", 'does not support the encoding: "klingon"'),
    "elsewhere": (CLEAN, "", "read_file runs on DuckDB only"),
}
# The options for the column `V`, and what each cell becomes. Intake rejects all but ISO times and plain numbers.
SPELLINGS = {
    "day_first": (
        "times={'v': ['%d/%m/%Y', '%d/%m/%Y %H:%M', '%d %b %y']}",
        {"01/02/2025": "2025-02-01", " 1/2/2025 0:00": "2025-02-01 00:00:00", "5 jan 25": "2025-01-05"}
        | {cell: cell for cell in ["02/13/2025", "31/02/2025", "01/02/25", "epoch", "2025-02-01"]},
    ),
    "month_first": ("times={'v': '%m/%d/%Y %I:%M %p'}", {"1/2/2025 3:04 PM": "2025-01-02 15:04:00"}),
    "offset": ("times={'v': '%d.%m.%Y %H:%M %z'}", {"01.02.2025 03:00 +0900": "2025-01-31 18:00:00Z"}),
    "run_together": ("times={'v': '%Y%m%d'}", {"20250111": "2025-01-11", "2025111": "2025111"}),
    "commas": (
        "decimal_comma=['v']",
        {"1,5": "1.5", "-1.234,5": "-1234.5", "1\u202f234": "1234", "1.234": "1234", "1,2E+11": "1.2E+11"}
        | {cell: f"{cell} (does not fit decimal_comma)" for cell in ["1.5", "0.125", "1,234.5"]},
    ),
    "points": ("decimal_point='v'", {"1,234.5": "1234.5", "1,5": "1,5", "0,125": "0,125", "1.2E+11": "1.2E+11"}),
    "ids": ("", {cell: cell for cell in ["0042", "12345678901234567891", "1234e15", "'7", "8'"]}),
}

EVENTS = (
    '{"id": 12345678901234567891234, "it\'s": "0042", "at": "2025-02-01T10:00:00+09:00", "tags": {"a": [1]}}\r\n\n'
    '{"at": "2025-02-13", "id": 42.0, "it\'s": "7.0", "tags": null}\n'
    + '{"id": 1}\n' * 30_000
    + '{"id": 2, "late": "13/02/2025"}'
)
FIRST_DAY = "select 1 as id, timestamp '2025-02-01 10:00' as seen_at, {'id': 1, 'codes': [2]} as detail, 'a' as note"
# Each case is the files of a directory, the path in it, the options, and the error. A Parquet file is a select.
DIRECTORY_CASES = {
    "json_lines": ({"a.jsonl": EVENTS}, "a.jsonl", "times={'late': '%d/%m/%Y'}", None),
    "json_array": ({"a.json": '[{"id": 1}]'}, "a.json", "", "Write one object on each line"),
    "json_key_case": ({"a.ndjson": '{"id": 1}\n{"ID": 2}'}, "a.ndjson", "", "has both `ID` and `id`"),
    "json_truncated": ({"a.jsonl": '{"id": 1}\n{"id":'}, "a.jsonl", "", "Malformed JSON"),
    "daily": (
        {
            "day=2025-02-01/a.parquet": FIRST_DAY,
            "day=2025-02-02/a.pq": "select 'x' as extra, null as note, detail, seen_at::timestamp_ns as seen_at, "
            f"5000000000 as ID from ({FIRST_DAY})",
            "_SUCCESS": "",
        },
        "",
        "optional_columns='Extra'",
        None,
    ),
    "renamed_column": (
        {"1.parquet": FIRST_DAY, "2.parquet": f"select * rename (id as key) from ({FIRST_DAY})"},
        "",
        "",
        "`id` is in data/renamed_column/1.parquet but not in data/renamed_column/2.parquet",
    ),
    "mixed_zones": (
        {"1.parquet": FIRST_DAY, "2.parquet": f"select * replace (seen_at::timestamptz as seen_at) from ({FIRST_DAY})"},
        "*.parquet",
        "",
        "`seen_at` is TIMESTAMP WITH TIME ZONE in data/mixed_zones/2.parquet but TIMESTAMP in data/mixed_zones/1",
    ),
    "no_parquet": ({"a.csv": CLEAN}, "", "", "has no .parquet, .parq or .pq file"),
    "delta_table": ({"1.parquet": FIRST_DAY, "_delta_log/0.json": "{}"}, "", "", "contains _delta_log"),
}


def block(language):
    return re.search(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)[1]


def table_rows(text):
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in re.findall(r"^\| +00.*", text, re.MULTILINE)]


def add_file(project, name, content, options=""):
    path = f"data/it's {{{{ {name} }}}}.csv"
    (project.folder / "data").mkdir(exist_ok=True)
    (project.folder / path).write_bytes(content.encode() if isinstance(content, str) else content)
    project.file(f"models/{name}.sql", f"{{{{ labelclock.read_file({path!r}, {options}) }}}}")


def add_directory(project, name, files, path, options):
    for file_name, content in files.items():
        project.file(f"data/{name}/{file_name}", content)
        if content.startswith("select"):
            duckdb.sql(content).write_parquet(str(project.folder / "data" / name / file_name))
    config = "{{ config(materialized='view') }}" if name == "daily" else ""
    project.file(f"models/{name}.sql", f"{config}{{{{ labelclock.read_file('data/{name}/{path}', {options}) }}}}")


def test_the_commands_of_the_page_print_its_table(tmp_path, monkeypatch, capsys):
    (tmp_path / "labelclock").symlink_to(REPOSITORY)
    monkeypatch.chdir(tmp_path)
    for line in block("sh").splitlines():
        program, *arguments = shlex.split(line)
        if program == "cd":
            monkeypatch.chdir(*arguments)
        elif program == "dbt":
            # A process for each command would triple the time.
            assert dbtRunner().invoke([*arguments, "--log-level-file", "none"]).success, capsys.readouterr().out
        else:
            subprocess.run(line, shell=True, check=True)
    assert len(table_rows(PAGE)) == 7
    assert table_rows(capsys.readouterr().out) == table_rows(PAGE)


@pytest.fixture(scope="module")
def built(new_project):
    """One run: a model for each case, and the example's label over the same events in three spellings."""
    project = new_project()
    project.config = {
        "models": {"shop": {"+materialized": "table"}},
        "dispatch": [{"macro_namespace": "labelclock", "search_order": ["shop", "labelclock"]}],
    }
    engine = "{% do return('postgres' if model.name == 'elsewhere' else 'duckdb') %}"
    project.file("macros/engine.sql", "{% macro duckdb__engine_name() %}" + engine + "{% endmacro %}")
    for name, (content, options, *_) in (SAME | STOPPED).items():
        add_file(project, name, content, options)
    for name, (options, cells) in SPELLINGS.items():
        add_file(project, name, "place;V\n" + "".join(f"{n};{cell}\n" for n, cell in enumerate(cells)), options)
    for name, (files, path, options, _) in DIRECTORY_CASES.items():
        add_directory(project, name, files, path, options)
    project.file("models/missing.sql", "{{ labelclock.read_file('nowhere.csv') }}")
    project.file("data/phones.csv", "id,phone\n1,4.9171E+11\n")
    project.file("models/unselected.sql", "select id from ({{ labelclock.read_file('data/phones.csv') }})")
    project.file("data/viewed.csv", CLEAN)
    project.file("models/viewed.sql", "{{ config(materialized='view') }}{{ labelclock.read_file('data/viewed.csv') }}")
    declare_spellings(project)
    with contextlib.chdir(project.folder):
        run = project.attempt("run", "--select", "package:shop", "+labelclock__labels")
    return project, run


def declare_spellings(project):
    declared = yaml.safe_load((EXAMPLE / "dbt_project.yml").read_text())["vars"]
    orders, returns = declared["labelclock_predictions"]["orders"], declared["labelclock_outcomes"]["returns"]

    lines = ["Order,ORDERED_AT,Return Risk,Select"]
    for line in (EXAMPLE / "data/orders.csv").read_text().splitlines()[1:]:
        key, at, risk, flag = line.split(",")
        lines.append(f"{key},{datetime.fromisoformat(at + 'Z').timestamp():.0f},{risk},{flag[0].upper()}")
    add_file(project, "typed_orders", "\n".join(lines))
    names = {"id": "order", "score": "return risk", "eligible": "Select"} | yaml.safe_load(block("yaml"))
    project.file("data/returns.csv", block("csv"))
    project.file("models/typed_returns.sql", block("sql"))

    for name in ["orders", "returns"]:
        duckdb.read_csv(EXAMPLE / f"data/{name}.csv").write_parquet(str(project.folder / f"data/{name}.parquet"))
        project.file(f"models/parquet_{name}.sql", f"{{{{ labelclock.read_file('data/{name}.parquet') }}}}")
    project.file("models/untold_returns.sql", "{{ labelclock.read_file('data/returns.csv', skip=2) }}")

    project.sets = {
        "typed": orders | names | {"model": "typed_orders"},
        "parquet": orders | {"model": "parquet_orders"},
    }
    project.feeds = {name: returns | {"model": f"{name}_returns"} for name in ["typed", "parquet", "untold"]}
    for name in project.sets:
        sources = {"predictions": name, "outcomes": name, "positive": [name]}
        project.labels[name] = declared["labelclock_labels"]["returned_30d"] | sources


@pytest.mark.parametrize("spelling", ["typed", "parquet"])
def test_other_spellings_give_the_labels_of_the_page(built, spelling):
    rows = built[0].rows("labels", f"label_name = '{spelling}' order by prediction_id")
    columns = ["prediction_id", "status", "label", "is_usable"]
    assert [["" if row[name] is None else str(row[name]) for name in columns] for row in rows] == table_rows(PAGE)
    first = rows[0]
    assert first["predicted_at"] == datetime(2025, 1, 5, 9, 30)
    assert (first["score"], first["outcome_value"]) == (0.82, Decimal("1249.5"))
    # The last return has a bare date, so it is known when that day ends.
    assert first["watched_through"] == datetime(2025, 3, 16)


def test_a_spelling_that_was_not_named_is_rejected(built):
    rejected = {(row["source_name"], row["event_id"], row["reason"]) for row in built[0].rows("rejected_events")}
    assert rejected == {("untold", f"R{number}", "bad_time") for number in range(1, 5)}


@pytest.mark.parametrize("name", SAME)
def test_another_layout_gives_the_same_rows(built, name):
    assert built[0].query(f'select * from {{own}}."{name}"') == CLEAN_ROWS


@pytest.mark.parametrize("name", SPELLINGS)
def test_a_cell_is_rewritten_only_if_it_fits(built, name):
    rows = built[0].query(f'select v as cell from {{own}}."{name}" order by place')
    assert [row["cell"] for row in rows] == list(SPELLINGS[name][1].values())


@pytest.mark.parametrize("name", STOPPED)
def test_a_file_that_could_be_misread_stops_the_run(built, name):
    assert STOPPED[name][2] in get_model_error(built[1], name)


def test_a_missing_file_is_named(built):
    assert "there is no file nowhere.csv" in get_model_error(built[1], "missing")


def test_a_rounded_number_that_is_not_selected_stops_nothing(built):
    assert built[0].query("select * from {own}.unselected") == [{"id": "1"}]


def test_a_view_notices_that_the_columns_have_moved(built, monkeypatch):
    project = built[0]
    monkeypatch.chdir(project.folder)
    assert project.query("select * from {own}.viewed") == CLEAN_ROWS
    project.file("data/viewed.csv", "n,at,id\n1.5,2025-02-01,007\n")
    with pytest.raises(duckdb.Error, match=r"header of data/viewed\.csv has changed"):
        project.query("select * from {own}.viewed")


@pytest.mark.parametrize("name", [name for name, case in DIRECTORY_CASES.items() if case[-1]])
def test_json_lines_or_parquet_that_could_be_misread_stop_the_run(built, name):
    assert DIRECTORY_CASES[name][-1] in get_model_error(built[1], name)


def test_json_lines_keep_digits_offsets_and_late_keys(built):
    rows = built[0].query("select * from {own}.json_lines where id <> '1' order by id")
    empty = dict.fromkeys(["id", "it's", "at", "tags", "late"])
    first = {"id": "12345678901234567891234", "it's": "0042", "at": "2025-02-01T10:00:00+09:00", "tags": '{"a":[1]}'}
    assert rows == [
        empty | first,
        empty | {"id": "2", "late": "2025-02-13"},
        empty | {"id": "42", "it's": "7.0", "at": "2025-02-13"},
    ]


def test_a_view_of_a_directory_reads_all_files_and_checks_new_ones(built, monkeypatch):
    project = built[0]
    monkeypatch.chdir(project.folder)
    query = "select id, seen_at, note, extra, cast(day as varchar) as day from {own}.daily order by id"
    assert [tuple(row.values()) for row in project.query(query)] == [
        (1, datetime(2025, 2, 1, 10), "a", None, "2025-02-01"),
        (5000000000, datetime(2025, 2, 1, 10), None, "x", "2025-02-02"),
    ]
    duckdb.sql(f"select * exclude (note) from ({FIRST_DAY})").write_parquet("data/daily/day=2025-02-02/b.parquet")
    with pytest.raises(duckdb.Error, match=r"`note` is in .* but not in .*b\.parquet"):
        project.query(query)

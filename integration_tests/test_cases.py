"""The worked cases of cases.yml, all in one project."""

from pathlib import Path

import pytest
import yaml
from harness.small import declare

pytestmark = [pytest.mark.slow_on("spark"), pytest.mark.dbt_v2]
CASES = yaml.safe_load((Path(__file__).parent / "cases.yml").read_text())


@pytest.fixture(scope="module")
def answers(new_project):
    project = new_project()
    selects = {}
    for name, case in CASES.items():
        is_linked = "prediction_id" in case["outcomes"]
        credit = {} if is_linked else {"credit": "every", "recurs": True}
        declare(
            project,
            case["predictions"],
            case["outcomes"],
            name,
            prediction_set=case.get("set"),
            feed=case.get("feed"),
            label=credit | case.get("label", {}),
            types={column: kind.lower() for column, kind in case.get("types", {}).items()},
        )
        project.sets[name].pop("entity2", None)
        project.feeds[name].pop("entity2", None)
        selects[name] = f"{{{{ labelclock.labels_as_of({list(map(str, case['expect']))}, label_name='{name}') }}}}"
    project.load()
    return project.select(**selects)


@pytest.mark.parametrize("name", CASES)
def test_case(answers, name):
    for cutoff, expected in CASES[name]["expect"].items():
        rows = {row["prediction_id"]: row for row in answers[name] if str(row["cutoff"]).startswith(at(cutoff))}
        assert {id: describe(row, "count=" in expected.get(id, "")) for id, row in rows.items()} == expected


def at(cutoff):
    return f"{cutoff} 00:00:00"[:19]


def describe(row, with_totals):
    totals = f" count={row['outcome_count']} value={row['outcome_value']:g}" if with_totals else ""
    return row["status"] + (" usable" if row["is_usable"] else "") + totals

"""Users' own tables, views and grants beside the package's."""

import pytest
from harness.small import PREDICTIONS, declare

RUN = ("run", "--select", "+labelclock__tallies", "labelclock__training_set")


@pytest.mark.parametrize("table", ["labels", pytest.param("loads", marks=pytest.mark.slow_on("spark", "postgres"))])
def test_a_table_that_the_package_did_not_create_is_not_replaced(project, table):
    project.engine.replace(f"{project.marts}.{table}", "select 'mine' as prediction_id, 1 as label")
    assert "labelclock did not create it" in declare(project).refusal("run", "--select", "+labelclock__labels")
    assert project.rows(table) == [{"prediction_id": "mine", "label": 1}]


@pytest.mark.engines("postgres")
def test_a_run_keeps_views_and_grants_even_when_columns_change(project):
    relations = {"labels": "marts", "training_set": "marts", "graded": "intermediate", "evidence": "intermediate"}
    declare(project).dbt(*RUN)
    project.query(f"create role {project.schema}_reader")
    for name, schema in relations.items():
        project.query(f"""
            create view {{own}}.my_{name} as select * from {{{schema}}}.{name};
            create materialized view {{own}}.my_stored_{name} as select * from {{{schema}}}.{name};
            grant select on {{{schema}}}.{name} to {project.schema}_reader
        """)

    declare(project, PREDICTIONS + "new,c,2025-01-01", prediction_set={"slices": ["entity"]})
    project.dbt(*RUN, "--full-refresh")
    assert project.rows("labels", "prediction_id = 'new'")[0]["slice_entity"] == "c"
    for name, schema in relations.items():
        project.query(f"refresh materialized view {{own}}.my_stored_{name}")
        rows = project.query(f"select * from {{own}}.my_{name} union all select * from {{own}}.my_stored_{name}")
        assert len(rows) == 2 * (2 if name == "evidence" else 3)
        privilege = f"has_table_privilege('{project.schema}_reader', '{{{schema}}}.{name}', 'select')"
        assert project.query(f"select {privilege} as is_granted") == [{"is_granted": True}]

    project.config = {"models": {"labelclock": {"labels": {"labelclock__labels": {"+materialized": "table"}}}}}
    assert f"would drop {project.schema}.my_labels" in project.refusal("run", "--select", "labelclock__labels")

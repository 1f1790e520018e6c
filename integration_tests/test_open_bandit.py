"""The Open Bandit sample (Saito et al. 2020), against NumPy."""

import numpy as np
import pandas as pd
import pytest
from harness.cohorts import build, cohort, declare_cohort

pytestmark = pytest.mark.engines("duckdb")


@pytest.fixture(scope="module")
def log(data_folder):
    rows = pd.read_parquet(data_folder / "open_bandit.parquet")
    return rows.assign(uniform=1 / rows.groupby("campaign").item_id.transform("nunique"))


@pytest.fixture(scope="module")
def built(new_project, log):
    project = new_project()
    project.vars["labelclock_policies"] = {}
    for name, rows in log.groupby("policy"):
        rows = rows.reset_index(drop=True)
        logged = cohort(rows.click, rank=rows.position, randomised=True, propensity=rows.propensity_score)
        declare_cohort(project, name, logged, position_bias=name == "random")
        candidate = project.table(f"uniform_{name}", pd.DataFrame({"id": rows.index, "probability": rows.uniform}))
        project.vars["labelclock_policies"][name] = candidate | {"reward": name}
    return build(project, "position_propensities", "policy_value")


def test_130_clicks_cannot_tell_the_positions_apart(built, log):
    found = built.frame("position_propensities").sort_values("rank")
    rates = log[log.policy == "random"].groupby("position").click.mean().to_numpy()
    print(found[["rank", "propensity", "ci_low", "ci_high"]])
    assert found.randomised_clicks.sum() == 130
    assert list(found.propensity) == pytest.approx(rates / rates[0])
    assert ((found.ci_low <= 1) & (found.ci_high >= 1)).all()


def test_the_value_of_the_uniform_policy_from_the_other_log(built, log):
    (found,) = built.rows("policy_value", "policy_name = 'bts'")
    rows = log[log.policy == "bts"]
    weight = (rows.uniform / rows.propensity_score).to_numpy()
    print(found)
    assert found["mean_weight"] == pytest.approx(weight.mean())
    assert found["effective_sample_size"] == pytest.approx(weight.sum() ** 2 / (weight**2).sum())
    assert (found["ips"], found["snips"]) == pytest.approx(
        ((weight * rows.click).mean(), np.average(rows.click, weights=weight))
    )
    assert found["ips_low"] < 130 / 30_000 < found["ips_high"]

"""A maintenance request as a proxy for a failure. Each model version is one scenario."""

import pytest
from harness.small import declare

pytestmark = pytest.mark.slow_on("postgres", "spark")
# The request and the failure of each row. `?` has no record.
SCENARIOS = {
    "three": ["10", "01", "11"],
    "open": ["10", "0?", "11"],
    "old": ["11"] * 40 + ["00"] * 70,
    "gamed": ["11"] * 30 + ["10"] * 40 + ["00"] * 40,
    "blind": ["11"] * 110 + ["0?"] * 40 + ["00"] * 5,
}


@pytest.fixture(scope="module")
def audit(new_project):
    predictions, outcomes = ["id,predicted_at,decision,model_version"], ["id,prediction_id,type,occurred_at"]
    for version, rows in SCENARIOS.items():
        for place, (request, failure) in enumerate(rows):
            id = f"{version}{place}"
            predictions.append(f"{id},2025-01-01,{request == '1'},{version}")
            types = ["request"] * (request == "1") + {"1": ["failed"], "0": ["sound"], "?": []}[failure]
            types += ["repair"] * (version == "three" and request == "1")
            outcomes += [f"{id}{type},{id},{type},2025-01-03" for type in types]

    project = declare(new_project(), "\n".join(predictions), "\n".join(outcomes))
    label = project.labels.pop("small")
    repair = {"outcomes": "small", "types": ["repair"], "strategy": "treatment_policy"}
    target = label | {"positive": ["failed"], "negative": ["sound"], "silence": "unknown", "horizon": "30 days"}
    proxy = label | {"positive": ["request"], "scores": "small", "verdict": {"metric": "accuracy", "champion": "old"}}
    project.labels |= {
        "failed": target | {"interruptions": [repair]},
        "requested": proxy | {"proxy_for": "failed"},
        "flagged": target | {"protocol": {"made_by": "rule"}},
        "circular": proxy | {"proxy_for": "flagged"},
    }
    project.dbt("run", "--select", "+labelclock__proxy_audit")
    rows = project.rows("proxy_audit", "grain = 'model_version'")
    return {(row["label_name"], row["model_version"]): row for row in rows}


def test_perfect_against_the_proxy_is_one_in_three_against_the_target(audit):
    found = audit["requested", "three"]
    assert [found[f"proxy_{proxy}_target_{target}"] for proxy in (1, 0) for target in (1, 0)] == [1, 1, 1, 0]
    assert (found["accuracy_against_proxy"], found["accuracy_against_target"]) == pytest.approx((1, 1 / 3))
    assert (found["interventions_among_proxy_1"], found["interventions_among_proxy_0"]) == (1, 0)
    assert found["days_sooner"] == 23


def test_a_missing_record_is_unconfirmed_and_no_zero(audit):
    found = audit["requested", "open"]
    assert (found["both_usable_rows"], found["unconfirmed_rows"], found["proxy_0_target_0"]) == (2, 1, 0)
    assert (found["follow_up_among_proxy_1"], found["follow_up_among_proxy_0"]) == (1, 0)


def test_what_validates_a_proxy(audit):
    assert [audit["requested", version]["finding"] for version in ("old", "blind", "three")] == [
        "validated",
        "group_not_followed_up",
        "too_few_rows",
    ]
    assert audit["circular", "old"]["finding"] == "target_made_by_rule"


def test_a_proxy_that_rises_while_its_target_falls_is_flagged(audit):
    assert [version for version in SCENARIOS if audit["requested", version]["is_diverging"]] == ["gamed"]
    assert (audit["requested", "gamed"]["finding"], audit["requested", "gamed"]["is_validated"]) == ("diverging", False)

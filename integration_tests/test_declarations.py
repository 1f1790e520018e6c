"""A bad declaration stops `dbt parse`, with a message that names it, the key and what would be right."""

import pytest
from harness.cohorts import cohort, declare_cohort
from harness.small import declare

pytestmark = pytest.mark.engines("duckdb")

MISTAKES = {
    "unknown key": ("labels", {"horizont": "7 days"}, ["label `small`", "`horizont`", "horizon"]),
    "missing key": ("labels", {"grace": None}, ["label `small`", "lacks `grace`", "`grace: 7 days`"]),
    "bad duration": ("labels", {"horizon": 30}, ["`horizon: 30`", "a whole number and a unit"]),
    "bad choice": ("labels", {"silence": "zero"}, ["`silence: zero`", "negative, positive, unknown"]),
    "share above 1": ("labels", {"hold_above": 2}, ["`hold_above: 2`", "from 0 to 1"]),
    "unknown set": ("labels", {"predictions": "other"}, ["`predictions` names `other`", "one of: small"]),
    "no types": ("labels", {"positive": []}, ["lists no outcome types"]),
    "type in both": ("labels", {"negative": [" SMALL"]}, ["both `positive` and `negative`"]),
    "impossible type": ("labels", {"positive": ["refund"]}, ["has no `type`", "`small`"]),
    "empty window": ("labels", {"gap": "28 days", "horizon": "1 month"}, ["empty window", "`gap`"]),
    "every without recurs": ("labels", {"credit": "every"}, ["lacks `recurs`"]),
    "churn with last": (
        "labels",
        {"credit": "last", "silence": "positive"},
        ["`silence: positive`", "`credit: every`"],
    ),
    "one relation": ("feeds", {"source": ["raw", "small_p"]}, ["lacks `gap`", "predict itself"]),
    "linked without id": ("feeds", {"prediction_id": None}, ["outcome feed `small` has no `prediction_id`"]),
    "load_time on a log": ("feeds", {"observed_at": "load_time"}, ["`history: latest`"]),
    "ambiguous date": ("feeds", {"watched_since": "01/02/2025"}, ["`watched_since: 01/02/2025`", "ISO"]),
    "heartbeat without at": (
        "feeds",
        {"watched_through": {"model": "m"}},
        ["`watched_through` of outcome feed", "`at`"],
    ),
    "model and source": ("sets", {"model": "m"}, ["prediction set `small`", "exactly one of"]),
    "bad zone": ("sets", {"timezone": "Berlin"}, ["`timezone: Berlin`", "Europe/Berlin"]),
    "jinja": ("sets", {"where": "x > {{ var('y') }}"}, ["`where:", "without Jinja"]),
    "business days without a calendar": ("labels", {"horizon": "10 business days"}, ["need a calendar"]),
    "legs without a calendar": ("labels", {"horizon": ["1 day", "2 days"]}, ["need a calendar"]),
    "hours under a calendar": ("labels", {"calendar": "bank", "grace": "5 hours"}, ["whole local days"]),
    "roll of the wrong length": ("labels", {"calendar": "bank", "roll": [True, False]}, ["one flag for each leg"]),
    "unknown slice": ("labels", {"grace": {"by": "x", "when": {1: "1 day"}, "else": "2 days"}}, ["slice `x`"]),
    "no other rows": ("labels", {"grace": {"by": "x", "when": {1: "1 day"}}}, ["else: 45 days"]),
    "unknown preset": ("labels", {"preset": "gdpr"}, ["`preset: gdpr`", "eu_withdrawal"]),
    "preset without a calendar": ("labels", {"preset": "regulation_e"}, ["Write `calendar:`"]),
    "start without a wait": ("labels", {"starts": {"outcomes": "small"}}, ["`starts` of label", "`longest_wait`"]),
    "funnel in a circle": ("labels", {"given": "small"}, ["leads back to it"]),
    "threshold without values": ("labels", {"threshold": {"of": "sum", "above": 1}}, ["has no `value`"]),
    "threshold without a limit": ("labels", {"threshold": {"of": "count"}}, ["exactly one of `at_least`"]),
    "decay without a half-life": ("labels", {"credit": "time_decay"}, ["`half_life: 7 days`"]),
    "target without a metric": ("labels", {"verdict": {"target": 0.9}}, ["lacks the `metric`"]),
    "unknown cluster": ("sets", {"cluster_by": "shop"}, ["`cluster_by: shop`", "`slices`"]),
    "window of hours": ("labels", {"verdict": {"evaluation_window": "36 hours"}}, ["whole days or weeks"]),
    "metric without a score": ("labels", {"verdict": {"metric": "brier"}}, ["but no score", "`scores: small`"]),
    "unknown scores": ("labels", {"scores": "shadow"}, ["`scores` names `shadow`"]),
    "proxy for itself": ("labels", {"proxy_for": "small"}, ["cannot be a proxy"]),
    "principal stratum": (
        "labels",
        {"interruptions": [{"outcomes": "small", "strategy": "principal_stratum"}]},
        ["would have happened", "`strategy: exclude`"],
    ),
    "stop without its cause": (
        "labels",
        {"interruptions": [{"outcomes": "small", "types": ["small"], "strategy": "exclude"}]},
        ["lacks `caused_by_outcome`"],
    ),
    "deletions from a log": ("feeds", {"deleted": "retract"}, ["`history: latest`"]),
    "too many slices": ("sets", {"slices": [f"s{n}" for n in range(51)]}, ["the limit is 50"]),
    "horizon past the limit": ("labels", {"horizon": "101 years"}, ["at most 100 years"]),
    "unknown stratum": ("labels", {"censoring_weights": {"strata": "x"}}, ["stratum `x`", "`slices`"]),
    "period twice": ("labels", {"censoring_weights": {"from": "2025-01-01", "last": "9 days"}}, ["either `from`"]),
    "cap below 1": ("labels", {"censoring_weights": {"cap": 0.5}}, ["1 or more"]),
    "stream of churn": ("labels", {"stream": True, "silence": "positive"}, ["`silence: negative`"]),
    "positions without a bucket": ("labels", {"position_bias": True}, ["`randomised`"]),
    "weight without values": ("labels", {"task": {"weight": "value"}}, ["has no `value`"]),
    "outage in reverse": ("feeds", {"outages": [{"from": "2025-02-01", "until": "2025-01-01"}]}, ["not after"]),
}


@pytest.fixture(scope="module")
def declared(new_project):
    project = declare(new_project())
    project.vars["labelclock_calendars"] = {"bank": {"timezone": "UTC", "holidays": "UK"}}
    return project


@pytest.mark.parametrize("mistake", MISTAKES)
def test_mistake(declared, monkeypatch, mistake):
    kind, keys, words = MISTAKES[mistake]
    declarations = getattr(declared, kind)
    monkeypatch.setitem(declarations, "small", declarations["small"] | keys)
    message = declared.refusal("parse")
    assert [word for word in words if word not in message] == [], message


@pytest.mark.parametrize(
    ("cutoff", "words"), [("2999-01-01", "in the future"), ("2025-02-30", "cannot read the cutoff")]
)
def test_bad_cutoff(declared, cutoff, words):
    assert words in declared.refusal("parse", "--vars", f"{{labelclock_cutoff: '{cutoff}'}}")


@pytest.mark.parametrize("name", ["labelclock_cutof", "labelclok_cutoff"])
def test_a_misspelt_var_is_refused(declared, name):
    assert f"no var `{name}`" in declared.refusal("parse", "--vars", f"{{label_cutoff: 1, {name}: 2025-01-01}}")


@pytest.mark.requires_dbt("v1")
@pytest.mark.parametrize(
    ("project_vars", "words"),
    [
        ({"labelclock_cutof": "2025-01-01"}, "no var `labelclock_cutof`"),
        ({"shop": {"labelclock_cutoff": "2025-01-01"}}, "`labelclock_cutoff` is nested under `shop`"),
    ],
)
def test_a_misspelt_or_nested_project_var_is_refused(declared, monkeypatch, project_vars, words):
    monkeypatch.setattr(declared, "vars", project_vars)
    assert words in declared.refusal("run", "--select", "labelclock__loads")


@pytest.mark.parametrize("margin", ["", "max_rise: 1", "max_rise: 0.1, max_fall: 0.1"])
def test_a_guardrail_needs_one_margin(declared, margin):
    guardrails = f"{{labelclock_guardrails: {{g: {{label: small, champion: v1, {margin}}}}}}}"
    assert "One point of a rate is 0.01" in declared.refusal("parse", "--vars", guardrails)


def test_too_many_labels_are_refused(declared, monkeypatch):
    monkeypatch.setattr(declared, "labels", {f"l{n}": declared.labels["small"] for n in range(201)})
    assert "the limit is 200" in declared.refusal("parse")


def test_a_slice_with_too_many_values_stops_monitoring_but_not_the_load(project):
    declare_cohort(project, "wide", cohort([0] * 10_001, part=range(10_001)))
    run = project.attempt("run", "--select", "+labelclock__graded")
    assert run.nodes("error") == {"graded"}
    assert "10001 different values in the slice `part`" in run.output


def test_nothing_declared_gives_help_and_no_demo(project):
    run = project.dbt("build", "--warn-error")
    assert "labelclock_predictions" in run.output
    assert not [name for name in run.statuses if "demo" in name]
    assert project.rows("labels") == project.rows("loads") == project.rows("label_history") == []


def test_the_definition_hash_follows_meaning_alone(project):
    declare(project)
    base = project.labels.pop("small")
    same = [
        {"horizon": "1 Week"},
        {"horizon": "168 hours", "gap": "0 days"},
        {"positive": " SMALL "},
        {"recurs": False},
    ]
    different = [
        {"horizon": "8 days"},
        {"grace": "1 day"},
        {"silence": "unknown"},
        {"recurs": True},
        {"late_news": "ignore"},
    ]
    different += [{"credit": "last"}, {"credit": "first"}, {"gap": "1 hour"}, {"hold_above": 0.5}, {"negative": ["no"]}]
    project.labels |= {f"same_{n}": base | keys for n, keys in enumerate([{}, *same])}
    project.labels |= {f"different_{n}": base | keys for n, keys in enumerate(different)}

    def hashes():
        project.load()
        return {row["label_name"]: row["definition_hash"] for row in project.rows("labels")}

    first = hashes()
    assert {value for name, value in first.items() if name.startswith("same")} == {first["same_0"]}
    assert len(set(first.values())) == len(different) + 1

    project.sets["small"] |= {"slices": ["entity"], "tolerate": ["no_id"], "id": "ID", "score": 0.5, "revision": 2}
    assert hashes() == first

    project.sets["small"] |= {"eligible": "entity <> 'a'", "revision": 3}
    assert set(hashes().values()).isdisjoint(first.values())

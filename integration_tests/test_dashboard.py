"""The dashboard of a user's project in headless Chromium: once when it is young and bare, and once grown."""

import re
import subprocess
import sys
from datetime import datetime, timedelta

import pytest
from dbt.cli.main import dbtRunner
from harness.browser import Dashboard, chromium
from harness.engines import DuckDB
from harness.project import REPOSITORY
from harness.small import declare

pytestmark = pytest.mark.engines("duckdb")
SCRIPT = "<script>window.ran=1</script>"
TEMPLATE = "{{ 7 * 7 }} 'x' [a](b)"
MARTS = ["label_catalog", "feed_status", "verdicts", "positive_rates", "label_coverage", "maturity_curve", "nowcast"]
MARTS += ["survival_curve", "proxy_audit", "restatements", "position_propensities"]


def declare_shop(project):
    """Four simulated orders a day for 60 days. High scores are withheld, but for half that are let through."""
    orders, returns = ["id,predicted_at,score,model_version,shop,slot,withheld"], []
    for n in range(240):
        at, score = datetime(2025, 1, 1) + timedelta(hours=6 * n), (n * 7 % 10 + 0.5) / 10
        shop = [SCRIPT, TEMPLATE, f"shop {n % 10}"][n % 3]  # So many that the table scrolls.
        orders.append(f"o{n},{at},{score},v{n // 20 % 2 + 1},{shop},{n % 2 + 1},{score > 0.5 and n % 20 < 10}")
        if n * 37 % 101 < 70 * score:
            returns.append(f"r{n},o{n},{at + timedelta(days=n % 6, hours=1)}")
    declare(project, "\n".join(orders), "\n".join(["id,prediction_id,occurred_at", *returns]), types={"slot": "int"})
    for column in ("shop", "slot"):
        del project.sets["small"][column]
    project.sets["small"] |= {"slices": ["shop"], "rank": "slot", "randomised": "true"}
    project.sets["small"]["pass_probability"] = "case when score > 0.5 then 0.5 else 1 end"
    declare(project, "id,predicted_at\nlater,2026-01-01", name="idle")


def run_dashboard(folder, *options):
    DuckDB(folder, "").close_database()
    command = [sys.executable, "dbt_packages/labelclock/dashboard", *options]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def build(project, cutoff, **variables):
    project.vars |= {"labelclock_cutoff": cutoff} | variables
    project.dbt("run", "--write-json", "--select", *(f"+labelclock__{mart}" for mart in MARTS))
    done = run_dashboard(project.folder)
    assert done.returncode == 0, done.stderr
    return (project.folder / "target/dashboard.html").copy(project.folder / f"{cutoff}.html")


@pytest.fixture(scope="module")
def shop(new_project):
    project = new_project()
    (project.folder / "dbt_packages/labelclock/dashboard").symlink_to(REPOSITORY / "dashboard")
    declare_shop(project)
    project.save()
    # The harness's own runs write no manifest.
    folder = str(project.folder)
    places = ["--project-dir", folder, "--profiles-dir", folder, "--log-level-file", "none"]
    assert dbtRunner().invoke(["parse", "--quiet", *places]).success
    return project


@pytest.fixture(scope="module")
def pages(shop):
    young = build(shop, "2025-01-02")
    del shop.labels["idle"]
    shop.labels["fast"] = shop.labels["small"] | {"horizon": "2 days", "proxy_for": "small", "position_bias": True}
    shop.labels["small"]["scores"] = "small"
    guardrails = {"hold": {"label": "small", "champion": "v1", "max_rise": 0.01}}
    grown = build(shop, "2025-03-01", labelclock_guardrails=guardrails, labelclock_publish="march")
    with chromium() as browser:
        yield Dashboard(browser, young), Dashboard(browser, grown)


@pytest.fixture
def young(pages):
    return pages[0]


@pytest.fixture
def grown(pages):
    return pages[1]


def number(cell):
    text = cell.replace("≈", "").replace("\N{MINUS SIGN}", "-").replace(" ", "").replace(",", "")
    return None if text == "—" else float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)


def assert_shows(cells, row, columns):
    """To the digits shown: three significant ones, or three decimals."""
    for cell, column in zip(cells, columns.split(), strict=True):
        assert number(cell) == (row[column] and pytest.approx(float(row[column]), rel=0.005, abs=0.00051)), column


def test_the_first_screen_has_each_verdict_the_cutoff_and_each_feed(shop, grown):
    shown = {(row[0], row[1]): row[2:] for row in grown.table("verdicts")}
    verdicts = {(row["label_name"], row["model_version"] or "all"): row for row in shop.rows("verdicts")}
    overall = {label: row["verdict"] for (label, version), row in verdicts.items() if version == "all"}
    assert set(shown) == {key for key, row in verdicts.items() if key[1] == "all" or row["verdict"] != overall[key[0]]}
    for key, (verdict, reason, *shares) in shown.items():
        assert verdict.replace(" ", "") == verdicts[key]["verdict"]
        assert verdicts[key]["reason"] in reason
        assert reason.startswith("≈") == verdicts[key]["is_weighted"]
        assert_shows(shares, verdicts[key], "coverage maturity")
    (feed,), ((name, day, *waits),) = shop.rows("feed_status"), grown.table("feeds")
    assert (name, day) == (feed["feed_name"], f"{feed['watched_through']:%Y-%m-%d}")
    assert_shows(waits, feed, "days_behind rows_waiting")
    for part in (grown.page.locator("#cutoff"), grown.card("verdicts"), grown.card("feeds")):
        box = part.bounding_box()
        assert box["y"] + box["height"] < grown.page.viewport_size["height"]


def test_rates_equal_the_marts_and_only_estimates_are_marked(shop, grown):
    rows = grown.table("rates")
    assert [row[0] for row in rows] == ["fast", "small"]
    for label, *cells, _ in rows:
        (rates,) = shop.rows("positive_rates", f"label_name = '{label}' and grain = 'overall'")
        (young,) = shop.rows("nowcast", f"label_name = '{label}' and grain = 'overall' and measure = 'positive_rate'")
        assert_shows(cells[:6], rates, "naive_rate usable_rate coverage maturity usable_rows eligible_rows")
        assert_shows(cells[6:], young, "cohort_rows known_so_far estimate estimate_low estimate_high")
        assert ["≈" in cell for cell in cells] == [False] * 8 + [True] * 3


def test_each_metric_equals_the_mart_with_its_coverage_and_bounds(shop, grown):
    shown = {(row[0], row[1]): row[2:8] for row in grown.table("metrics", "small")}
    metrics = shop.rows("model_metrics", "label_name = 'small' and grain in ('overall', 'model_version')")
    metrics = [row for row in metrics if row["metric"] != "calibration" and row["value"] is not None]
    assert len(shown) == 2 * len(metrics) > 0
    assert any(row["weighted_value"] for row in metrics)
    columns = ["value", "coverage", "worst_case", "best_case", "ci_low", "ci_high"]
    for row in metrics:
        version = row["model_version"] or "all"
        plain, weighted = shown[row["metric"], version], shown[f"{row['metric']}, weighted", version]
        assert_shows(plain, row, " ".join(columns))
        assert_shows(weighted, row, " ".join(f"weighted_{column}" for column in columns))
        assert "≈" not in plain[0]
        assert "≈" in weighted[0] or row["weighted_value"] is None


def test_the_other_tables_equal_their_marts(shop, grown):
    (guardrail,), (cells,) = shop.rows("guardrails"), grown.table("guardrails")
    columns = "value coverage champion_value champion_coverage difference ci_low ci_high allowed_difference"
    assert_shows(cells[4:6] + cells[7:], guardrail, columns)

    (proxy,) = shop.rows("proxy_audit", "grain = 'overall'")
    columns = "proxy_rate target_rate target_rate_among_proxy_1 target_rate_among_proxy_0"
    columns += " follow_up_among_proxy_1 follow_up_among_proxy_0 both_usable_rows"
    assert_shows(grown.table("proxies")[0][5:], proxy, columns)

    (restated,) = shop.rows("restatements", "label_name = 'small' and grain = 'overall' and metric = 'brier'")
    (cells,) = (row for row in grown.table("restatements", "small") if row[1] == "brier, weighted")
    assert_shows(cells[2:7], restated, "published_value published_coverage current_value current_coverage difference")

    ranks = sorted(shop.rows("position_propensities"), key=lambda row: row["rank"])
    assert len(ranks) == 2
    columns = "rank share_of_traffic randomised_rows click_rate coverage propensity ci_low ci_high weight"
    for cells, row in zip(grown.table("propensities"), ranks, strict=True):
        assert_shows(cells[2:-1], row, columns)


CHARTS = [
    ("status", "; withheld; .*Rows: ", "label_coverage", "grain = 'period' and status = 'withheld'", "row_count"),
    ("maturity", "; Labels settled; .*Share: ", "maturity_curve", "grain = 'overall'", "share_with_outcome"),
    ("cohort_rates", "; Naive: ", "positive_rates", "grain = 'period'", "naive_rate"),
    ("cohort_rates", "; Usable: ", "positive_rates", "grain = 'period'", "usable_rate"),
    ("cohort_rates", r"\(estimate\): ", "nowcast", "grain = 'period' and measure = 'positive_rate'", "estimate"),
    ("calibration", "; Mean score: ", "model_metrics", "grain = 'overall' and score_bin > 0", "mean_score"),
    ("survival", r"Incidence \(estimate\): ", "survival_curve", "grain = 'overall'", "incidence"),
]


@pytest.mark.parametrize(("board", "series", "mart", "where", "column"), CHARTS, ids=[chart[4] for chart in CHARTS])
def test_charts_draw_the_marts(shop, grown, board, series, mart, where, column):
    drawn = [re.search(rf"^\d.*{series}([\d.%]+)", mark) for mark in set(grown.marks(board, "small"))]
    expected = [row[column] for row in shop.rows(mart, f"label_name = 'small' and {where} and {column} is not null")]
    assert expected
    assert sorted(number(found[1]) for found in drawn if found) == pytest.approx(sorted(expected), abs=0.005)


def test_a_second_build_shows_new_data(young, grown):
    assert "2025-01-02 00:00" in young.page.inner_text("#cutoff")
    assert "2025-03-01 00:00" in grown.page.inner_text("#cutoff")
    assert [(row[0], row[6]) for row in young.table("rates")] == [("small", "5")]
    assert [(row[0], row[6]) for row in grown.table("rates")] == [("fast", "237"), ("small", "237")]


def test_users_text_stays_text(grown):
    names = {row[0].replace(" ", "") for row in grown.table("slices", "small")[:2]}
    assert names == {f"shop:{name}".replace(" ", "") for name in (SCRIPT, TEMPLATE)}
    assert grown.page.evaluate("window.ran") is None
    assert not any(script.startswith("window.ran") for script in grown.page.locator("script").all_text_contents())
    assert grown.page.locator("a").count() == 0


def test_empty_marts_say_why(young):
    reasons = {"proxies": "proxy_for", "guardrails": "labelclock_guardrails", "propensities": "position_bias"}
    for board, key in reasons.items():
        assert key in young.card(board).locator(".empty").inner_text()
    assert "labelclock_publish" in young.card("restatements", "small").inner_text()
    assert "no scored row is mature" in young.card("calibration", "small").inner_text()
    assert "no eligible predictions" in young.card("metrics", "idle").inner_text()
    assert young.page.locator("[data-label=idle] svg").count() == 0


def test_it_asks_nothing_of_the_network(pages):
    for shown in pages:
        assert shown.requests == [shown.page.url]
        assert shown.errors == []  # A request that the page's policy blocks is logged here.
        assert shown.page.evaluate("[...document.fonts].some(font => font.status == 'loaded')")


def test_a_phone_shows_the_verdicts_without_scrolling_sideways(young):
    young.page.set_viewport_size({"width": 390, "height": 844})
    assert not young.card("verdicts").is_visible()
    assert young.card("verdicts_narrow").is_visible()
    assert young.table("verdicts_narrow")[0][1].startswith("wait-for-maturity: ")
    assert young.page.evaluate("document.documentElement.scrollWidth") == 390


@pytest.mark.usefixtures("pages")
def test_a_failure_is_explained_and_keeps_the_last_page(shop):
    before = (shop.folder / "target/dashboard.html").read_bytes()
    done = run_dashboard(shop.folder, "--target", "absent")
    assert done.returncode == 1
    assert "absent" in done.stderr
    assert "Traceback" not in done.stderr
    assert (shop.folder / "target/dashboard.html").read_bytes() == before
    assert "has no dbt_project.yml" in run_dashboard(shop.folder, "--project-dir", "models").stderr


@pytest.mark.usefixtures("pages")
def test_after_a_failed_guard_the_page_says_not_to_trust_it(shop, young, grown):
    assert young.page.locator(".alarm").count() == grown.page.locator(".alarm").count() == 0
    shop.query("insert into {own}.small_o (id, prediction_id) values ('undated', 'o1')")
    del shop.vars["labelclock_publish"]
    shop.refusal("build", "--select", "+labelclock__verdicts", "--write-json")
    for words in ("failed in labelclock__no_rejected_rows", "older than the last load"):
        assert run_dashboard(shop.folder).returncode == 0
        assert words in (shop.folder / "target/dashboard.html").read_text()
        (shop.folder / "target/run_results.json").unlink(missing_ok=True)

"""The projects in examples/, on public data, against separate computations and the data's published figures."""

import os
from collections import Counter, defaultdict
from datetime import datetime, timedelta
from importlib.metadata import distribution

import pandas as pd
import pytest
from harness.project import REPOSITORY, ExistingProject
from harness.selection import LABELS_ALONE
from reference.clock import add

pytestmark = pytest.mark.engines("duckdb")


def example(tmp_path, name):
    return ExistingProject(tmp_path, REPOSITORY / "examples" / name)


def test_online_retail(tmp_path, data_folder, monkeypatch):
    monkeypatch.setenv("LABELCLOCK_DATA", str(data_folder))
    project = example(tmp_path, "online_retail")
    assert project.dbt("build").nodes("warn") == {"feeds_are_fresh"}
    labels = pd.DataFrame(
        project.query("select prediction_id, predicted_at, status, label, is_usable, outcome_count from {marts}.labels")
    )
    labels = labels.set_index(labels.prediction_id.astype(int)).sort_index()

    lines = pd.read_parquet(data_folder / "online_retail.parquet").sort_values("InvoiceDate", kind="stable")
    is_cancellation = lines.InvoiceNo.str.startswith("C")
    sales = lines[~is_cancellation & (lines.Quantity > 0)].assign(
        sale=lambda s: s.index, sold_at=lambda s: s.InvoiceDate
    )
    cancellations = lines[is_cancellation]
    with_customer = [rows.dropna(subset="CustomerID") for rows in (cancellations, sales)]
    pairs = pd.merge_asof(*with_customer, on="InvoiceDate", by=["CustomerID", "StockCode"]).dropna(subset="sale")
    delay, month = pairs.InvoiceDate - pairs.sold_at, timedelta(days=30)
    assert (len(sales), len(cancellations), len(pairs), (delay <= month).sum()) == (531_285, 9_288, 7_599, 5_977)

    counts = pairs[delay < month].sale.astype(int).value_counts().reindex(sales.index, fill_value=0)
    is_mature, is_watched = sales.sold_at + month <= cancellations.InvoiceDate.max(), sales.CustomerID.notna()
    status = (
        is_mature.map({True: "negative", False: "censored"})
        .where(is_watched, "missing_follow_up")
        .mask(counts > 0, "positive")
    )
    assert labels.status.to_dict() == status.to_dict()
    assert labels[labels.is_usable].outcome_count.to_dict() == counts[is_mature & is_watched].to_dict()
    assert (labels.status == "missing_follow_up").sum() == 133_361

    unmatched = Counter(row["reason"] for row in project.rows("unmatched_outcomes"))
    assert (unmatched["no_key"], unmatched["unknown_key"] + unmatched["before_every_window"]) == (383, 1_306)
    assert unmatched.total() == 9_288 - (delay < month).sum()

    last_month = labels[labels.predicted_at > labels.predicted_at.max() - month]
    naive_rate, usable_rate = last_month.label.fillna(0).mean(), labels[labels.is_usable].label.mean()
    readme = (REPOSITORY / "examples" / "README.md").read_text()
    assert [rate for rate in (f"{naive_rate:.2%}", f"{usable_rate:.2%}") if rate not in readme] == []


def test_cisa_catalogue(tmp_path, data_folder, monkeypatch):
    """Set LABELCLOCK_ALL_COMMITS to load all 78 commits, and not every 19th."""
    monkeypatch.setenv("LABELCLOCK_DATA", str(data_folder))
    versions = pd.read_parquet(data_folder / "cisa_kev_versions.parquet").sort_values("committed_at")
    versions["committed_at"] = versions.committed_at.dt.tz_localize(None)
    commits = list(
        pd.read_csv(data_folder / "cisa_kev_heartbeat.csv", parse_dates=["committed_at"]).committed_at.dt.tz_localize(
            None
        )
    )

    def expected(cutoff, through):
        watched = max(commit for commit in commits if commit <= min(cutoff, through))
        shown = versions[versions.committed_at <= through]
        known = shown[(shown.committed_at <= cutoff) & (shown.knownRansomwareCampaignUse == "Known")].groupby("cveID")
        tied_at = known.committed_at.min()[~known.is_withdrawn.last()].to_dict()
        statuses = {}
        for entry, added in zip(shown.cveID, pd.to_datetime(shown.dateAdded), strict=True):
            end, tied = added + timedelta(days=90), tied_at.get(entry, datetime.max)
            rules = {
                "positive": tied < end,
                "missing_follow_up": added < datetime(2025, 1, 28),
                "censored": end > watched,
                "negative": True,
            }
            if added <= cutoff:
                statuses[entry] = next(status for status, fits in rules.items() if fits)
        return statuses

    project = example(tmp_path, "cisa_kev")
    for commit in commits if os.environ.get("LABELCLOCK_ALL_COMMITS") else [*commits[:-2:19], commits[-1]]:
        monkeypatch.setenv("THROUGH_COMMIT", f"{commit}+00")
        project.dbt(*["build"] if commit == commits[-1] else ["run", *LABELS_ALONE])
        assert {row["prediction_id"]: row["status"] for row in project.rows("labels")} == expected(
            datetime.now(), commit
        )

    history = project.rows("label_history")
    for cutoff in [datetime(2025, month, 10) for month in range(2, 9)]:
        found = {
            r["prediction_id"]: r["status"]
            for r in history
            if r["known_from"] <= cutoff < (r["known_to"] or datetime.max)
        }
        assert found == expected(cutoff, commits[-1])
    past = project.query(project.inline("{{ labelclock.labels_as_of('2025-06-10') }}"))
    assert {row["prediction_id"]: row["status"] for row in past} == expected(datetime(2025, 6, 10), commits[-1])

    outcomes = project.rows("outcome_events")
    assert (len(project.rows("labels")), len(project.rows("heartbeats"))) == (1_405, 78)
    assert len({row["outcome_id"] for row in outcomes}) == 293


def test_cdnow(tmp_path, monkeypatch):
    folder = distribution("lifetimes").locate_file("lifetimes/datasets")
    monkeypatch.setenv("CDNOW_SAMPLE", str(folder / "CDNOW_sample.txt"))
    project = example(tmp_path, "cdnow")
    project.dbt("build", "--warn-error")

    def counts(label):
        return {
            int(row["prediction_id"]): row["outcome_count"]
            for row in project.rows("training_set", f"label_name = '{label}'")
        }

    published = pd.read_csv(folder / "cdnow_customers_summary.csv").set_index("ID").frequency
    assert counts("repeats_in_calibration") == published.to_dict()
    assert (len(published), published.sum()) == (2_357, 2_457)

    days = defaultdict(set)
    for line in (folder / "CDNOW_sample.txt").read_text().splitlines():
        days[int(line.split()[1])].add(datetime.strptime(line.split()[2], "%Y%m%d"))
    assert counts("repeats_6m") == {
        id: sum(min(own) < day < add(min(own), "6 months") for day in own) for id, own in days.items()
    }


def test_oulad(tmp_path, data_folder, monkeypatch):
    monkeypatch.setenv("LABELCLOCK_DATA", str(data_folder))
    project = example(tmp_path, "oulad")
    project.dbt("build", "--warn-error")

    students, registrations = (
        pd.read_parquet(data_folder / f"oulad_student_{name}.parquet") for name in ("info", "registration")
    )
    rows = students.merge(registrations)
    rows.index = rows.code_module + "/" + rows.code_presentation + "/" + rows.id_student.astype(str)
    withdrew, day = rows.final_result == "Withdrawn", rows.date_unregistration.astype(float)
    assert (len(rows), (day < 0).sum(), (withdrew & day.isna()).sum()) == (32_593, 2_678, 93)

    status = withdrew.map({True: "positive", False: "negative"}).mask(withdrew & (day < 0), "ineligible")
    assert {row["prediction_id"]: row["status"] for row in project.rows("labels")} == status.to_dict()
    overruled = rows[~withdrew & day.notna()]
    revised = {row["prediction_id"] for row in project.rows("label_revisions", "old_label = 1")}
    assert (len(overruled), revised) == (9, set(overruled[overruled.date_unregistration >= 0].index))

    readme = (REPOSITORY / "examples" / "README.md").read_text()
    assert [count for count in status.value_counts() if f"{count:,}" not in readme] == []

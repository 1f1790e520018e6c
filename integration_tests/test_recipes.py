"""The declarations of docs/recipes.md, each on a few rows whose labels follow from its text."""

import re

import pytest
import yaml
from harness.project import REPOSITORY

pytestmark = pytest.mark.engines("duckdb")
TABLES = {
    "sales": "sale_id,sold_at back,2025-03-03T10:00 kept,2025-03-03T10:00 lost,2025-03-03T10:00",
    "parcels": """scan_id,sale_id,scan,scanned_at 1,back,delivered,2025-03-06T10:00 2,kept,delivered,2025-03-06T10:00
        3,back,returned,2025-04-09T10:00 4,kept,returned,2025-06-01T10:00""",
    "transfers": """transfer_id,sent_at,was_declined,is_foreign,is_point_of_sale,is_new_account,stated_at
        wrong,2025-03-03T10:00,no,false,false,false,2025-03-31T12:00
        denied,2025-03-03T10:00,no,false,true,false,2025-03-31T12:00 blocked,2025-03-03T10:00,yes,false,false,false,""",
    "claims": """claim_id,transfer_id,stage,noticed_at,updated_at 1,wrong,error_confirmed,2025-05-30T10:00,2025-07-01
        2,denied,denied,2025-05-01T10:00,2025-09-15""",
    "reviews": "review_id,loan_id,reviewed_at day_91,a,2025-01-15 day_90,b,2025-01-15 already,a,2025-05-01",
    "arrears": "snapshot_id,loan_id,days_past_due,taken_at 1,a,91,2025-04-16 2,b,90,2025-04-15 3,b,0,2026-06-01",
    "checkups": "checkup_id,member_id,scored_at stays,a,2025-02-01 leaves,b,2025-02-01",
    "logins": "login_id,member_id,logged_in_at 1,a,2025-02-20 2,b,2025-04-01",
    "ads": "ad_id,user_id,shown_at clicked,a,2025-02-01T10:00 only_seen,a,2025-02-02T10:00",
    "ad_clicks": "click_id,ad_id,clicked_at 1,clicked,2025-02-01T10:05",
    "conversions": "conversion_id,user_id,converted_at 1,a,2025-02-03 2,b,2025-04-01",
    "checks": "check_id,pump,checked_at fails,a,2025-02-01 repaired,b,2025-02-01 runs,c,2025-02-01",
    "maintenance": "entry_id,pump,kind,happened_at 1,a,failure,2025-02-05 2,b,repair,2025-02-03 3,c,repair,2025-04-01",
}
LONG_PATH_FLAGS = ["is_foreign", "is_point_of_sale", "is_new_account"]
STATUSES = {
    "sent_back": {"back": "positive", "kept": "negative", "lost": "missing_follow_up"},
    "in_error": {"wrong": "positive", "denied": "negative", "blocked": "withheld"},
    "defaulted": {"day_91": "positive", "day_90": "negative", "already": "ineligible"},
    "churned": {"stays": "negative", "leaves": "positive"},
    "converted": {"clicked": "positive", "only_seen": "negative"},
    "failed": {"fails": "positive", "repaired": "missing_follow_up", "runs": "negative"},
}


def test_each_recipe_gives_its_labels(project):
    for block in re.findall(r"```yaml\n(.*?)```", (REPOSITORY / "docs/recipes.md").read_text(), re.DOTALL):
        for name, declared in yaml.safe_load(block).items():
            project.vars.setdefault(name, {}).update(declared)
    for name, rows in TABLES.items():
        project.table(f"raw_{name}", "\n".join(rows.split()), **dict.fromkeys(LONG_PATH_FLAGS, "boolean"))
        project.file(f"models/{name}.sql", f"select * from {{{{ source('raw', 'raw_{name}') }}}}")
    project.load()
    found = {}
    for row in project.rows("labels"):
        found.setdefault(row["label_name"], {})[row["prediction_id"]] = row["status"]
    assert found == STATUSES
    transfers = project.rows("labels", "label_name = 'in_error' and prediction_id <> 'blocked'")
    assert {row["prediction_id"]: (row["matures_at"].date() - row["window_end"].date()).days for row in transfers} == {
        "wrong": 45,
        "denied": 90,
    }

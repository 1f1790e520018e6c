"""Labels that wait for an earlier event: a business-day clock with a start event, and a funnel. Each has a baseline."""

from pathlib import Path

import duckdb
from harness.project import Project

from benchmarks import events
from benchmarks.events import END, GRACE_DAYS, HORIZON_DAYS

BUSINESS_DAYS = 20
INPUTS = f"""
    {{{{ config(materialized='table') }}}}
    with predictions as not materialized (
        select * from {{{{ source('raw', 'predictions') }}}} where predicted_at <= '{END}'
    ),
    known as (select * from {{{{ source('raw', 'outcomes') }}}} where observed_at <= '{END}'),
    steps as (select * from {{{{ source('raw', 'steps') }}}} where occurred_at <= '{END}'),
    watermarks as (
        select step_watermark, least(step_watermark, outcome_watermark) as watermark
        from (select max(occurred_at) as step_watermark from steps)
        cross join (select max(observed_at) as outcome_watermark from known)
    ),
    live as (
        select prediction_id, occurred_at from known
        qualify row_number() over (partition by id order by observed_at desc) = 1 and state = 'confirmed'
    ),
    joined as (
        select predictions.*, steps.occurred_at as step_at, live.occurred_at as outcome_at, watermarks.*
        from predictions
        left join steps on predictions.id = steps.prediction_id
        left join live on predictions.id = live.prediction_id
        cross join watermarks
    )
"""
COLUMNS = "predicted_at, score, model_version, country, device, category"
BASELINES = {
    "clock": f"""{INPUTS},
        days as (
            select day::date as day, count_if(isodow(day) < 6) over (order by day) as business_index
            from range(date '2024-12-01', date '2026-06-01', interval 1 day) as days (day)
        ),
        deadlines as (
            select days.day, min(due.day) + 1 as window_end
            from days inner join days as due on due.business_index = days.business_index + {BUSINESS_DAYS}
            group by all
        )
        select
            id, {COLUMNS},
            coalesce(window_end + {GRACE_DAYS} <= watermark, false) as is_usable,
            case when outcome_at < window_end then 1 when is_usable then 0 end as label
        from joined left join deadlines on step_at::date = day
    """,
    "funnel": f"""{INPUTS}
        select
            id || step_index as id, {COLUMNS},
            if(
                step_index = 1, predicted_at + interval 1 day <= step_watermark,
                predicted_at + interval {1 + HORIZON_DAYS + GRACE_DAYS} days <= watermark
            ) as is_usable,
            case
                when step_index = 1 and step_at is not null then 1
                when outcome_at >= step_at and outcome_at < step_at + interval {HORIZON_DAYS} days then 1
                when is_usable then 0
            end as label
        from joined cross join (values (1), (2)) as step_indexes (step_index)
    """,
}


def write_steps(directory: Path) -> None:
    """A fifth of the predictions have an event within a day."""
    duckdb.execute(f"""
        copy (
            select
                id, id as prediction_id, predicted_at + to_seconds(hash(id) // 5 % 86400) as occurred_at,
                occurred_at as loaded_at
            from '{directory}/predictions.parquet'
            where hash(id) % 5 = 0
            order by occurred_at
        ) to '{directory}/steps.parquet'
    """)


def declare_path(project: Project, path: str) -> None:
    events.declare(project, "linked")
    project.tables.add("steps")
    project.feeds["steps"] = {key: key for key in ["id", "prediction_id", "occurred_at", "loaded_at"]} | {
        "source": ["raw", "steps"],
        "observed_at": "occurred_at",
        "history": "complete",
        "watched_since": events.START,
    }
    label = project.labels["label_0"]
    if path == "clock":
        project.vars["labelclock_calendars"] = {"weekdays": {"timezone": "UTC", "holidays": [], "years": [2024, 2027]}}
        label |= {"calendar": "weekdays", "horizon": f"{BUSINESS_DAYS} business days"}
        label["starts"] = {"outcomes": "steps", "longest_wait": "1 day"}
    else:
        first_step = {"outcomes": "steps", "positive": ["steps"], "horizon": "1 day", "grace": "0 days"}
        project.labels["first_step"] = label | first_step
        label["given"] = "first_step"

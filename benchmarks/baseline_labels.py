"""The labels table that a careful user would write as a dbt model, for each attribution model."""

from datetime import datetime

from benchmarks.events import GRACE_DAYS, HORIZON_DAYS

KEY_TESTS = {"models": [{"name": "own_labels", "columns": [{"name": "id", "data_tests": ["unique", "not_null"]}]}]}
WINDOW_END = f"predicted_at + interval '{HORIZON_DAYS} days'"
POSITIVE_IDS = {
    "linked": f"""
        select distinct predictions.id from live inner join predictions on prediction_id = predictions.id
        where occurred_at >= predicted_at and occurred_at < {WINDOW_END}""",
    "last": f"""
        select distinct predictions.id
        from live asof join predictions on live.entity = predictions.entity and occurred_at >= predicted_at
        where occurred_at < {WINDOW_END}""",
}
POSITIVE_JOINS = {
    credit: (f"left join ({select}) as positives on predictions.id = positives.id", "positives.id is not null")
    for credit, select in POSITIVE_IDS.items()
} | {
    "every": (
        "asof left join live on predictions.entity = live.entity and predicted_at <= occurred_at",
        f"occurred_at < {WINDOW_END}",
    )
}


def select_labels(credit: str, cutoff: datetime) -> str:
    join, is_positive = POSITIVE_JOINS[credit]
    return f"""
        {{{{ config(materialized='table') }}}}
        with predictions as not materialized (
            select * from {{{{ source('raw', 'predictions') }}}} where predicted_at <= '{cutoff}'
        ),
        known as (select * from {{{{ source('raw', 'outcomes') }}}} where observed_at <= '{cutoff}'),
        live as (
            select prediction_id, entity, occurred_at from known
            qualify row_number() over (partition by id order by observed_at desc) = 1 and state = 'confirmed'
        )
        select
            predictions.id, predicted_at, score, model_version, country, device, category,
            predicted_at + interval '{HORIZON_DAYS + GRACE_DAYS} days' <= watermark as is_usable,
            case when {is_positive} then 1 when is_usable then 0 end as label
        from predictions
        {join}
        cross join (select max(observed_at) as watermark from known)
    """

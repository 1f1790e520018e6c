"""The dbt project that a careful user would write: a labels table, two key tests, and seven metrics at six grains."""

from harness.project import Project

from benchmarks.baseline_labels import KEY_TESTS, select_labels
from benchmarks.events import END

GRAINS = ["'all'", "model_version", "date_trunc('week', predicted_at)", "country", "device", "category"]
GRAIN_METRICS = """
    select
        '{index}' as grain,
        cast(member as varchar) as member,
        avg(label) as positive_rate,
        avg((label = decision)::int) as accuracy,
        sum(label * decision) / sum(decision) as precision,
        sum(label * decision) / sum(label) as recall,
        avg(power(score - label, 2)) as brier,
        avg(-ln(if(label = 1, score, 1 - score))) as log_loss,
        (sum(score_rank * label) - sum(label) * (sum(label) + 1) / 2) / (sum(label) * sum(1 - label)) as roc_auc
    from (
        select
            {grain} as member, label, score, (score > 0.9)::int as decision,
            rank() over (partition by {grain} order by score) as score_rank
        from {{{{ ref('own_labels') }}}}
        where is_usable
    )
    group by member
"""


def write_baseline(project: Project) -> None:
    """Its scores have no ties, so plain ranks give the exact ROC AUC."""
    metrics = " union all ".join(GRAIN_METRICS.format(index=index, grain=grain) for index, grain in enumerate(GRAINS))
    project.file("models/own_labels.sql", select_labels("last", END))
    project.file("models/own_metrics.sql", "{{ config(materialized='table') }}" + metrics)
    project.file("models/own.yml", KEY_TESTS)

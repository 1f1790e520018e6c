{#- The inputs and readers of the two score summaries. -#}

{#- The mature eligible rows of `graded` in a large project. Those of a weighted label come again with their weights. -#}
{% macro select_sampled_rows(monitoring) -%}
{%- set weighted_names = monitoring.monitors.values() | selectattr('is_weighted') | map(attribute='label_name') | list -%}
{%- for is_weighted in [false] + ([true] if weighted_names else []) %}
select
    graded.*,
    {{ is_weighted | lower }} as is_weighted,
    {{ labelclock.as_double('sign * coalesce(pass_weight, 1)' if is_weighted else 'sign') }} as weight,
    {{ labelclock.get_rank_bin('score') }} as rank_bin
from {{ ref('labelclock__graded') }} as graded
where is_mature and status <> 'ineligible'
    {%- if is_weighted %} and label_name in ({{ labelclock.text_list(weighted_names) }}) and not {{ labelclock.is_stood_for() }}{% endif %}
{{ 'union all' if not loop.last }}
{%- endfor %}
{%- endmacro %}


{#- As all_metrics, for the labels `names`, from `entity_buckets` and `rank_metrics`. -#}
{% macro select_binned_metrics(names, is_weighted, clustering_count) -%}
{%- set cells %}(
    select
        group_key, score_bin, cluster_index, cluster_id, is_usable, y, d, rank_bin as score, row_count, weight,
        case when rank_bin >= 0 then 1 else 0 end as likelier_label,
        {%- for name in labelclock.get_score_terms() if name != 'likelier_label' %}
        {{ name }} / weight as {{ name }},
        {%- endfor %}
        case when value_sign is not null then {{ labelclock.as_double('coalesce(value_sum, 0)') }} / weight end as v
    from {{ ref('labelclock__entity_buckets') }}
    where label_name in ({{ labelclock.text_list(names) }}) and {{ 'not' if not is_weighted }} is_weighted
){% endset -%}
{%- set rank_values %}(
    select group_key, 0 as score_bin, roc_auc, average_precision
    from {{ ref('labelclock__rank_metrics') }}
    where {{ 'not' if not is_weighted }} is_weighted
){% endset -%}
select
    group_key, case when score_bin > 0 then 'calibration' else metric end as metric,
    {{ (labelclock.get_figure_types() | list)[2:] | join(', ') }}
from ({{ labelclock.measure(
    cells, ['group_key', 'score_bin'], labelclock.model_metric_names(), is_weighted, clustering_count, rank_values) }}) as measured
where score_bin = 0 or metric = 'positive_rate'
{%- endmacro %}

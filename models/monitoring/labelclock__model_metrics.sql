{{ config(alias='model_metrics') }}
{%- set monitoring, names = labelclock.monitoring(), labelclock.model_metric_names() %}
{%- set mature = "(select * from " ~ labelclock.get_graded_rows() ~ " where is_mature and status <> 'ineligible')" %}
{%- set binned_names = labelclock.list_binned_labels() %}
{%- set exact = dict(monitoring, monitors=dict(monitoring.monitors.items() | rejectattr(0, 'in', binned_names))) %}
{%- set figure_names = ['value', 'ci_low', 'ci_high', 'lowest', 'highest'] %}

with settings as (
    {{ labelclock.monitor_settings(monitoring) }}
),

{% for name, is_weighted in {'measured': false, 'weighted': true}.items() %}
{%- set monitors = dict(monitoring.monitors.items() | selectattr('1.is_weighted' if is_weighted else '1')) %}
{%- set exact_monitors = dict(monitors.items() | rejectattr(0, 'in', binned_names)) %}
{{ name }} as (
    {{ labelclock.all_metrics(
        dict(monitoring, monitors=exact_monitors), mature, [], is_weighted, monitoring.clustering_count
    ) if exact_monitors else labelclock.no_rows(labelclock.get_figure_types()) }}
    {% if exact_monitors | length < monitors | length %}
    union all
    {{ labelclock.select_binned_metrics(binned_names, is_weighted, monitoring.clustering_count) }}
    {% endif %}
),
{% endfor %}

bins as (
    select
        group_key,
        score_bin,
        count(*) as mature_rows,
        count(case when is_usable then 1 end) as usable_rows,
        avg(case when is_usable then score end) as mean_score
    from ({{ labelclock.by_score_bin(exact, mature) }}) as binned
    group by group_key, score_bin

    union all

    select
        group_key,
        score_bin,
        cast(sum(row_count) as bigint) as mature_rows,
        cast(sum(case when is_usable then row_count else 0 end) as bigint) as usable_rows,
        sum(case when is_usable then score_sum end) / sum(case when is_usable then row_count end) as mean_score
    from {{ ref('labelclock__entity_buckets') }}
    where
        score_bin > 0 and cluster_index = 1 and not is_weighted
        and label_name in ({{ labelclock.text_list(binned_names) }})
    group by group_key, score_bin
),

errors as (
    select
        group_key,
        max(roc_auc_error) as roc_auc_error,
        max(average_precision_error) as average_precision_error
    from {{ ref('labelclock__rank_metrics') }}
    where label_name in ({{ labelclock.text_list(binned_names) }})
    group by group_key
),

-- Each group gets each metric, so that one which is undefined can say why.
wanted as (
    select
        metric_groups.group_key,
        metrics.metric,
        0 as score_bin,
        metric_groups.mature_rows,
        metric_groups.usable_rows,
        {{ labelclock.null_of('double') }} as mean_score,
        metric_groups.is_probability or metrics.metric not in ({{ labelclock.metrics_with('needs_probability') }})
            as is_apt
    from {{ ref('labelclock__metric_groups') }} as metric_groups
    inner join settings on metric_groups.label_name = settings.label_name
    cross join {{ labelclock.metric_names(names) }}
    where settings.is_graded or metrics.metric = 'positive_rate'

    union all

    select
        bins.group_key,
        'calibration' as metric,
        bins.score_bin,
        bins.mature_rows,
        bins.usable_rows,
        bins.mean_score,
        true as is_apt
    from bins
    inner join {{ ref('labelclock__metric_groups') }} as metric_groups on bins.group_key = metric_groups.group_key
    where metric_groups.is_probability
),

figures as (
    select
        wanted.*,
        {{ labelclock.columns_of('measured', figure_names + ['standard_error']) }},
        {%- for name in figure_names %}
        weighted.{{ name }} as weighted_{{ name }},
        {%- endfor %}
        coalesce(measured.evaluated_rows, 0) as evaluated_rows,
        coalesce(measured.entities, 0) as entities,
        wanted.metric in ({{ labelclock.metrics_with('is_loss') }}) as is_loss
    from wanted
    left join measured
        on {{ labelclock.equal_on('wanted', 'measured', ['group_key', 'metric', 'score_bin']) }} and wanted.is_apt
    left join weighted
        on {{ labelclock.equal_on('wanted', 'weighted', ['group_key', 'metric', 'score_bin']) }} and wanted.is_apt
)

select
    {{ labelclock.group_names('metric_groups') }},
    figures.metric,
    nullif(figures.score_bin, 0) as score_bin,
    figures.mean_score,
    {%- for name, figure in [('estimate', 'value'), ('estimate_low', 'ci_low'), ('estimate_high', 'ci_high')] %}
    case
        when metric_groups.weighted_reason is null then figures.weighted_{{ figure }}
        when metric_groups.weighted_reason = 'no_pass_probability' then figures.{{ figure }}
    end as {{ name }},
    {%- endfor %}
    figures.value,
    {{ labelclock.ratio('figures.usable_rows', 'figures.mature_rows') }} as coverage,
    case when figures.is_loss then figures.highest else figures.lowest end as worst_case,
    case when figures.is_loss then figures.lowest else figures.highest end as best_case,
    figures.ci_low,
    figures.ci_high,
    figures.standard_error,
    case
        when figures.value is null then null
        when figures.metric = 'roc_auc' then coalesce(errors.roc_auc_error, 0)
        when figures.metric = 'average_precision' then coalesce(errors.average_precision_error, 0)
        else 0
    end as error_bound,
    case
        when not figures.is_apt then 'score_is_no_probability'
        when figures.usable_rows = 0 then 'no_usable_rows'
        when figures.evaluated_rows = 0
            then {% call(_, metric) labelclock.for_metric(names) %}'{{ metric.lacks }}'{% endcall %}
        when figures.value is null
            then {% call(_, metric) labelclock.for_metric(names) %}'{{ metric.undefined }}'{% endcall %}
        when figures.ci_low is null then 'one_entity'
    end as reason,
    {%- for name, figure in {
        'value': 'figures.weighted_value',
        'coverage': 'metric_groups.weighted_coverage',
        'worst_case': 'case when figures.is_loss then figures.weighted_highest else figures.weighted_lowest end',
        'best_case': 'case when figures.is_loss then figures.weighted_lowest else figures.weighted_highest end',
        'ci_low': 'figures.weighted_ci_low',
        'ci_high': 'figures.weighted_ci_high',
    }.items() %}
    case when metric_groups.weighted_reason is null then {{ figure }} end as weighted_{{ name }},
    {%- endfor %}
    metric_groups.weighted_reason,
    metric_groups.eligible_rows,
    figures.mature_rows,
    figures.usable_rows,
    figures.evaluated_rows,
    figures.entities,
    {%- for name in ['min', 'p25', 'median', 'p75', 'max'] %}
    metric_groups.age_days_{{ name }},
    {%- endfor %}
    metric_groups.cutoff,
    metric_groups.load_id,
    metric_groups.definition_hash
from figures
inner join {{ ref('labelclock__metric_groups') }} as metric_groups on figures.group_key = metric_groups.group_key
left join errors on figures.group_key = errors.group_key

{{ config(alias='restatements') }}
{%- set monitoring = labelclock.monitoring() %}
{%- set reports = labelclock.restated_reports(labelclock.last_load()) %}
{#- With no report, there is no group to plan for. #}
{%- set monitoring = monitoring if reports else dict(monitoring, monitors={}) %}
{%- set is_restated = 'report_number in (' ~ reports | map(attribute='number') | join(', ') ~ ')'
    if reports else '1 = 0' %}
{%- set columns = [labelclock.grain_columns(monitoring), 'is_usable, label, score, decision, outcome_value'] %}
{%- set weighted = dict(monitoring, monitors=dict(monitoring.monitors.items() | selectattr('1.is_weighted'))) %}
{%- set columns = columns + (['status, pass_weight'] if weighted.monitors else []) %}
{%- set steps = ['erasure', 'definition', 'late_rows', 'revised_labels', 'matured_rows'] %}
{#- One step at a time takes a fifth of the memory. Step 0 has rows only after an erasure. #}
{%- set first_step = 0 if reports | selectattr('predates_erasure') | list else 1 %}
{%- set passes = range(first_step, steps | length) | list if reports and labelclock.prefers_small_sorts() else [] %}

with reports as (
    select
        report_number,
        cutoff
    from {{ ref('labelclock__published_reports') }}
    where {{ is_restated }}
),

cohorts as (
    select
        graded.*,
        reports.report_number,
        coalesce(earlier.is_mature, false) as was_mature,
        case when earlier.status = 'provisional' then earlier.provisional_label end as earlier_guess
    from {{ labelclock.get_graded_rows() }} as graded
    inner join reports on graded.predicted_at <= reports.cutoff
    left join {{ ref('labelclock__graded_then') }} as earlier
        on
            reports.report_number = earlier.report_number and earlier.step = 2 and earlier.is_primary
            and {{ labelclock.equal_on('graded', 'earlier', ['label_name', 'prediction_id']) }}
),

-- No interval is wanted, so all rows share one cluster.
stepped as {{ 'not materialized' if passes }} (
    select
        report_number,
        step,
        0 as cluster_key,
        {{ columns | join(', ') }}
    from {{ ref('labelclock__graded_then') }}
    where is_usable and {{ is_restated }}

    union all

    select
        cohorts.report_number,
        later.step,
        0 as cluster_key,
        {{ columns | join(', ') }}
    from cohorts
    cross join (values (3), (4)) as later (step)
    where cohorts.is_usable and (cohorts.was_mature or later.step = 4)
),

restated as (
    select
        report_number,
        group_key,
        metric,
        score_bin,
        is_weighted,
        {%- for _ in steps %}
        max(case when step = {{ loop.index0 }} then value end) as value_{{ loop.index0 }},
        {%- endfor %}
        max(case when step = 4 then evaluated_rows end) as evaluated_rows
    from (
        {% call(step) labelclock.union_over(passes or ['step'], {}) %}
        {%- for is_weighted in ([false, true] if weighted.monitors else [false]) %}
        {{ 'union all' if is_weighted }}
        select
            figures.*,
            {{ is_weighted | lower }} as is_weighted
        from ({{ labelclock.all_metrics(
            weighted if is_weighted else monitoring, '(select * from stepped where step = ' ~ step ~ ')',
            ['report_number', 'step'], is_weighted
        ) }}) as figures
        {%- endfor %}
        {% endcall %}
    ) as measured
    group by report_number, group_key, metric, score_bin, is_weighted
),

today as (
    select
        report_number,
        group_key,
        max(definition_hash) as definition_hash,
        {{ labelclock.ratio(
            'count(case when is_usable then 1 end)', "count(case when is_mature and status <> 'ineligible' then 1 end)"
        ) }} as coverage,
        {{ labelclock.ratio(
            'sum(case when is_usable then coalesce(pass_weight, 1) else 0 end)',
            "sum(case when is_mature and status <> 'ineligible' and not " ~ labelclock.is_stood_for()
            ~ ' then coalesce(pass_weight, 1) end)'
        ) }} as weighted_coverage,
        count(earlier_guess) as provisional_then,
        count(case when earlier_guess is not null and status <> 'provisional' then 1 end) as provisional_closed,
        count(case when status <> 'provisional' and earlier_guess <> coalesce(label, -1) then 1 end)
            as provisional_overturned
    from ({{ labelclock.by_grain(monitoring, 'cohorts') }}) as members
    group by report_number, group_key
),

-- A figure that was published with weights is restated with weights.
published as (
    select
        reports.*,
        reports.weighted_value is not null as is_weighted,
        coalesce(reports.weighted_value, reports.value) as estimate,
        {{ labelclock.get_group_key('model_version', 'period_start', 'slice_value') }} as group_key
    from {{ labelclock.stored('reports') }} as reports
    left join ({{ labelclock.select_config(
        labelclock.grain_members(monitoring), dict.fromkeys(['grain_label', 'grain', 'sliced_by', 'key_prefix'], 'text')
    ) }}) as grains
        on
            reports.label_name = grains.grain_label and reports.grain = grains.grain
            and coalesce(reports.slice_name, '') = coalesce(grains.sliced_by, '')
    where {{ is_restated }}
)

-- A step at which the figure is undefined changes nothing, so that the steps still add up.
{%- set known = ['published.estimate'] %}
select
    published.report_name,
    {{ labelclock.group_names('published') }},
    published.metric,
    published.score_bin,
    published.cutoff as published_cutoff,
    published.is_weighted,
    published.estimate as published_value,
    restated.value_4 as current_value,
    restated.value_4 - published.estimate as difference,
    {%- for step in steps %}
    case when restated.value_4 - published.estimate is not null then
        coalesce(restated.value_{{ loop.index0 }} - coalesce({{ known | reverse | join(', ') }}), 0)
    end as due_to_{{ step }},
    {%- do known.append('restated.value_' ~ loop.index0) %}
    {%- endfor %}
    case when published.is_weighted then published.weighted_coverage else published.coverage end as published_coverage,
    case when published.is_weighted then today.weighted_coverage else today.coverage end as current_coverage,
    published.evaluated_rows as published_rows,
    coalesce(restated.evaluated_rows, 0) as current_rows,
    today.definition_hash <> published.definition_hash as is_redefined,
    today.provisional_then,
    today.provisional_closed,
    today.provisional_overturned,
    {{ labelclock.ratio('today.provisional_overturned', 'today.provisional_closed') }} as share_overturned
from published
left join restated
    on
        {{ labelclock.equal_on('published', 'restated', ['report_number', 'group_key', 'metric', 'is_weighted']) }}
        and coalesce(published.score_bin, 0) = restated.score_bin
        and published.reason is distinct from 'score_is_no_probability'
left join today on {{ labelclock.equal_on('published', 'today', ['report_number', 'group_key']) }}

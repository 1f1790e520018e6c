{{ config(alias='guardrails') }}
{%- set monitoring, stops = labelclock.monitoring(), [] %}
{%- for guardrail in monitoring.guardrails %}
{%- for version in guardrail.stopped | unique(case_sensitive=true) %}
{%- do stops.append({'guardrail_name': guardrail.guardrail_name, 'model_version': version}) %}
{%- endfor %}
{%- endfor %}

with settings as (
    {{ labelclock.monitor_settings(monitoring) }}
),

declared as (
    {{ labelclock.select_records(
        monitoring.guardrails, {'guardrail_name': 'text', 'margin': 'double', 'harm': 'int'}
    ) }}
),

stops as (
    {{ labelclock.select_records(stops, {'guardrail_name': 'text', 'model_version': 'text'}) }}
),

-- Versions that ran at different times can raise the alarm, but the season could hide a harm, so they cannot pass.
judged as (
    select
        comparisons.*,
        (select max(metric_groups.load_id) from {{ ref('labelclock__metric_groups') }} as metric_groups) as load_id,
        declared.harm * declared.margin as allowed_difference,
        stops.model_version is not null as is_stopped,
        settings.min_coverage,
        settings.min_rows,
        least(comparisons.coverage, comparisons.champion_coverage) as lower_coverage,
        least(comparisons.usable_rows, comparisons.champion_usable_rows) as compared_rows,
        case
            when comparisons.reason is not null then comparisons.reason
            when least(declared.harm * comparisons.ci_low, declared.harm * comparisons.ci_high) > declared.margin
                then 'breached'
            when comparisons.basis = 'different_periods' then 'different_periods'
            when least(comparisons.coverage, comparisons.champion_coverage) < settings.min_coverage then 'low_coverage'
            when least(comparisons.usable_rows, comparisons.champion_usable_rows) < settings.min_rows
                then 'too_few_rows'
            when greatest(declared.harm * comparisons.ci_low, declared.harm * comparisons.ci_high) <= declared.margin
                then 'passed'
            else 'interval_spans_limit'
        end as finding
    from {{ ref('labelclock__comparisons') }} as comparisons
    inner join declared on comparisons.guardrail_name = declared.guardrail_name
    inner join settings on comparisons.label_name = settings.label_name
    left join stops on {{ labelclock.equal_on('comparisons', 'stops', ['guardrail_name', 'model_version']) }}
)

select
    guardrail_name,
    label_name,
    {{ labelclock.as_text("'model_version'") }} as grain,
    model_version,
    champion,
    metric,
    denominator,
    case when finding in ('breached', 'passed') then finding else 'not_yet_known' end as status,
    case when finding not in ('breached', 'passed') then finding end as reason,
    case
        {%- for condition, template in labelclock.get_guardrail_explanations() %}
        when {{ condition }} then {{ labelclock.sentence(template) }}
        {%- endfor %}
    end as explanation,
    is_stopped,
    allowed_difference,
    {{ [
        'basis', 'value', 'champion_value', 'difference', 'ci_low', 'ci_high', 'lowest_difference',
        'highest_difference', 'usable_rows', 'champion_usable_rows', 'coverage', 'champion_coverage', 'compared_from',
        'compared_through', 'is_weighted', 'load_id',
    ] | join(', ') }}
from judged

{{ config(alias='proxy_audit', enabled=labelclock.is_model_declared('proxy_audit')) }}
{%- set monitoring, load, interventions = labelclock.monitoring(), labelclock.last_load(), [] %}
{%- for name in monitoring.monitors.values() | map(attribute='proxy_for') | select | unique(case_sensitive=true) %}
{%- for source in monitoring.monitors[name].interventions %}{% do interventions.append((name, source)) %}{% endfor %}
{%- endfor %}
{%- set both = 'is_usable and target_is_usable' %}
{%- set counts = {
    'both_usable_rows': both,
    'proxy_1_target_1': both ~ ' and label = 1 and target_label = 1',
    'proxy_1_target_0': both ~ ' and label = 1 and target_label = 0',
    'proxy_0_target_1': both ~ ' and label = 0 and target_label = 1',
    'proxy_0_target_0': both ~ ' and label = 0 and target_label = 0',
    'unconfirmed_rows': 'is_usable and not target_is_usable',
} %}
{%- set means = {
    'proxy_rate': (both, 'label'),
    'target_rate': (both, 'target_label'),
    'accuracy_against_proxy': (both, '1 - abs(label - decided)'),
    'accuracy_against_target': (both, '1 - abs(target_label - decided)'),
    'days_sooner': (both, 'days_sooner'),
} %}
{%- for value in [1, 0] %}
{%- set group = 'is_usable and target_is_mature and label = ' ~ value %}
{%- do means.update({
    'follow_up_among_proxy_' ~ value: (group, 'case when target_is_usable then 1 else 0 end'),
    'interventions_among_proxy_' ~ value: (group, 'case when has_intervention then 1 else 0 end'),
    'target_rate_among_proxy_' ~ value: (both ~ ' and label = ' ~ value, 'target_label'),
}) %}
{%- endfor %}

-- depends_on: {{ labelclock.get_graded_rows() }}
with settings as (
    {{ labelclock.monitor_settings(monitoring) }}
),

paired as (
    {{ labelclock.proxy_rows(monitoring, interventions, load) }}
),

summed as (
    select
        group_key,
        {%- for name, condition in counts.items() %}
        count(case when {{ condition }} then 1 end) as {{ name }},
        {%- endfor %}
        {%- for name, (condition, term) in means.items() %}
        avg(case when {{ condition }} then {{ labelclock.as_double(term) }} end) as {{ name }},
        {%- endfor %}
        min(predicted_at) as first_at
    from ({{ labelclock.by_grain(monitoring, 'paired') }}) as members
    group by group_key
),

{% set edges = {} %}
{%- for value in [1, 0] %}
{%- set share = 'summed.target_rate_among_proxy_' ~ value %}
{%- set size = '(summed.proxy_{0}_target_1 + summed.proxy_{0}_target_0)'.format(value) %}
{%- for sign in '-+' %}
{%- do edges.update({sign ~ value: 'abs(' ~ labelclock.wilson(share, size, sign) ~ ' - ' ~ share ~ ')'}) %}
{%- endfor %}
{%- endfor %}
{%- set link = 'summed.target_rate_among_proxy_1 - summed.target_rate_among_proxy_0' %}
linked as (
    select
        summed.*,
        {{ labelclock.group_names('metric_groups') }},
        settings.proxy_for as target_name,
        targets.made_by,
        targets.min_coverage,
        targets.min_rows,
        coalesce(settings.champion, targets.champion) as champion,
        metric_groups.grain = 'model_version' and metric_groups.served_rows > 0 as is_served_version,
        {{ link }} as link,
        {{ link }} - {{ labelclock.combined_reach(edges['-1'], edges['+0']) }} as link_low,
        {{ link }} + {{ labelclock.combined_reach(edges['+1'], edges['-0']) }} as link_high
    from summed
    inner join {{ ref('labelclock__metric_groups') }} as metric_groups on summed.group_key = metric_groups.group_key
    inner join settings on metric_groups.label_name = settings.label_name
    inner join settings as targets on settings.proxy_for = targets.label_name
),

ordered as (
    select
        *,
        case when is_served_version then coalesce(champion, lag(model_version) over (
            partition by label_name, is_served_version order by first_at, model_version
        )) end as compared_with
    from linked
),

changes as (
    select
        ordered.*,
        earlier.model_version as baseline_version,
        ordered.proxy_rate - earlier.proxy_rate as proxy_change,
        ordered.target_rate - earlier.target_rate as target_change,
        coalesce(ordered.proxy_rate > earlier.proxy_rate and ordered.target_rate < earlier.target_rate, false)
            as is_diverging
    from ordered
    left join linked as earlier
        on
            ordered.label_name = earlier.label_name and ordered.compared_with = earlier.model_version
            and ordered.model_version <> earlier.model_version
),

judged as (
    select
        *,
        case
            when made_by = 'rule' then 'target_made_by_rule'
            when least(coalesce(follow_up_among_proxy_1, 1), coalesce(follow_up_among_proxy_0, 1)) < min_coverage
                then 'group_not_followed_up'
            when both_usable_rows < min_rows or link is null then 'too_few_rows'
            when link_low <= 0 then 'no_link_shown'
            when is_diverging then 'diverging'
            else 'validated'
        end as finding
    from changes
)

select
    {{ labelclock.group_names('judged') }},
    judged.target_name,
    judged.finding,
    judged.finding = 'validated' as is_validated,
    {{ labelclock.columns_of('judged', counts | list + means | list + ['link', 'link_low', 'link_high']) }},
    judged.baseline_version as compared_with,
    judged.proxy_change,
    judged.target_change,
    judged.is_diverging
from judged

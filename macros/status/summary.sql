{#- What the evidence that is valid at one cutoff says of a prediction. -#}

{% macro list_interruptions() %}
    {% do return(['lost_follow_up', 'withheld', 'exclude', 'hypothetical', 'while_on_treatment']) %}
{% endmacro %}


{#- {column: type} of the summary, apart from its keys. `<role>_event_at` is the first event of that evidence role. -#}
{% macro get_summary_types() %}
    {% set times = ['positive_at', 'provisional_at', 'negative_at', 'provisional_negative_at', 'cause_at', 'start_event_at', 'composite_event_at'] %}
    {% for role in labelclock.list_interruptions() %}{% do times.extend([role ~ '_event_at', role ~ '_if_caused_event_at']) %}{% endfor %}
    {% do return(dict(dict.fromkeys(times, 'timestamp'),
        has_prior_positive='boolean', reaching_count='bigint', positive_count='bigint', unvalued_count='bigint', total_value='amount',
    )) %}
{% endmacro %}


{% macro meets_limit(amount, limit='threshold_limit', is_inclusive='is_threshold_inclusive') -%}
    ({{ amount }} > {{ limit }} or ({{ is_inclusive }} and {{ amount }} = {{ limit }}))
{%- endmacro %}


{#- The evidence at each label's cutoff or, given `points`, at each of their `as_of`. -#}
{% macro select_valid_evidence(evidence, label_config, config, points=none) -%}
select
    label_config.config_index, {{ 'points.as_of' if points else 'label_config.cutoff' }} as as_of, evidence.prediction_id,
    role, is_positive, is_confirmed, occurred_at, value, threshold_of, threshold_limit, is_threshold_inclusive, minimum_count,
    case threshold_of when 'count' then 1 when 'sum' then value end as amount
from {{ evidence }} as evidence
inner join {{ label_config }} as label_config on evidence.label_key = label_config.label_key
{%- if points %}
inner join {{ points }} as points
    on label_config.evaluation_index = points.evaluation_index and evidence.prediction_id = points.prediction_id
        and evidence.valid_from <= points.as_of and points.as_of < evidence.decisive_until
where evidence.valid_from < evidence.decisive_until
{%- else %}
where evidence.valid_from <= label_config.cutoff and label_config.cutoff < evidence.valid_to
{%- endif %}
    and {{ labelclock.affects_status(config) }}
{%- endmacro %}


{#- An outcome that another prediction has the credit for matters only as the cause of an interruption. -#}
{% macro affects_status(config) -%}
    role not in ('late', 'hidden'{{ ", 'in_window'" if '_if_caused' not in config.event_roles | join }})
{%- endmacro %}


{#- The keys of the summary. A planner can skip an unread join on them only if none is redundant. -#}
{% macro list_summary_keys(config, has_points) %}
    {% do return((['config_index'] if config.steps | length > 1 else []) + ['prediction_id'] + (['as_of'] if has_points else [])) %}
{% endmacro %}


{#- One row for each step, prediction and `as_of` that has evidence. -#}
{% macro select_summary(valid_evidence, config, has_points) -%}
{%- set keys = labelclock.list_summary_keys(config, has_points) | join(', ') -%}
{%- set is_confirmed = "role = 'outcome' and is_positive and is_confirmed" -%}
{%- set is_possible = "role = 'outcome' and is_positive" -%}
with judged as (
    select
        evidence.*,
        {%- if config.thresholds %}
        {%- for name, condition in {'confirmed': is_confirmed, 'possible': is_possible}.items() %}
        {%- set total = 'sum(case when ' ~ condition ~ ' then amount end) over ' %}
        {{ labelclock.meets_limit(total ~ 'so_far') }} and {{ labelclock.meets_limit(total ~ 'whole') }} as is_{{ name }}_total_met,
        {%- endfor %}
        count(case when {{ is_confirmed }} then 1 end) over so_far as count_so_far,
        count(case when {{ is_confirmed }} then 1 end) over instant as count_at_instant
    from {{ valid_evidence }} as evidence
    window
        whole as (partition by config_index, prediction_id, as_of),
        so_far as (partition by config_index, prediction_id, as_of order by occurred_at),
        instant as (partition by config_index, prediction_id, as_of, occurred_at)
        {%- else %}
        false as is_confirmed_total_met, false as is_possible_total_met, 1 as count_so_far, 1 as count_at_instant
    from {{ valid_evidence }} as evidence
        {%- endif %}
),

-- Under a threshold, an outcome decides only once the total is met. A sum with a NULL value stays an open case.
classified as (
    select
        judged.*,
        {{ is_confirmed }} and (threshold_of is null or is_confirmed_total_met) as makes_positive,
        {{ is_possible }}
            and case when threshold_of is null then not is_confirmed else is_possible_total_met or amount is null end as makes_provisional
    from judged
)

select
    {{ keys }},
    min(case when makes_positive then occurred_at end) as positive_at,
    min(case when makes_provisional then occurred_at end) as provisional_at,
    min(case when role = 'outcome' and not is_positive and is_confirmed then occurred_at end) as negative_at,
    min(case when role = 'outcome' and not is_positive and not is_confirmed then occurred_at end) as provisional_negative_at,
    min(case when makes_positive or makes_provisional or (role = 'in_window' and threshold_of is null) then occurred_at end) as cause_at,
    {%- for role in config.event_roles %}
    min(case when role = '{{ role }}' then occurred_at end) as {{ role }}_event_at,
    {%- endfor %}
    -- A later negative, or a snapshot below the threshold, is a cure.
    max(case when role = 'prior' and is_positive then occurred_at end) = max(case when role = 'prior' then occurred_at end)
        as has_prior_positive,
    -- How many outcomes of the instant `positive_at` were needed.
    coalesce(
        coalesce(min(minimum_count), min(case when makes_positive and threshold_of = 'sum' then count_so_far end))
        - min(case when makes_positive then count_so_far - count_at_instant end), 1
    ) as reaching_count,
    count(case when {{ is_confirmed }} then 1 end) as positive_count,
    count(case when {{ is_confirmed }} and value is null then 1 end) as unvalued_count,
    sum(case when {{ is_confirmed }} then value end) as total_value
from classified
group by {{ keys }}
{%- endmacro %}


{% macro add_summary_step(query, evidence, label_config, config, points=none) %}
    {% set valid_evidence = labelclock.add_step(query, 'valid_evidence', labelclock.select_valid_evidence(evidence, label_config, config, points)) %}
    {% set summary = labelclock.select_summary(valid_evidence, config, points is not none) %}
    {% do return(labelclock.add_step(query, 'summary', summary, is_shared=config.step_counts != [1])) %}
{% endmacro %}

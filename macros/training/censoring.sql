{#- A bound label's rows, each with the `age` at which it left the risk set, and whether it `is_settled` or was censored then. -#}
{% macro follow_up(label, option, load) -%}
{%- set grace = labelclock.clock_bounds(label, 'grace').longest -%}
{%- set can_stop = labelclock.sources_of(label, ['lost_follow_up', 'hypothetical']) or label.sources | selectattr('outages') | list -%}
{%- set strata = [] -%}
{%- for column in option.columns %}{% do strata.append('coalesce(' ~ adapter.quote(column) ~ ", '')") %}{% endfor -%}
select
    prediction_id,
    predicted_at,
    label,
    stratum,
    left_out,
    coalesce(settles_at <= followed_until, false) as is_settled,
    coalesce(settles_at = matures_at and is_usable, false) as ran_its_course,
    label is null or (is_mature and not is_stopped and not is_usable) as is_spoilt,
    {{ labelclock.micros_between('predicted_at', 'least(settles_at, followed_until)') }} as age
from (
    select
        label_rows.*,
        {{ labelclock.join_keys(strata) if strata else labelclock.as_text("''") }} as stratum,
        case when status in ('ineligible', 'withheld') then status
            when not ({{ labelclock.is_in_training_period(option, label.cutoff) }}) then 'outside_training_period'
            when is_held then 'held'
            when not is_followed then 'missing_follow_up'
        end as left_out,
        {%- if can_stop %}
        {#- A stop cuts the clock of events, so a row's news counts as complete a grace after each. #}
        coalesce(stopped_at < window_end, false) as is_stopped,
        least(matures_at, case when label = 1 and positive_since is not null
            then greatest(positive_since, {{ labelclock.add_seconds('outcome_at', grace) }}) end) as settles_at,
        least(coalesce(watched_through, predicted_at),
            case when stopped_at < window_end then {{ labelclock.add_seconds('stopped_at', grace) }} end) as followed_until
        {%- else %}
        false as is_stopped,
        least(matures_at, case when label = 1 then positive_since end) as settles_at,
        coalesce(watched_through, predicted_at) as followed_until
        {%- endif %}
    from ({{ labelclock.select_label_rows([label], load, option.columns | reject('eq', 'model_version') | list, is_timed=true) }}) as label_rows
    left join ({{ labelclock.positive_since(label, load) }}) as positives on prediction_id = positive_id
) as followed
{%- endmacro %}


{#- `last` counts back from `until` or the cutoff, whichever is earlier. -#}
{% macro is_in_training_period(option, cutoff) -%}
    {%- set end = option.period_end if option.period_end and cutoff and option.period_end < cutoff else cutoff -%}
    true
    {%- if option.period_start %} and predicted_at >= {{ labelclock.time_literal(option.period_start) }}{% endif %}
    {%- if option.period_end %} and predicted_at < {{ labelclock.time_literal(option.period_end) }}{% endif %}
    {%- if option['last'] %}
        and predicted_at >= {{ labelclock.add_seconds(labelclock.time_literal(end), -option['last'].seconds) }}
    {%- endif %}
{%- endmacro %}


{#- When each row last turned into a 1 by an outcome. -#}
{% macro positive_since(label, load) -%}
    {%- set query, is_positive = labelclock.create_query(), labelclock.get_rules().confirmed_positive -%}
    {%- set timeline = labelclock.add_timeline(query, labelclock.create_config([label], load),
        has_maturity=labelclock.can_mature_into_window(label), condition='not is_static').timeline -%}
    {%- set select -%}
    select prediction_id as positive_id, max(known_from) as positive_since
    from (
        select timeline.*, lag(rule_number) over (partition by prediction_id order by known_from) as old_rule from {{ timeline }} as timeline
    ) as compared
    where rule_number = {{ is_positive }} and old_rule is distinct from {{ is_positive }}
    group by prediction_id
    {%- endset -%}
    {{ labelclock.render_query(query, select) }}
{%- endmacro %}


{#- Whether an earlier step can become a 1 by maturing, and only then let this step's outcomes show. -#}
{% macro can_mature_into_window(label) %}
    {% do return(labelclock.funnel(label)[:-1] | selectattr('silence', 'eq', 'positive') | list != []) %}
{% endmacro %}

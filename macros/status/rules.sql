{#- The status rules, with the numbers of docs/reference.md. -#}

{% macro get_rules() %}
    {% do return({
        'not_eligible': 1, 'already_happened': 2, 'withheld': 3, 'confirmed_positive': 4, 'provisional_positive': 5,
        'unobserved': 6, 'confirmed_negative': 7, 'open_negative': 8, 'censored': 9, 'silent_negative': 10,
        'silent_positive': 11, 'silent_unknown': 12, 'earlier_negative': 13, 'earlier_provisional': 14,
    }) %}
{% endmacro %}


{#- The rule that fits each row of `windows` by itself: `open_rule` before it matures, and `mature_rule` after. -#}
{% macro select_step_rules(windows, config) -%}
{%- set rule, no_time = labelclock.get_rules(), labelclock.null_of('timestamp') -%}
with interrupted as (
    select
        windows.*,
        -- An event that the outcome can cause is ignored once a positive is in the window.
        {%- for role in labelclock.list_interruptions() %}
        least(
            {%- if role ~ '_if_caused' in config.event_roles %}
            case
                when {{ role }}_if_caused_event_at >= least(cause_at, composite_at) then null
                when {{ role }}_if_caused_event_at < exposed_until then {{ role }}_if_caused_event_at
            end,
            {%- endif %}
            {#- Otherwise `while_on_treatment` has ended the window already. #}
            {%- if role in config.event_roles and role != 'while_on_treatment' %}
            case when {{ role }}_event_at < exposed_until then {{ role }}_event_at end,
            {%- endif %}
            {{ no_time }}, {{ no_time }}
        ) as {{ role }}_at,
        {%- endfor %}
        least(
            {%- for index in range(config.outage_count) %}
            case when case when is_outcome_outage_{{ index }} then opens_at else predicted_at end < outage_until_{{ index }}
                then outage_from_{{ index }} end,
            {%- endfor %}
            {{ no_time }}, {{ no_time }}
        ) as outage_at,
        coalesce(false
            {%- for index in range(config.lost_range_count) %}
            or (predicted_at < lost_until_{{ index }} and matures_at > lost_from_{{ index }})
            {%- endfor %}, false) as overlaps_lost_range
    from (
        select windows.*, case when composite_event_at < match_end then composite_event_at end as composite_at
        from {{ windows }} as windows
    ) as windows
),

facts as (
    select
        interrupted.*,
        least(positive_at, composite_at) as outcome_at,
        coalesce(least(hypothetical_at, while_on_treatment_at), {{ labelclock.get_max_time() }}) as cut_at,
        not observable_when_withheld and (is_withheld or withheld_at is not null) as is_hidden,
        case
            when opens_at < outcomes_watched_since or predicted_at < events_watched_since then 'before_watched_since'
            when needs_entity and entity is null then 'no_entity'
            when lost_follow_up_at is not null then 'follow_up_ended'
            when hypothetical_at is not null then 'intercurrent_event'
            when outage_at <= as_of and outage_at < exposed_until then 'feed_outage'
        end as unobserved_reason
    from interrupted
    {{ labelclock.fence() if config.event_roles }}
),

supported as (
    select
        facts.*,
        case
            when withheld_at is not null and not observable_when_withheld then null
            when outcome_at < cut_at then {{ rule.confirmed_positive }}
            when provisional_at < cut_at then {{ rule.provisional_positive }}
            -- Under `linked`, a negative is a verdict on the prediction, whenever it comes.
            when negative_at < cut_at or (negative_at is not null and attribution = 'linked') then {{ rule.confirmed_negative }}
            when provisional_negative_at < cut_at or (provisional_negative_at is not null and attribution = 'linked')
                then {{ rule.open_negative }}
        end as evidence_rule
    from facts
)

select
    supported.*,
    {%- for name, is_mature in {'open_rule': false, 'mature_rule': true}.items() %}
    case
        when not is_eligible or exclude_at is not null then {{ rule.not_eligible }}
        when has_prior_positive then {{ rule.already_happened }}
        when is_hidden and (evidence_rule is null or not has_withheld_outcomes) then {{ rule.withheld }}
        {%- if is_mature %}
        -- The feed overwrote what was known of this row in time. An earlier step opens its window until that first load.
        when matures_at < overwritten_before and (step_index = step_count or overwritten_before <= as_of) then {{ rule.unobserved }}
        {%- endif %}
        when evidence_rule in ({{ rule.confirmed_positive }}, {{ rule.provisional_positive }}) then evidence_rule
        when unobserved_reason is not null then {{ rule.unobserved }}
        {%- if is_mature %}
        when is_unstarted or overlaps_lost_range then {{ rule.unobserved }}
        when evidence_rule is not null then evidence_rule
        when silence = 'negative' then {{ rule.silent_negative }}
        when silence = 'positive' then {{ rule.silent_positive }}
        else {{ rule.silent_unknown }}
        {%- else %}
        when evidence_rule is not null and not is_unstarted then {{ rule.open_negative }}
        else {{ rule.censored }}
        {%- endif %}
    end as {{ name }},
    {%- endfor %}
    case when base_at is not null then greatest(window_start, least(match_end, while_on_treatment_at)) end as window_end,
    is_earlier_observed and unobserved_reason is null and not is_unstarted and not is_hidden as is_observed
from supported
{%- endmacro %}


{#- Over `earlier_rules`, which are NULL where a funnel is shorter. The first step that is not a 1 decides. -#}
{% macro combine_step_rules(earlier_rules, own_rule) -%}
    {%- set rule = labelclock.get_rules() -%}
    {%- if not earlier_rules %}{% do return(own_rule) %}{% endif -%}
    case
        {%- for step_rule in earlier_rules + [own_rule] %}
        when {{ step_rule }} in ({{ rule.not_eligible }}, {{ rule.already_happened }}, {{ rule.withheld }}) then {{ step_rule }}
        {%- endfor %}
        {%- for step_rule in earlier_rules %}
        when {{ step_rule }} in ({{ rule.confirmed_negative }}, {{ rule.silent_negative }}) then {{ rule.earlier_negative }}
        when {{ step_rule }} = {{ rule.provisional_positive }} then {{ rule.earlier_provisional }}
        when {{ step_rule }} not in ({{ rule.confirmed_positive }}, {{ rule.silent_positive }}) then {{ step_rule }}
        {%- endfor %}
        else {{ own_rule }}
    end
{%- endmacro %}


{#-
    Adds each row's status. `maturity` says whether a step is mature, as a condition in which `@` stands for the suffix of
    that step's columns.
-#}
{% macro select_statuses(steps, config, maturity='matures_at@ <= watermark@') -%}
{%- set rule, earlier_rules = labelclock.get_rules(), [] -%}
{%- for index in range(1, config.step_counts[-1]) %}{% do earlier_rules.append('rule_' ~ index) %}{% endfor -%}
{%- set positive_rules = rule.confirmed_positive ~ ', ' ~ rule.silent_positive -%}
with matured as (
    select
        steps.*,
        {%- for name in earlier_rules %}
        case when {{ maturity.replace('@', '_' ~ loop.index) }} then mature_rule_{{ loop.index }} else open_rule_{{ loop.index }} end as {{ name }},
        {%- endfor %}
        case when {{ maturity.replace('@', '') }} then mature_rule else open_rule end as own_rule,
        coalesce({{ maturity.replace('@', '') }}, false) as is_mature
    from {{ steps }} as steps
),

combined as (
    select
        matured.*,
        {{ labelclock.combine_step_rules(earlier_rules, 'own_rule') }} as matching_rule,
        true{% for name in earlier_rules %} and coalesce({{ name }} in ({{ positive_rules }}), true){% endfor %} as is_given
    from matured
)

-- As a join, this also keeps a planner from copying the rules into each use of a status. For that,
-- rule_number is a column apart from the key.
select {{ labelclock.hint_small('rules') }}
    combined.*, rules.rule_number, rules.status, rules.label, rules.provisional_label
from combined
left join (
    select
        rule_key, min(rule_number) as rule_number, min({{ labelclock.as_text('status') }}) as status, min(label) as label,
        min(provisional_label) as provisional_label
    from (
        values
        {%- for name, (status, label, provisional_label) in {
            'not_eligible': ('ineligible', 'null', 'null'),
            'already_happened': ('ineligible', 'null', 'null'),
            'withheld': ('withheld', 'null', 'null'),
            'confirmed_positive': ('positive', 1, 1),
            'provisional_positive': ('provisional', 'null', 1),
            'unobserved': ('missing_follow_up', 'null', 'null'),
            'confirmed_negative': ('negative', 0, 0),
            'open_negative': ('provisional', 'null', 0),
            'censored': ('censored', 'null', 'null'),
            'silent_negative': ('negative', 0, 0),
            'silent_positive': ('positive', 1, 1),
            'silent_unknown': ('missing_follow_up', 'null', 'null'),
            'earlier_negative': ('negative', 0, 0),
            'earlier_provisional': ('provisional', 'null', 'null'),
        }.items() %}
        ({{ rule[name] }}, {{ rule[name] }}, '{{ status }}', {{ label }}, {{ provisional_label }}){{ ',' if not loop.last }}
        {%- endfor %}
    ) as rules (rule_key, rule_number, status, label, provisional_label)
    group by rule_key
) as rules on combined.matching_rule = rules.rule_key
{%- endmacro %}


{#- Over the columns of select_statuses. -#}
{% macro get_reason() -%}
    {%- set rule = labelclock.get_rules() -%}
    case
        when rule_number = {{ rule.not_eligible }} then case when is_eligible then 'excluded_by_event' else 'not_eligible' end
        when rule_number = {{ rule.already_happened }} then 'already_happened'
        when rule_number = {{ rule.withheld }} then 'outcome_hidden'
        when rule_number = {{ rule.earlier_negative }} then 'earlier_step_negative'
        when not is_given then case when status = 'missing_follow_up' then 'earlier_step_unknown' else 'earlier_step_open' end
        when rule_number = {{ rule.unobserved }} then coalesce(
            unobserved_reason,
            case when is_unstarted then 'never_started' when overlaps_lost_range then 'feed_outage' else 'matured_before_first_load' end
        )
        when rule_number = {{ rule.censored }} and is_unstarted then 'awaiting_start'
        when not is_mature and held_from < matures_at and matures_at <= as_of then hold_reason
        when is_mature and overlaps_lost_range then 'feed_outage'
        when rule_number = {{ rule.confirmed_positive }} then 'confirmed_positive'
        when rule_number = {{ rule.provisional_positive }} then 'provisional_positive'
        when rule_number = {{ rule.confirmed_negative }} then 'confirmed_negative'
        when rule_number = {{ rule.open_negative }}
            then case when evidence_rule = {{ rule.confirmed_negative }} then 'negative_not_mature' else 'provisional_negative' end
        when rule_number = {{ rule.censored }} then case
            when as_of < coalesce(window_end, path_end) then 'window_open'
            when as_of < matures_at then 'in_grace'
            else 'feed_behind'
        end
        when rule_number = {{ rule.silent_unknown }} then 'no_record'
        else 'silence'
    end
{%- endmacro %}

{% macro get_revision_types() %}
    {% do return({
        'evaluation_index': 'int', 'prediction_id': 'text', 'changed_at': 'timestamp', 'cause': 'text', 'outcome_id': 'text',
        'old_status': 'text', 'new_status': 'text', 'old_label': 'int', 'new_label': 'int',
        'old_provisional_label': 'int', 'new_provisional_label': 'int', 'matures_at': 'timestamp',
    }) %}
{% endmacro %}


{#- The changes that new evidence caused. A censored row's first evidence, and maturing by itself, revise nothing. -#}
{% macro select_revisions(relations, config) -%}
{%- set rule, earlier_rules = labelclock.get_rules(), [] -%}
{%- for index in range(1, config.step_counts[-1]) %}{% do earlier_rules.append('mature_rule_' ~ index) %}{% endfor -%}
{%- set sources = labelclock.create_source_config(config, ['outcome']) -%}
with compared as (
    select
        timeline.*,
        lag(settled_rule) over history as old_settled_rule,
        lag(status) over history as old_status,
        lag(label) over history as old_label,
        lag(provisional_label) over history as old_provisional_label
    from (
        select
            evaluation_index, prediction_id, known_from, matures_at, status, label, provisional_label,
            {{ labelclock.combine_step_rules(earlier_rules, 'mature_rule') }} as settled_rule
        from {{ relations.timeline }} as timeline
    ) as timeline
    window history as (partition by evaluation_index, prediction_id order by known_from)
),

changes as (
    select *
    from compared
    where settled_rule <> old_settled_rule
        and (label is distinct from old_label or provisional_label is distinct from old_provisional_label)
        and (old_status <> 'censored' or (
            known_from > matures_at and settled_rule not in ({{ rule.silent_negative }}, {{ rule.silent_positive }}, {{ rule.silent_unknown }})
        ))
),

edges as (
    select
        edges.*,
        attribution in ('last', 'first') and min(attributed_id) over outcome <> max(attributed_id) over outcome as is_reattributed
    from (
        select
            evaluation_index, attribution, prediction_id, feed_name, outcome_id,
            case when role = 'outcome' then prediction_id end as attributed_id,
            case when is_start then valid_from else valid_to end as changed_at
        from {{ relations.evidence }} as evidence
        inner join {{ relations.label_config }} as label_config on evidence.label_key = label_config.label_key
        cross join (values (true), (false)) as sides (is_start)
        where step_index = step_count and role in ('outcome', 'prior') and (is_start or valid_to < {{ labelclock.get_max_time() }})
    ) as edges
    window outcome as (partition by evaluation_index, feed_name, outcome_id, changed_at)
),

sources as (
    {{ labelclock.select_source_config(sources) }}
),

versions as (
    select
        versions.*,
        lag(state) over outcome as old_state,
        lag(match_key) over outcome as old_match_key,
        lag(is_settled) over outcome as was_settled
    from (
        select
            feeds.evaluation_index, feeds.feed_name, outcome_id, state, known_at, valid_from, valid_to,
            case when feeds.attribution = 'linked' then prediction_id else entity end as match_key,
            state = 'confirmed' and coalesce(type_class = 'negative' or (type_class = 'positive' and (value_limit is null or value is not null)), true)
                as is_settled
        from ({{ labelclock.select_version_intervals(labelclock.select_outcome_versions(sources.feeds, config.load)) }}) as versions
        inner join (select distinct evaluation_index, feed_index, feed_name, attribution from sources) as feeds
            on versions.feed_index = feeds.feed_index
        left join sources
            on feeds.evaluation_index = sources.evaluation_index and feeds.feed_index = sources.feed_index and versions.type = sources.lower_type
        where known_at < valid_to
    ) as versions
    window outcome as (partition by evaluation_index, feed_name, outcome_id order by known_at)
),

-- An edge at which the outcome itself did not change comes from another event.
causes as (
    select
        edges.evaluation_index, prediction_id, changed_at, edges.outcome_id,
        case
            when state = 'retracted' then 'retraction'
            when coalesce(old_state, 'retracted') = 'retracted' or known_at < changed_at then 'late_outcome'
            when match_key <> old_match_key or is_reattributed then 'credit_moved'
            when is_settled and not was_settled then 'confirmation'
            else 'edit'
        end as cause,
        row_number() over (partition by edges.evaluation_index, prediction_id, changed_at order by edges.feed_name, edges.outcome_id) as cause_rank
    from edges
    inner join versions
        on {{ labelclock.equal_on('edges', 'versions', ['evaluation_index', 'feed_name', 'outcome_id']) }}
            and changed_at in (known_at, valid_from) and changed_at < valid_to
)

select
    changes.evaluation_index, changes.prediction_id, known_from as changed_at, coalesce(cause, 'other_event') as cause, outcome_id,
    old_status, status as new_status, old_label, label as new_label, old_provisional_label, provisional_label as new_provisional_label,
    matures_at
from changes
left join causes
    on {{ labelclock.equal_on('changes', 'causes', ['evaluation_index', 'prediction_id']) }} and known_from = changed_at and cause_rank < 2
{%- endmacro %}

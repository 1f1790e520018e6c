{#-
    Under `last` and `first`, a prediction that is loaded late can take an outcome from a row that a run had shown. No cutoff
    shows that, since it rewrites them all. The table `evidence` does, as a void row beside its successor. Adds the steps that
    compare the row's status with and without the outcome, and returns their relation.
-#}
{% macro add_late_prediction_revisions(outer_query, relations, config) %}
    {% set query, columns = dict(outer_query, prefix='moved_'), labelclock.list_prediction_columns(config) %}
    {% set stored %}
    select
        evidence.*,
        lead(load_id) over (partition by {{ labelclock.list_evidence_keys() | join(', ') }} order by load_id, is_void desc) as voided_load_id
    from {{ labelclock.stored('evidence') }} as evidence
    where load_id <= {{ config.load.load_id }} and role <> 'in_window' and cache_key in (
        select label_key from {{ relations.label_config }} as label_config
        where evaluation_index in (
            select evaluation_index from {{ relations.label_config }} as label_config where attribution in ('last', 'first')
        )
    )
    {% endset %}
    {% set stored = labelclock.add_step(query, 'stored', stored, is_shared=true) %}
    {% set losses = labelclock.add_step(query, 'losses', labelclock.select_lost_outcomes(stored, relations.label_config, config), is_shared=true) %}

    {#- The evidence that was shown is valid for a microsecond before the load, and what the row kept also at the load. -#}
    {% set before = labelclock.add_seconds('loaded_at', '-0.000001') %}
    {% set evidence %}
    select
        cache_key as label_key, stored.prediction_id, role, is_positive, is_confirmed, occurred_at, value, {{ before }} as valid_from,
        case when role = 'outcome' and voided_load_id = losses.load_id and lost.outcome_id is not null then loaded_at
            else {{ labelclock.add_seconds('loaded_at', '0.000001') }} end as decisive_until
    from (select distinct prediction_id, load_id, loaded_at, shown_load_id, shown_cutoff from {{ losses }} as losses) as losses
    inner join {{ stored }} as stored on losses.prediction_id = stored.prediction_id
    left join (select distinct label_key, prediction_id, load_id, outcome_id from {{ losses }} as losses) as lost
        on stored.cache_key = lost.label_key and {{ labelclock.equal_on('stored', 'lost', ['prediction_id', 'outcome_id']) }}
            and losses.load_id = lost.load_id
    where not is_void and stored.load_id <= shown_load_id and coalesce(voided_load_id > shown_load_id, true)
        and valid_from <= shown_cutoff and shown_cutoff < valid_to
    {% endset %}
    {% set points %}
    select
        evaluation_index, {{ labelclock.columns_of('predictions', columns) }}, loaded_at, outcome_id,
        case when is_before then {{ before }} else loaded_at end as as_of
    from (
        select evaluation_index, set_index, prediction_id, loaded_at, min(outcome_id) as outcome_id
        from {{ losses }} as losses
        group by evaluation_index, set_index, prediction_id, loaded_at
    ) as losses
    inner join ({{ labelclock.select_predictions_at_cutoff(config, columns) }}) as predictions
        on {{ labelclock.equal_on('losses', 'predictions', ['set_index', 'prediction_id']) }}
    cross join (values (true), (false)) as sides (is_before)
    {% endset %}
    {% set evidence, points = labelclock.add_step(query, 'evidence', evidence), labelclock.add_step(query, 'points', points, is_shared=true) %}
    {% set last_steps = labelclock.add_point_steps(query, points, columns + ['as_of', 'loaded_at', 'outcome_id'], dict(relations, evidence=evidence), config) %}

    {% set revisions %}
    select
        evaluation_index, prediction_id, loaded_at as changed_at, 'credit_moved' as cause, outcome_id, old_status, status as new_status,
        old_label, label as new_label, old_provisional_label, provisional_label as new_provisional_label, matures_at
    from (
        select
            statuses.*,
            lag(status) over move as old_status,
            lag(label) over move as old_label,
            lag(provisional_label) over move as old_provisional_label
        from ({{ labelclock.select_statuses(last_steps, config) }}) as statuses
        window move as (partition by evaluation_index, prediction_id, loaded_at order by as_of)
    ) as compared
    where as_of = loaded_at and (label is distinct from old_label or provisional_label is distinct from old_provisional_label)
    {% endset %}
    {% do return(labelclock.add_step(query, 'revisions', revisions)) %}
{% endmacro %}


{#- Each outcome that a load gave to another prediction, at the cutoff that the load before it had shown. -#}
{% macro select_lost_outcomes(stored, label_config, config) -%}
select
    evaluation_index, set_index, label_key, voided.prediction_id, voided.outcome_id, voided.load_id, markers.marked_at as loaded_at,
    loads.load_id as shown_load_id, loads.cutoff as shown_cutoff
from {{ stored }} as voided
inner join {{ stored }} as replacement on {{ labelclock.equal_on('voided', 'replacement', ['cache_key', 'feed_name', 'outcome_id', 'role', 'load_id']) }}
inner join {{ labelclock.stored('evidence') }} as markers on {{ labelclock.equal_on('voided', 'markers', ['cache_key', 'load_id']) }}
inner join {{ labelclock.stored('loads') }} as loads on markers.marked_since = loads.load_id
inner join {{ label_config }} as label_config on voided.cache_key = label_config.label_key
where voided.is_void and not replacement.is_void and voided.role = 'outcome' and voided.prediction_id <> replacement.prediction_id
    and step_index = step_count and attribution in ('last', 'first')
    and voided.valid_from = replacement.valid_from and voided.valid_from <= loads.cutoff and loads.cutoff < least(voided.valid_to, replacement.valid_to)
{%- endmacro %}

{#- Reads a prediction set from the ledgers. `label` needs only set_name and set_revision, and may have a cutoff. -#}

{% macro has_amendments(label, load) %}{% do return((label.set_name, label.set_revision) in load.amendments) %}{% endmacro %}


{#- The active predictions, with the amendments that were known at the label's cutoff, or else at the load's. -#}
{% macro stored_predictions(label, load, condition='true') -%}
    {%- if labelclock.has_amendments(label, load) -%}
    {%- set cutoff = labelclock.time_literal(label.get('cutoff') or load.cutoff) -%}
    select * from ({{ labelclock.select_prediction_versions(label, load, cutoff) }}) as versions where {{ condition }}
    {%- else -%}
    select *
        {%- for column in load.absent_slices %}, {{ labelclock.null_of('text') }} as {{ adapter.quote(column) }}{% endfor %}
    from {{ labelclock.stored('prediction_events') }}
    where {{ labelclock.of_source(label.set_name, label.set_revision, load, 'predictions') }} and {{ condition }}
    {%- endif -%}
{%- endmacro %}


{#- One row for each prediction at `cutoff`. With no cutoff, one for each interval [valid_from, valid_to) between its amendments. -#}
{% macro select_prediction_versions(label, load, cutoff=none) -%}
{%- set ledger = labelclock.stored('prediction_events') -%}
{%- set is_active = labelclock.of_source(label.set_name, label.set_revision, load, 'predictions') -%}
{%- set amendments = labelclock.stored('prediction_amendments') ~ ' where ' ~ is_active -%}
select
    {%- for column in labelclock.column_names(ledger) %}
    {%- if column in ['entity', 'is_eligible', 'is_withheld'] %}
    case when valid_from is null then {{ column }} else amended_{{ column }} end as {{ column }},
    {%- else %}
    {{ labelclock.identifier(column) }},
    {%- endif %}
    {%- endfor %}
    {%- for column in load.absent_slices %}
    {{ labelclock.null_of('text') }} as {{ adapter.quote(column) }},
    {%- endfor %}
    valid_from,
    valid_to
from (select * from {{ ledger }} where {{ is_active }}) as predictions
left join (
    select
        prediction_id as amended_id, entity as amended_entity, is_eligible as amended_is_eligible, is_withheld as amended_is_withheld,
        known_at as valid_from, lead(known_at) over (partition by prediction_id order by known_at) as valid_to
    from {{ amendments }}
    {%- if not cutoff %}
    union all
    select prediction_id, null, null, null, null, min(known_at) from {{ amendments }} group by prediction_id
    {%- endif %}
) as amendments
    on prediction_id = amended_id
    {%- if cutoff %} and valid_from <= {{ cutoff }} and (valid_to is null or valid_to > {{ cutoff }}){% endif %}
{%- endmacro %}


{#- Where statements are not atomic, an erasure can leave a ledger half written. Labels must then have no rows, not zeros. -#}
{% macro is_storage_consistent() -%}
    {%- if labelclock.has_atomic_statements() -%}
    true
    {%- else -%}
    not exists (select 1 from {{ labelclock.stored('erasures') }} group by erasure_id having max(step = 'finished') = false)
    {%- endif -%}
{%- endmacro %}


{#- Over the stored rows of a set or of a further score. -#}
{% macro is_undeclared_backfill(source) -%}
    coalesce(is_backfilled
    {%- for start, end in labelclock.parse_time_ranges(source.backfills, source.timezone) %}
        and not (predicted_at >= {{ labelclock.time_literal(start) }} and predicted_at < {{ labelclock.time_literal(end) }})
    {%- endfor %}, false)
{%- endmacro %}


{% macro has_backfill(source, load) %}
    {% do return(load.problems | selectattr('kind', 'eq', 'backfill') | selectattr('source_name', 'eq', source.name) | list != []) %}
{% endmacro %}

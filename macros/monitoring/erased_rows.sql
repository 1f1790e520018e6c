{#- The anonymous rows that stand for erased predictions in monitoring. They have no label, so they lower coverage and widen bounds. -#}

{% macro has_erased_predictions() %}
    {% do return(labelclock.is_built('erased_predictions') and labelclock.once(
        'has_erased_predictions', labelclock.fetch, 'select 1 as is_stored from ' ~ labelclock.stored('erased_predictions') ~ ' limit 1') != []) %}
{% endmacro %}


{% macro select_erased_rows(kind, name, revision, cutoff) -%}
    select erased.*, 'erased-' || invocation_id || '-' || row_index as prediction_id
    from {{ labelclock.stored('erased_predictions') }} as erased
    where source_kind = '{{ kind }}' and {{ labelclock.has_source_name(name) }} and revision = {{ revision }}
        and predicted_on <= {{ labelclock.time_literal(cutoff) }}
{%- endmacro %}


{#- With the `columns` of a situated label's rows, which map names to types. -#}
{% macro select_erased_label_rows(label, load, columns) -%}
{%- set matures_at = labelclock.add_seconds('predicted_on', labelclock.get_longest_maturity(label)) -%}
{%- set values = {
    'label_name': labelclock.as_text(labelclock.text_literal(label.name)), 'prediction_id': 'prediction_id', 'predicted_at': 'predicted_on',
    'cutoff': labelclock.time_literal(label.cutoff), 'matures_at': matures_at,
    'status': "case when is_eligible then 'missing_follow_up' else 'ineligible' end", 'reason': "'erased'",
    'is_mature': 'coalesce(' ~ matures_at ~ ' <= ' ~ labelclock.time_literal(label.watermark) ~ ', false)',
    'is_held': 'false', 'is_usable': 'false', 'is_followed': 'false', 'watched_through': labelclock.time_literal(label.watermark),
    'definition_hash': "'" ~ label.definition_hash ~ "'", 'load_id': load.load_id, 'prediction_set': 'source_name',
    'score': 'score_bound', 'decision': 'decision', 'model_version': 'model_version',
} -%}
    select
        {%- for name, type in columns.items() %}
        {{ values.get(name) or labelclock.null_of(type) }} as {{ adapter.quote(name) }}{{ ',' if not loop.last }}
        {%- endfor %}
    from ({{ labelclock.select_erased_rows('predictions', label.set_name, label.set_revision, label.cutoff) }}) as erased
{%- endmacro %}

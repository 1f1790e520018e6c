{#-
    An erased prediction is missing data, so `erased_predictions` keeps what coverage and bounds need of it: its day, version
    and decision, and a bound on its score. It has no id, entity, slice or outcome.
-#}

{#- Runs before the predictions are deleted, and once for each erasure, even if that is resumed. -#}
{% macro record_erased_predictions(erased) %}
    {% set query %}
        select
            '_' || started.invocation_id as marked_id,
            '_' || counted.source_name as marked_name
        from (select invocation_id from {{ erased.ledgers.erasures }} where erasure_id = {{ erased.erasure_id }} and step = 'started') as started
        left join (select distinct invocation_id, source_name from {{ erased.ledgers.erased_predictions }}) as counted
            on started.invocation_id = counted.invocation_id
    {% endset %}
    {% set rows = labelclock.fetch(query) %}
    {% for name, prediction_set in erased.declared.sets.items() if '_' ~ name not in rows | map(attribute='marked_name') | list %}
        {% set predictions = 'select * from (' ~ labelclock.select_stored_events(prediction_set, erased.load) ~ ') as stored where '
            ~ labelclock.is_erased_id(erased, [name]) %}
        {% do labelclock.append_erased_predictions(prediction_set, predictions,
            erased.declared.scores.values() | selectattr('predictions', 'eq', name) | list, erased.load, rows[0].marked_id[1:]) %}
    {% endfor %}
{% endmacro %}


{#- A prediction and its further scores share a row_index. A score is rounded away from 0.5, which can only widen a loss's bounds. -#}
{% macro append_erased_predictions(prediction_set, predictions, score_sources, load, batch_id) %}
    {% set score_bound %}case
        when not {{ labelclock.is_probability('score') }} then case when score < 0 then -1 else 2 end
        when score < 0.5 then greatest(0, floor(score * 10) / 10)
        when score >= 0.5 then least(1, ceil(score * 10) / 10)
    end{% endset %}
    {% set query %}
        with numbered as (
            select
                prediction_id as erased_id, is_eligible, model_version, decision, score,
                cast(cast(predicted_at as date) as {{ labelclock.column_type('timestamp') }}) as predicted_on,
                row_number() over (order by cast(predicted_at as date), model_version, decision, score, prediction_id) as row_index
            from ({{ predictions }}) as predictions
        )

        select
            'predictions', {{ labelclock.text_literal(prediction_set.name) }}, {{ prediction_set.revision }}, row_index, predicted_on,
            is_eligible, model_version, decision, {{ score_bound }}, true, '{{ batch_id }}'
        from numbered
        {%- for source in score_sources %}
        union all
        select
            'scores', source_name, revision, row_index, predicted_on, is_eligible, model_version, decision, {{ score_bound }}, is_served,
            '{{ batch_id }}'
        from ({{ labelclock.select_stored_events(source, load) }}) as scores
        inner join (select erased_id, row_index, predicted_on, is_eligible from numbered) as numbered on prediction_id = erased_id
        {%- endfor %}
    {% endset %}
    {% do labelclock.append_rows(labelclock.stored('erased_predictions'), labelclock.ledger_columns().erased_predictions, query) %}
{% endmacro %}

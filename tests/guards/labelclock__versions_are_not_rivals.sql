{%- set run_context, labels = labelclock.get_run_context(), [] %}
{%- for label in labelclock.bind_to_run(run_context) if label.credit in ['last', 'first']
    and 'rival_versions' not in label.tolerate and run_context.declared.sets[label.set_name].model_version %}
{%- do labels.append(label) %}
{%- endfor -%}

-- Where two versions score one event as two predictions, one of them takes the outcome and the other gets a 0.
-- depends_on: {{ labelclock.stored('labels') }}
{% call labelclock.register_guard() %}
{% if labels %}
{%- set checked, scope = labelclock.create_config(labels, run_context.load), labelclock.get_guard_scope(run_context) %}
with judged as (
    select
        set_index,
        model_version,
        min(model_version) over event_minute <> max(model_version) over event_minute as has_rival
    from ({{ labelclock.select_predictions_at_cutoff(
        checked, ['entity', 'predicted_at', 'model_version'], 'entity is not null and ' ~ (
            'true' if scope.is_full else 'predicted_at > ' ~ labelclock.time_literal(
                labelclock.shift_time(scope.checked.watermark or '1900-01-01', -7 * 86400)
            )
        )
    ) }}) as predictions
    window event_minute as (
        partition by set_index, entity, {{ labelclock.bucket(labelclock.epoch_micros('predicted_at'), 60000000) }}
    )
),

rivals as (
    select
        set_index,
        model_version
    from judged
    where model_version is not null
    group by set_index, model_version
    having 2 * count(case when has_rival then 1 end) > count(*)
)

select
    labels.label_name,
    'most predictions of the version ' || rivals.model_version || ' share their entity and minute with another '
    || 'version, so under `credit: ' || labels.attribution || '` one of the two gets all the zeros. Keep one '
    || 'prediction for each event, and declare the others under `labelclock_scores`. If they are different events, '
    || 'add rival_versions to `tolerate`.' as problem
from rivals
inner join ({{ labelclock.select_config(
    checked.steps | selectattr('attribution', 'in', ['last', 'first']) | unique(attribute='evaluation_index') | list,
    {'label_name': 'text', 'set_index': 'int', 'attribution': 'text'}
) }}) as labels on rivals.set_index = labels.set_index
{% else %}
{{ labelclock.no_rows({'problem': 'text'}) }}
{% endif %}
{% endcall %}

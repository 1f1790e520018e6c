-- No clock ran before its start or too fast, and no stop, outage or earlier step was overlooked.
-- depends_on: {{ labelclock.stored('labels') }}
{%- set run_context, query, labels = labelclock.get_run_context(), labelclock.create_query(), [] %}
{%- for label in labelclock.bind_to_run(run_context) if label.is_parent or label.settings.event_roles
    or label.settings.outages or not labelclock.has_fixed_window(label) %}
{%- do labels.append(label) %}
{%- endfor %}

{% call labelclock.register_guard() %}
{% if labels %}
{%- set checked = labelclock.add_guard_inputs(query, labels, run_context, ['is_usable', 'outcome_in_window']) %}
{%- set outages = [] %}
{%- for label in labels %}
{%- set evaluation_index = loop.index0 %}
{%- for outage in label.settings.outages %}
{%- do outages.append({'evaluation_index': evaluation_index, 'outage_from': outage[0], 'outage_until': outage[1]}) %}
{%- endfor %}
{%- endfor %}
with {{ labelclock.render_steps(query) }},

labelled as (
    select
        actual_labels.*,
        {{ labelclock.columns_of('settings', [
            'given_name', 'attribution', 'start_type', 'threshold_of', 'observable_when_withheld', 'shortest_seconds',
        ]) }}
    from actual_labels
    inner join settings on actual_labels.evaluation_index = settings.evaluation_index
    where actual_labels.label is not null and actual_labels.is_checked
),

-- An event that the outcome can cause is ignored after a positive, so it rules out only a 0 with none in its window.
events as (
    select
        labelled.evaluation_index,
        labelled.prediction_id,
        min(case when first_events.role = 'start' then first_events.event_at end) as start_event_at,
        min(case
            when first_events.event_at >= labelled.window_end or labelled.window_end is null then null
            when first_events.role in ('start', 'composite') or first_events.role like 'while_on_treatment%' then null
            when first_events.role like 'withheld%' and labelled.observable_when_withheld then null
            when first_events.role not like '%if_caused' then first_events.role
            when
                labelled.attribution in ('linked', 'every') and labelled.threshold_of is null
                and labelled.label = 0 and not labelled.outcome_in_window
                then replace(first_events.role, '_if_caused', '')
        end) as stop_role
    from labelled
    inner join ({{ labelclock.select_first_events(checked) }}) as first_events
        on {{ labelclock.equal_on('labelled', 'first_events', ['evaluation_index', 'prediction_id']) }}
    group by labelled.evaluation_index, labelled.prediction_id
),

outages as (
    {{ labelclock.select_config(
        outages, {'evaluation_index': 'int', 'outage_from': 'timestamp', 'outage_until': 'timestamp'}
    ) }}
),

problems as (
    select
        labelled.label_name,
        labelled.prediction_id,
        case
            when
                labelled.is_usable and labelled.matures_at
                < {{ labelclock.add_interval('labelled.predicted_at', 'shortest_seconds', 'second') }}
                then 'it is usable before its horizon and grace can have passed'
            when
                labelled.start_type = 'starts' and labelled.window_start is not null
                and (labelled.is_usable or labelled.label = 0)
                and not coalesce(
                    {{ labelclock.add_interval('start_event_at', 'shortest_seconds', 'second') }}
                    <= labelled.matures_at, false
                )
                then 'no event that starts its clock was known at the cutoff, or its clock ran too fast'
            when
                labelled.start_type = 'touch' and labelled.reason = 'confirmed_positive'
                and events.start_event_at is null
                then 'it has credit, but no touch was known at the cutoff'
            when labelled.is_usable and events.stop_role is not null
                then 'it is usable, though an event cut into its window (' || events.stop_role || ')'
            when labelled.is_usable and outages.outage_from is not null
                then 'it is usable, though a feed was out during its window'
            when
                labelled.given_name is not null
                and coalesce(earlier.label, -1) <> case when labelled.reason = 'earlier_step_negative' then 0 else 1 end
                then 'its label does not follow from that of the step before'
        end as problem
    from labelled
    left join events on {{ labelclock.equal_on('labelled', 'events', ['evaluation_index', 'prediction_id']) }}
    left join outages
        on
            labelled.evaluation_index = outages.evaluation_index
            and labelled.window_start < outages.outage_until and labelled.window_end > outages.outage_from
    left join actual_labels as earlier
        on labelled.given_name = earlier.label_name and labelled.prediction_id = earlier.prediction_id
)

select distinct
    label_name,
    prediction_id,
    problem
from problems
where problem is not null
{% else %}
{{ labelclock.no_rows({'problem': 'text'}) }}
{% endif %}
{% endcall %}

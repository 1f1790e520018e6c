{#- The bound `labels` in groups that are graded alike, each of which shares one query. -#}
{% macro group_by_grading(labels) %}
    {% set groups = {} %}
    {% for label in labels %}
        {% set monitor = labelclock.monitoring().monitors[label.name] %}
        {% set key = [label.set_name, label.set_revision, label.cutoff, monitor.period, monitor.is_weighted, monitor.interventions != []]
            + monitor.scores | map(attribute='name') | list + monitor.further_scores | map(attribute='max_delay_seconds') | list %}
        {% do groups.setdefault(key | join('\n'), []).append(label) %}
    {% endfor %}
    {% do return(groups.values() | list) %}
{% endmacro %}


{#-
    The rows of one such group, once for each model version that scored them. One of these `is_primary`. A `scope` limits them
    to the predictions that meet one of its `conditions`, and gives the `held_days`, which depend on other rows.
-#}
{% macro graded_rows(labels, load, slices, is_timed, scope=none) -%}
{%- set label = labels[0] -%}
{%- set monitor = labelclock.monitoring().monitors[label.name] -%}
{%- set has_own = monitor.scores | selectattr('kind', 'eq', 'predictions') | list != [] -%}
{#- A label without scores still needs to know which version was served. -#}
{%- set further = monitor.scores | selectattr('kind', 'eq', 'scores') | list if monitor.is_graded else monitor.further_scores -%}
{#- Storing an entity costs as much as ten numbers, and only outcomes and interventions are matched by it. -#}
{%- set entity = 'entity' if monitor.interventions else 'case when outcome_at is not null then entity end' -%}
{%- set set_name = labelclock.text_literal(label.set_name) -%}
{%- set carried = labelclock.graded_columns(slices, is_timed) | list -%}
{%- set backfilled_sets = monitor.scores | selectattr('kind', 'eq', 'predictions') | list if has_own and labelclock.has_backfill({'name': label.set_name}, load) else [] -%}
{%- set extra_columns = dict({'overridden': 'boolean', 'pass_probability': 'double'}, **({'is_backfilled': 'boolean'} if backfilled_sets else {})) -%}
{%- set own_score = 'case when not ' ~ labelclock.is_undeclared_backfill(backfilled_sets[0]) ~ ' then {0} end' if backfilled_sets else '{0}' -%}
with label_rows as (
    select
        label_rows.*,
        {{ labelclock.select_cluster_keys(monitor) }},
        {{ 'case when pass_probability > 0 and pass_probability < 1 then 1 / pass_probability end' if monitor.is_weighted
            else labelclock.null_of('double') }} as pass_weight,
        cast(date_trunc('{{ monitor.period }}', cast(predicted_at as date)) as date) as period_start
        {%- if is_timed %},
        reported_at, confirmed_at, definition_version
        {%- endif %}
    from (
        select * from ({{ labelclock.select_label_rows(labels, load, extra_columns | list + slices, is_timed,
            scope and '(' ~ labelclock.select_scoped_predictions(label, load, scope.conditions) ~ ')',
            scope and labelclock.select_given_held_days(scope.held_days, labels), has_rival_outcomes=false) }}) as label_rows
        {%- for erased_label in (labels if labelclock.has_erased_predictions() else []) %}
        union all
        {{ labelclock.select_erased_label_rows(erased_label, load, dict(dict(labelclock.get_label_types([]), **extra_columns),
            **dict(dict.fromkeys(slices, 'text'), **(labelclock.get_timing_types() if is_timed else {})))) }}
        {%- endfor %}
    ) as label_rows
    {%- if is_timed %}
    left join (
        select
            outcome_label, match_key, occurred_at, min(reported_at) as reported_at, min(confirmed_at) as confirmed_at,
            min(definition_version) as definition_version
        from ({{ labelclock.select_confirmed_outcomes(labels, load) }}) as confirmed
        group by outcome_label, match_key, occurred_at
    ) as outcomes
        on label_name = outcome_label and outcome_at = occurred_at
            and match_key = case when label_name in ({{ labelclock.text_list(labels | selectattr('credit', 'eq', 'linked') | map(attribute='name') | list) }})
                then prediction_id else entity end
    {%- endif %}
)
{%- if further %},

further as (
    {{ labelclock.further_scores(further, load, label.cutoff, ('true' if monitor.is_graded else 'is_served')
        ~ (' and prediction_id in (select prediction_id from label_rows)' if scope else ''), labelclock.has_erased_predictions()) }}
)
{%- endif %}

{% if has_own or not further -%}
select
    {{ labelclock.list_replacing(carried, {
        'entity': entity, 'model_version': 'coalesce(model_version, ' ~ set_name ~ ')', 'is_served': 'true', 'is_primary': 'true',
        'score': own_score.format('score') if has_own else labelclock.null_of('double'),
        'decision': own_score.format('decision') if has_own else labelclock.null_of('boolean'),
    }) }}
from label_rows
{%- endif %}
{{ 'union all' if has_own and further }}
{% if further -%}
select
    {{ labelclock.list_replacing(carried, {
        'model_version': 'coalesce(' ~ ('further_version, model_version' if monitor.is_graded else 'model_version, further_version') ~ ', ' ~ set_name ~ ')',
        'entity': entity,
        'is_served': 'coalesce(further_is_served, true)',
        'is_primary': 'false' if has_own else 'coalesce(further_rank, 1) = 1',
        'score': 'case when earliest_prediction <= predicted_at then further_score end' if monitor.is_graded else labelclock.null_of('double'),
        'decision': 'case when earliest_prediction <= predicted_at then further_decision end' if monitor.is_graded else labelclock.null_of('boolean'),
    }) }}
from label_rows
{{ 'inner' if has_own else 'left' }} join further on prediction_id = scored_id
    {{- ' and further_version is distinct from model_version' if has_own else ' and further_rank = 1' if not monitor.is_graded }}
{%- endif %}
{%- endmacro %}


{#- A row that was withheld by lot is stood for by those that were let through. Other rows stand for themselves. -#}
{% macro is_stood_for() %}(status = 'withheld' and pass_weight is not null){% endmacro %}


{% macro graded_columns(slices, is_timed) %}
    {% set columns = {
        'label_name': 'text', 'prediction_id': 'text', 'cluster_key': 'text', 'predicted_at': 'timestamp', 'period_start': 'date',
        'status': 'text', 'label': 'int', 'provisional_label': 'int', 'is_mature': 'boolean', 'is_usable': 'boolean', 'outcome_value': 'double',
        'model_version': 'text', 'score': 'double', 'decision': 'boolean', 'is_served': 'boolean', 'is_primary': 'boolean',
        'pass_weight': 'double',
    } %}
    {% for name in labelclock.get_extra_cluster_columns(labelclock.monitoring().clustering_count) %}
        {% do columns.update({name: 'text'}) %}
    {% endfor %}
    {% if is_timed %}
        {% do columns.update(dict({
            'entity': 'text', 'reason': 'text', 'is_held': 'boolean', 'is_followed': 'boolean', 'overridden': 'boolean',
            'definition_version': 'text', 'definition_hash': 'text', 'load_id': 'int',
        }, **dict.fromkeys([
            'cutoff', 'watched_through', 'window_start', 'window_end', 'matures_at',
            'outcome_at', 'reported_at', 'confirmed_at', 'open_at', 'stopped_at', 'competing_at',
        ], 'timestamp'))) %}
    {% endif %}
    {% do return(dict(columns, **dict.fromkeys(slices, 'text'))) %}
{% endmacro %}


{#- One score for each prediction and version, from the first source that has one. A served one ranks first. -#}
{% macro further_scores(sources, load, cutoff, condition, includes_erased=false) -%}
    select
        prediction_id as scored_id, further_version, score as further_score, decision as further_decision, is_served as further_is_served,
        earliest_prediction,
        row_number() over (partition by prediction_id order by is_served desc, place, further_version) as further_rank
    from (
        select scores.*, row_number() over (partition by prediction_id, further_version order by place, score_id) as copy_number
        from (
            {%- for source in sources %}
            {%- set is_graded = 'not ' ~ labelclock.is_undeclared_backfill(source) if labelclock.has_backfill(source, load) else 'true' %}
            select score_id, prediction_id, coalesce(model_version, source_name) as further_version, case when {{ is_graded }} then score end as score,
                case when {{ is_graded }} then decision end as decision, is_served, {{ loop.index }} as place,
                {{ labelclock.earliest_prediction(source) }} as earliest_prediction
            from {{ labelclock.stored('score_events') }}
            where {{ labelclock.of_source(source.name, source.revision, load) }} and predicted_at <= {{ labelclock.time_literal(cutoff) }}
                and {{ condition }}
            {%- if includes_erased %}
            union all
            select prediction_id, prediction_id, coalesce(model_version, source_name), score_bound, decision, is_served, {{ loop.index }}, predicted_on
            from ({{ labelclock.select_erased_rows('scores', source.name, source.revision, cutoff) }}) as erased
            where {{ condition }}
            {%- endif %}
            {{ 'union all' if not loop.last }}
            {%- endfor %}
        ) as scores
    ) as copies
    where copy_number = 1
{%- endmacro %}


{#- A score that was made long after its prediction may have seen the outcome. The limit does not depend on whether one came. -#}
{% macro earliest_prediction(source) %}{{ labelclock.add_seconds('predicted_at', -source.max_delay_seconds) }}{% endmacro %}

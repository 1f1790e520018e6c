{#- A question is one metric of one label against one champion. Verdicts and guardrails both ask them. -#}
{% macro questions(monitoring) %}
    {% set asked = [] %}
    {% for one in monitoring.monitors.values() | selectattr('champion') | list + monitoring.guardrails %}
        {% do asked.append({
            'question': loop.index, 'label_name': one.label_name, 'guardrail_name': one.get('guardrail_name'), 'metric': one.metric,
            'champion': one.champion, 'planned_rows': monitoring.monitors[one.label_name].planned_rows,
            'given_label': one.get('given_label'), 'has_holdout': monitoring.monitors[one.label_name].is_weighted,
        }) %}
    {% endfor %}
    {% do return(asked) %}
{% endmacro %}


{#- The steps that end in `pairs`: each question with each version that was not retired before the champion came. -#}
{% macro version_pairs(monitoring, questions, load) -%}
{%- set given_labels = questions | map(attribute='given_label') | select | list -%}
questions as (
    {{ labelclock.select_records(questions, {
        'question': 'int', 'label_name': 'text', 'guardrail_name': 'text', 'metric': 'text', 'champion': 'text',
        'planned_rows': 'int', 'given_label': 'text', 'has_holdout': 'boolean',
    }) }}
),

{#- An outcome says nothing of a version that was not served. #}
candidates as (
    select
        question, model_version as version, prediction_id, cluster_key, predicted_at,
        cast(predicted_at as date) as prediction_day,
        {%- for column in labelclock.get_extra_cluster_columns(monitoring.clustering_count) %}
        {{ column }},
        {%- endfor %}
        is_mature, is_usable, label, score, decision, outcome_value, pass_weight, {{ labelclock.is_stood_for() }} as is_stood_for,
        case
            when metric in ({{ labelclock.metrics_with('is_outcome') }}) then is_served
            when metric in ({{ labelclock.metrics_with('needs_decision') }}) then decision is not null
            else score is not null
        end as is_apt,
        metric in ({{ labelclock.metrics_with('needs_probability') }}) and not {{ labelclock.is_probability('score') }} as is_improbable,
        {#- NULL where the earlier step of a conditional rate has no label. #}
        {{ 'given_label is null or earlier_label = 1' if given_labels else 'true' }} as is_in_denominator,
        unsound_version is not null as has_unsound_weight
    from {{ labelclock.get_graded_rows() }} as graded
    inner join questions on graded.label_name = questions.label_name
    {%- if given_labels %}
    left join (
        select label_name as earlier_name, prediction_id as earlier_id, label as earlier_label
        from {{ labelclock.get_graded_rows() }}
        where is_primary and label_name in ({{ labelclock.text_list(given_labels) }})
    ) as earlier_steps on given_label = earlier_name and prediction_id = earlier_id
    {%- endif %}
    left join (
        select label_name as unsound_label, model_version as unsound_version from {{ ref('labelclock__metric_groups') }}
        where grain = 'model_version' and weighted_reason <> 'no_pass_probability'
    ) as unsound on graded.label_name = unsound_label and model_version = unsound_version
    where status <> 'ineligible'
),

versions as (
    select
        question, version, max(predicted_at) as seen_until,
        min(case when is_apt then predicted_at end) as first_at, max(case when is_apt then predicted_at end) as last_at,
        count(case when is_improbable then 1 end) = 0 as is_probability,
        count(case when has_unsound_weight then 1 end) = 0 as has_sound_weights
    from (
        select question, version, predicted_at, is_apt, is_improbable, has_unsound_weight from candidates
        {%- for asked in questions if asked.guardrail_name %}
        {%- for source in monitoring.monitors[asked.label_name].further_scores %}
        union all
        select {{ asked.question }}, coalesce(model_version, source_name), predicted_at, false, false, false
        from {{ labelclock.stored('score_events') }}
        where {{ labelclock.of_source(source.name, source.revision, load) }} and predicted_at <= {{ labelclock.time_literal(load.cutoff) }}
        {%- endfor %}
        {%- endfor %}
    ) as sightings
    group by question, version
),

{#- The hour in which a release rolls out is no common period. #}
pairs as (
    select
        spans.*,
        {{ labelclock.days_between('common_from', 'common_until') }} >= least(1, shorter_days / 2) as is_concurrent
    from (
        select
            questions.*,
            challengers.has_sound_weights and champions.has_sound_weights as is_weighted,
            challengers.version as challenger,
            greatest(challengers.first_at, champions.first_at) as common_from,
            least(challengers.last_at, champions.last_at) as common_until,
            least({{ labelclock.days_between('challengers.first_at', 'challengers.last_at') }},
                {{ labelclock.days_between('champions.first_at', 'champions.last_at') }}) as shorter_days,
            case
                when champions.first_at is null then 'no_champion'
                when challengers.first_at is null and metric in ({{ labelclock.metrics_with('is_outcome') }}) then 'never_served'
                when challengers.first_at is null then 'no_score'
                when not (challengers.is_probability and champions.is_probability) then 'score_is_no_probability'
            end as obstacle
        from questions
        inner join versions as challengers on questions.question = challengers.question and champion <> challengers.version
        left join versions as champions on questions.question = champions.question and champion = champions.version
        where champions.first_at is null or challengers.seen_until >= champions.first_at
    ) as spans
)
{%- endmacro %}


{#-
    The steps that end in `compared`: the mature rows of each pair, with `side` 1 for the challenger and -1 for the champion.
    Mantel-Haenszel weights give both sides the same mix of days, so that a ramp-up is not confounded with the weekday.
-#}
{% macro compared_rows(can_pair) -%}
{%- set pair = 'partition by question, challenger' -%}
sided as (
    select
        candidates.*, challenger, is_concurrent,
        coalesce(case when is_weighted then pass_weight end, 1) as row_weight, is_weighted and is_stood_for as is_skipped,
        case when version = challenger then 1 else -1 end as side,
        {{ 'count(*) over (partition by candidates.question, challenger, prediction_id) = 2' if can_pair else 'false' }} as is_shared
    from candidates
    inner join pairs on candidates.question = pairs.question and version in (challenger, champion)
    where is_apt and is_mature and obstacle is null
        and (not is_concurrent or cast(predicted_at as date) between cast(common_from as date) and cast(common_until as date))
),

days as (
    select
        counted.*,
        sum(shared_rows) over ({{ pair }}) >= greatest(1, least(sum(challenger_rows) over ({{ pair }}), sum(champion_rows) over ({{ pair }})) / 2e0)
            as is_paired,
        max(least(challenger_rows, champion_rows)) over ({{ pair }}) > 0 as has_shared_days
    from (
        select
            question, challenger, prediction_day,
            count(case when side = 1 then 1 end) as challenger_rows,
            count(case when side = -1 then 1 end) as champion_rows,
            count(case when side = 1 and is_shared then 1 end) as shared_rows
        from sided
        where is_in_denominator is not false
        group by question, challenger, prediction_day
    ) as counted
),

compared as (
    select
        sided.*,
        is_paired,
        has_shared_days,
        row_weight * case when is_paired or not (is_concurrent and has_shared_days) then 1
            else {{ labelclock.ratio('2 * case side when 1 then champion_rows else challenger_rows end', 'challenger_rows + champion_rows') }}
        end as weight
    from sided
    inner join days on {{ labelclock.equal_on('sided', 'days', ['question', 'challenger', 'prediction_day']) }}
    where not is_skipped and is_in_denominator is not false and case
        when is_paired then is_shared
        when is_concurrent and has_shared_days then least(challenger_rows, champion_rows) > 0
        else true
    end
)
{%- endmacro %}

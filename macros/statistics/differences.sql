{#- What a difference between the two sides of `compared` needs beyond each side's own estimate. -#}

{#- How the two sides' errors go together, through the events and entities that they share. -#}
{% macro side_correlations(compared, measured, names, clustering_count) -%}
{%- set keys = ['question', 'challenger'] -%}
select
    question, challenger, cluster_index,
    {{ labelclock.ratio('sum(challenger_residual * champion_residual)',
        'sqrt(sum(challenger_residual * challenger_residual) * sum(champion_residual * champion_residual))') }} as correlation
from (
    select
        question, challenger, cluster_index,
        coalesce(sum(case when side = 1 then residual end), 0) as challenger_residual,
        coalesce(sum(case when side = -1 then residual end), 0) as champion_residual
    from (
        select
            clusters.question, clusters.challenger, clusters.side, clusters.cluster_index, cluster_id,
            {% call(name, _) labelclock.for_metric(names) %}{{ name }}_top - value * {{ name }}_bottom{% endcall %} as residual
        from ({{ labelclock.cluster_sums(compared, keys + ['side'], names, true, clustering_count) }}) as clusters
        inner join {{ measured }} on {{ labelclock.equal_on('clusters', measured, keys + ['side', 'cluster_index']) }}
    ) as residuals
    group by question, challenger, cluster_index, cluster_id
) as by_cluster
group by question, challenger, cluster_index
{%- endmacro %}


{#- A missing label is the same for both versions, so where a metric is a plain mean, the bounds of a pair are tighter. -#}
{% macro paired_bounds(compared, names) -%}
{%- set means = labelclock.metric_definitions().items() | selectattr(0, 'in', names) | selectattr('1.lowest') | rejectattr('1.bottom')
    | map(attribute=0) | list -%}
{%- set keys = ['question', 'challenger', 'prediction_id'] -%}
{%- if means -%}
select question, challenger, sum(least(if_0, if_1)) / sum(event_weight) as lowest, sum(greatest(if_0, if_1)) / sum(event_weight) as highest
from (
    select
        paired.question, challenger, {{ labelclock.as_double('max(weight)') }} as event_weight
        {%- for guess in [0, 1] %},
        sum(side * {% call(_, definition) labelclock.for_metric(means) -%}
            {{ labelclock.metric_term(definition, 'top', 'coalesce(y, ' ~ guess ~ ')') }}
        {%- endcall %}) as if_{{ guess }}
        {%- endfor %}
    from ({{ labelclock.add_score_terms(labelclock.metric_rows('(select * from ' ~ compared ~ ' where is_paired)', keys + ['side'])) }}) as paired
    inner join questions on paired.question = questions.question
    group by paired.question, challenger, prediction_id
) as by_event
group by question, challenger
{%- else -%}
{{ labelclock.no_rows({'question': 'int', 'challenger': 'text', 'lowest': 'double', 'highest': 'double'}) }}
{%- endif -%}
{%- endmacro %}

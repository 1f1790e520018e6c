{#-
    Metrics for each value of `keys`. `rows` are mature and eligible, with: is_usable, label, score, decision, outcome_value,
    weight (1 unless `is_weighted`), and a `cluster_key` that rows of one entity share.
    See clusters.sql for `clustering_count`.

    With `rank_values`, the rows are cells of a summary. They have the columns of metric_rows and get_score_terms, row_count, and
    a cluster_index and cluster_id in place of the key. Their scores are coarse, so `rank_values` has the two rank metrics by `keys`.
-#}

{% macro measure(rows, keys, names, is_weighted=false, clustering_count=1, rank_values=none) -%}
{{ labelclock.select_widest_interval(
    labelclock.measure_by_clustering(rows, keys, names, is_weighted, clustering_count, rank_values),
    keys + ['metric'], clustering_count
) }}
{%- endmacro %}


{% macro measure_by_clustering(rows, keys, names, is_weighted, clustering_count, rank_values=none) -%}
select
    {{ keys | join(', ') }}, metric, value, standard_error, ci_low, ci_high, top, bottom,
    coalesce(cluster_index, 1) as cluster_index,
    coalesce(evaluated_rows, 0) as evaluated_rows,
    coalesce(entities, 0) as entities,
    {%- for bound in ['lowest', 'highest'] %}
    case
        when coalesce(unusable_rows, 0) = 0 then value
        {%- for name, expression in labelclock.get_derived_bounds(bound).items() %}{% if name in names %}
        when metric = '{{ name }}' then case when value is not null then {{ expression }} end
        {%- endif %}{% endfor %}
        else (coalesce(top, 0) + {{ bound }}_top) / nullif(coalesce(bottom, 0) + {{ bound }}_bottom, 0)
    end as {{ bound }}{{ ',' if not loop.last }}
    {%- endfor %}
from ({{ labelclock.estimates(rows, keys, names, is_weighted, clustering_count, rank_values) }}) as estimates
full join ({{ labelclock.unusable_sums(rows, keys, names, rank_values is not none) }}) as unusable using ({{ keys | join(', ') }}, metric)
{%- endmacro %}


{% macro cluster_sums(rows, keys, names, is_weighted, clustering_count, has_cells=false) -%}
{%- set definitions = labelclock.metric_definitions().items() | selectattr(0, 'in', names) | list -%}
{%- set needs_ranks = definitions | selectattr('1.needs_ranks') | list -%}
{%- set carried = labelclock.get_extra_cluster_columns(clustering_count) -%}
{%- set usable = 'select * from ' ~ rows ~ ' as all_rows where is_usable' -%}
{%- if has_cells -%}
    {%- set usable = labelclock.ranked_rows(
        usable, keys + ['cluster_index'], true, ['cluster_id', 'row_count', 'd', 'v'] + labelclock.get_score_terms() | list) -%}
{%- else -%}
    {#- The terms are added after the sort, so that it carries less. -#}
    {%- set usable = labelclock.metric_rows('(' ~ usable ~ ')', keys + carried) -%}
    {%- set usable = labelclock.expand_clusterings(labelclock.add_score_terms(
        labelclock.ranked_rows(usable, keys, is_weighted, carried + ['cluster_key', 'd', 'v']) if needs_ranks else usable), clustering_count) -%}
{%- endif -%}
    select
        {{ keys | join(', ') }},
        cluster_index,
        cluster_id
        {%- for name, label in [('positive_weight', 1), ('negative_weight', 0)] %},
        {{ labelclock.as_double(
            labelclock.total_where('score is not null and y = ' ~ label, is_weighted) if needs_ranks else 'null'
        ) }} as {{ name }}
        {%- endfor %}
        {%- for name, definition in definitions %}
        {%- set given = definition.get('given', 'true') %},
        {%- for part in ['top', 'bottom'] %}
        {{ labelclock.as_double(
            labelclock.total_where(given, is_weighted) if part not in definition
            else labelclock.total_where(given ~ ' and ' ~ definition[part] ~ ' = 1', is_weighted) if definition.is_count
            else 'sum(' ~ labelclock.metric_term(definition, part) ~ ')'
        ) }} as {{ name }}_{{ part }},
        {%- endfor %}
        {{ 'sum(case when ' ~ given ~ ' then row_count else 0 end)' if has_cells else labelclock.total_where(given, false) }} as {{ name }}_rows
        {%- endfor %}
    from ({{ usable }}) as usable
    group by {{ keys | join(', ') }}, cluster_index, cluster_id
{%- endmacro %}


{#- The variance is that of each entity's residual, top - value * bottom. Expanding its square saves a second pass. -#}
{% macro estimates(rows, keys, names, is_weighted, clustering_count, rank_values=none) -%}
{%- set sums = {
    'top': 'sum({0}_top)', 'bottom': 'sum({0}_bottom)', 'evaluated_rows': 'cast(sum({0}_rows) as bigint)', 'entities': 'count(nullif({0}_rows, 0))',
    'top_top': 'sum({0}_top * {0}_top)', 'top_bottom': 'sum({0}_top * {0}_bottom)', 'bottom_bottom': 'sum({0}_bottom * {0}_bottom)',
} -%}
with totals as (
    select
        {{ keys | join(', ') }},
        cluster_index,
        sum(positive_weight) as positive_weight,
        sum(negative_weight) as negative_weight
        {%- for name in names %}{% for part, sum in sums.items() %},
        {{ sum.format(name) }} as {{ name }}_{{ part }}
        {%- endfor %}{% endfor %}
    from ({{ labelclock.cluster_sums(
        rows, keys, names, is_weighted or rank_values is not none, clustering_count, rank_values is not none) }}) as clusters
    group by {{ keys | join(', ') }}, cluster_index
),

by_metric as (
    select
        {{ keys | join(', ') }},
        metric, cluster_index, positive_weight, negative_weight
        {%- for part in sums %},
        {% call(name, _) labelclock.for_metric(names) %}{{ name }}_{{ part }}{% endcall %} as {{ part }}
        {%- endfor %}
    from totals
    cross join {{ labelclock.metric_names(names) }}
),

valued as (
    select
        by_metric.*,
        top / nullif(bottom, 0) as own_value,
        {%- if rank_values %}
        case metric when 'roc_auc' then roc_auc when 'average_precision' then average_precision else top / nullif(bottom, 0) end as value,
        greatest(
            {{ labelclock.estimate_square_sum('bottom_bottom', 'bottom') }},
            case when metric in ({{ labelclock.metrics_with('counts_entities') }}) then bottom else bottom * bottom / nullif(evaluated_rows, 0) end
        ) as entity_square_sum,
        evaluated_rows as entity_count
    from by_metric
    left join {{ rank_values }} as rank_values on {{ labelclock.equal_on('by_metric', 'rank_values', keys) }}
        {%- else %}
        top / nullif(bottom, 0) as value, bottom_bottom as entity_square_sum, entities as entity_count
    from by_metric
        {%- endif %}
),

spread as (
    select
        valued.*,
        bottom * bottom / nullif(entity_square_sum, 0)
            {#- Uneven weights make the 0s as noisy as the 1s, of which alone this is a count. #}
            {%- if is_weighted %} * case when metric in ({{ labelclock.metrics_with('counts_entities') }})
                then sqrt(bottom * bottom / nullif(entity_square_sum * entity_count, 0)) else 1 end{% endif %} as effective_entities,
        case when entities > 1 and value is not null then greatest(0, top_top - 2 * own_value * top_bottom + own_value * own_value * bottom_bottom)
            / case when metric in ({{ labelclock.metrics_with('is_prescaled') }}) then 1 else bottom * bottom end end as variance
    from valued
)

{{ labelclock.with_intervals('spread') }}
{%- endmacro %}


{#- A bound keeps each label that is not NULL, and gives the other rows their lowest or highest part. -#}
{% macro unusable_sums(rows, keys, names, has_cells) -%}
{%- set definitions = labelclock.metric_definitions() -%}
{%- set parts = ['lowest_top', 'lowest_bottom', 'highest_top', 'highest_bottom'] -%}
{%- set totals = labelclock.get_unusable_totals()
    if names | select('in', labelclock.get_derived_bounds('lowest') | list) | list else {} -%}
select
    {{ keys | join(', ') }},
    metric,
    {%- for name in totals %}
    {{ name }},
    {%- endfor %}
    {%- for part in parts %}
    {% call(name, definition) labelclock.for_metric(names) -%}
        {{ name ~ '_' ~ part if definition.lowest else labelclock.null_of('double') }}
    {%- endcall %} as {{ part }},
    {%- endfor %}
    {% call(name, _) labelclock.for_metric(names) %}{{ name }}_rows{% endcall %} as unusable_rows
from (
    select
        {{ keys | join(', ') }}
        {%- for name, term in totals.items() %},
        {{ labelclock.as_double('coalesce(sum(' ~ term ~ '), 0)') }} as {{ name }}
        {%- endfor %}
        {%- for name in names %}{% set definition = definitions[name] %},
        {#- A row that is not usable has no value yet, but may get one. #}
        count(case when {{ definition.get('given', 'true') | replace('v >= 0', 'true') | replace('v is not null', 'true') }} then 1 end) as {{ name }}_rows
        {%- for part in parts if definition.lowest %},
        {%- set guess = definition.lowest if part.startswith('lowest') else '1 - (' ~ definition.lowest ~ ')' %}
        sum({{ labelclock.metric_term(definition, part.split('_')[1], 'coalesce(y, ' ~ guess ~ ')') }}) as {{ name }}_{{ part }}
        {%- endfor %}
        {%- endfor %}
    {%- set unusable = 'select * from ' ~ rows ~ ' as all_rows where not is_usable' %}
    from ({{ unusable if has_cells else labelclock.add_score_terms(labelclock.metric_rows('(' ~ unusable ~ ')', keys)) }}) as unusable
    group by {{ keys | join(', ') }}
) as totals
cross join {{ labelclock.metric_names(names) }}
{%- endmacro %}

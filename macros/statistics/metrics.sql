{#-
    Every metric is a ratio of two sums over rows, so one piece of SQL gives all values, intervals and bounds.
    In the terms, y is the label, d the decision and v the value; see metric_rows and get_score_terms.
    `lowest` is the label with which a row makes the metric lowest. Without it, see bounds.sql.
    `is_count` terms are 0 or 1.
-#}
{% macro metric_definitions() %}
    {% set loss = 'case when y = 1 then loss_1 else loss_0 end' %}
    {% set decided = {'given': 'd is not null', 'lacks': 'no_decision', 'is_share': true, 'needs_decision': true} %}
    {% set ranked = {'given': 'score is not null', 'lacks': 'no_score', 'needs_ranks': true, 'undefined': 'one_class'} %}
    {% set forecast = {'given': 'score is not null', 'lacks': 'no_score', 'needs_probability': true} %}
    {% set error = dict(forecast, lowest='likelier_label', is_loss=true) %}
    {% do return({
        'positive_rate': {'top': 'y', 'lowest': '0', 'is_share': true, 'is_outcome': true, 'is_count': true},
        'mean_value': {'top': 'v', 'given': 'v is not null', 'lacks': 'no_value', 'is_outcome': true},
        'accuracy': dict(decided, top='1 - abs(y - d)', lowest='1 - d', is_count=true),
        'precision': dict(decided, top='d * y', bottom='d', lowest='0', undefined='no_positive_decision', is_count=true),
        'recall': dict(decided, top='d * y', bottom='y', lowest='1 - d', undefined='no_positive', is_count=true),
        'value_recall': dict(decided, top='d * y * v', bottom='y * v', given='d is not null and v >= 0', lacks='no_decision_or_value',
            undefined='no_positive_value'),
        'roc_auc': dict(ranked, top='class_weight * placement', bottom='class_weight', is_share=true, is_prescaled=true),
        'average_precision': dict(ranked, top='y * precision_here', bottom='y', is_share=true, counts_entities=true, undefined='no_positive'),
        'brier': dict(error, top='case when y = 1 then error_1 else error_0 end'),
        'log_loss': dict(error, top=loss),
        'relative_cross_entropy': dict(ranked, top='base_loss - (' ~ loss ~ ')', bottom='base_loss', needs_probability=true),
    }) %}
{% endmacro %}


{#- Those of `model_metrics`, calibration aside. -#}
{% macro model_metric_names() %}{% do return(labelclock.metric_definitions() | reject('eq', 'mean_value') | list) %}{% endmacro %}


{% macro metrics_with(property) -%}
    {{ labelclock.text_list(labelclock.metric_definitions().items() | selectattr('1.' ~ property) | map(attribute=0) | list) }}
{%- endmacro %}


{#- For rows with a column `metric`: what the caller gives for that metric's name and definition. -#}
{% macro for_metric(names) -%}
    {%- set definitions = labelclock.metric_definitions() -%}
    case metric
        {%- for name in names %}
        when '{{ name }}' then {{ caller(name, definitions[name]) }}
        {%- endfor %}
    end
{%- endmacro %}


{% macro metric_names(names) %}(values ('{{ names | join("'), ('") }}')) as metrics (metric){% endmacro %}


{#- One row's part of a metric's `top` or `bottom`, optionally with another label in place of its own. -#}
{% macro metric_term(definition, part, label='y') -%}
    case when {{ definition.get('given', 'true') }} then weight * ({{ modules.re.sub('\\by\\b', '(' ~ label ~ ')', definition.get(part, '1')) }}) end
{%- endmacro %}


{#- Scores are clipped as scikit-learn clips them, which also keeps PostgreSQL's products from underflowing. -#}
{% macro probability() -%}
    {%- set tiny = labelclock.as_double('2.220446049250313e-16') -%}
    case when score < {{ tiny }} then {{ tiny }} when score > 1 - {{ tiny }} then 1 - {{ tiny }} else score end
{%- endmacro %}


{#- {name: what the terms need of a `score`}. The suffix is the label. A cell of several rows has their weighted means. -#}
{% macro get_score_terms() %}
    {% set p = labelclock.probability() %}
    {% do return({
        'loss_1': '(-ln(' ~ p ~ '))', 'loss_0': '(-ln(1 - ' ~ p ~ '))', 'error_1': 'power(1 - ' ~ p ~ ', 2)', 'error_0': 'power(' ~ p ~ ', 2)',
        'likelier_label': 'case when score >= 0.5 then 1 else 0 end',
    }) %}
{% endmacro %}


{% macro metric_rows(rows, keys) -%}
    select
        {{ keys | join(', ') }}, cluster_key, weight, score,
        label as y,
        case when decision then 1 when not decision then 0 end as d,
        outcome_value as v
    from {{ rows }} as given_rows
{%- endmacro %}


{% macro add_score_terms(rows) -%}
    select scored.*{% for name, term in labelclock.get_score_terms().items() %}, {{ term }} as {{ name }}{% endfor %} from ({{ rows }}) as scored
{%- endmacro %}


{#-
    One sort by score. A row's `placement` is the share of the other class that it is rightly ordered against.
    With `class_weight`, the sum of squared residuals is DeLong's variance.
-#}
{% macro ranked_rows(rows, keys, is_weighted, carried) -%}
{%- set by_score = 'partition by ' ~ keys | join(', ') ~ ' order by score desc nulls last' -%}
{%- set frames = {
    'above': 'range between unbounded preceding and current row', 'tied': 'range between current row and current row',
    'in_all': 'rows between unbounded preceding and unbounded following',
} -%}
    select
        classes.*,
        case when y = 1 then 1 - (negatives_above - negatives_tied / 2) / nullif(negatives_in_all, 0)
            else (positives_above - positives_tied / 2) / nullif(positives_in_all, 0) end as placement,
        case when positives_in_all > 0 and negatives_in_all > 0 then 1 / sqrt(case when y = 1
            then positives_in_all * greatest(positives_in_all - 1, positives_in_all / 2)
            else negatives_in_all * greatest(negatives_in_all - 1, negatives_in_all / 2) end) end as class_weight,
        positives_above / nullif(positives_above + negatives_above, 0) as precision_here,
        case when positives_in_all > 0 and negatives_in_all > 0
            then -ln(case when y = 1 then positives_in_all else negatives_in_all end / (positives_in_all + negatives_in_all)) end as base_loss
    from (
        select
            {{ (keys + carried) | join(', ') }}, score, y, {{ 'weight' if is_weighted else '1' }} as weight
            {%- for name in frames %},
            {{ labelclock.as_double('ones_' ~ name) }} as positives_{{ name }},
            {{ labelclock.as_double('rows_{0} - ones_{0}'.format(name)) }} as negatives_{{ name }}
            {%- endfor %}
        from (
            select
                metric_rows.*
                {#- Counts are twice as fast as sums. #}
                {%- for name, frame in frames.items() %}
                {%- set is_scored = 'score is not null' %},
                {{ labelclock.total_where(is_scored ~ ' and y = 1', is_weighted) }} over ({{ by_score }} {{ frame }}) as ones_{{ name }},
                {{ labelclock.total_where(is_scored if name == 'in_all' else none, is_weighted) }} over ({{ by_score }} {{ frame }}) as rows_{{ name }}
                {%- endfor %}
            from ({{ rows }}) as metric_rows
        ) as counted
    ) as classes
{%- endmacro %}


{% macro total_where(condition, is_weighted) -%}
    {%- if is_weighted -%}
        sum(case when {{ condition or 'true' }} then weight else 0 end)
    {%- else -%}
        count({{ 'case when ' ~ condition ~ ' then 1 end' if condition else '*' }})
    {%- endif -%}
{%- endmacro %}

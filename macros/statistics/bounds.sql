{#-
    Bounds for the metrics whose terms depend on other rows, or on a value that is missing with the label. They need
    only totals, so unusable rows are never sorted. They always hold, but may not be attained.
-#}

{#- Aggregates over the unusable rows of metric_rows. -#}
{% macro get_unusable_totals() %}
    {% set loss = 'case when coalesce(y, GUESS) = 1 then loss_1 else loss_0 end' %}
    {% do return({
        'unlabelled_weight': 'case when score is not null and y is null then weight end',
        'unusable_positives': 'case when score is not null and y = 1 then weight end',
        'unusable_negatives': 'case when score is not null and y = 0 then weight end',
        'min_unusable_loss': 'weight * ' ~ loss.replace('GUESS', 'likelier_label'),
        'max_unusable_loss': 'weight * ' ~ loss.replace('GUESS', '1 - likelier_label'),
        'possible_hits': 'case when d = 1 and coalesce(y, 1) = 1 then weight end',
        'possible_misses': 'case when d = 0 and coalesce(y, 1) = 1 then weight end',
    }) %}
{% endmacro %}


{#- The `lowest` or `highest` value of each such metric, by name. Each is evaluated only where `value` is defined. -#}
{% macro get_derived_bounds(bound) %}
    {% set is_lower = bound == 'lowest' %}
    {% set positives = '(positive_weight + unusable_positives)' %}
    {% set negatives = '(negative_weight + unusable_negatives)' %}
    {% set total = '(' ~ positives ~ ' + ' ~ negatives ~ ' + unlabelled_weight)' %}
    {#- The positive weight nearest to an even split, which maximizes both the pair count and the entropy. -#}
    {% set balanced -%}
        least({{ positives }} + unlabelled_weight, greatest({{ positives }}, {{ total }} / 2))
    {%- endset %}

    {#- Every pair with an unusable row is misordered, or none is. -#}
    {% set roc_auc -%}
        {{ 'value' if is_lower else '1 - (1 - value)' }} * positive_weight * negative_weight
            / ({{ balanced }} * ({{ total }} - {{ balanced }}))
    {%- endset %}

    {#- Adding m rows moves the i-th precision by at most m / (i + m). The sum is below m ln(1 + P / m). -#}
    {% set added = '(unlabelled_weight + unusable_positives + unusable_negatives)' %}
    {% set average_precision -%}
        {%- if is_lower -%}
        greatest(0, value * bottom - {{ added }} * ln(1 + bottom / {{ added }})) / (bottom + {{ added }})
        {%- else -%}
        least(1, (value * bottom + {{ added }}) / (bottom + {{ added }}) + {{ added }} * ln(1 + bottom / {{ added }}) / bottom)
        {%- endif -%}
    {%- endset %}

    {% set relative_cross_entropy -%}
        {%- if is_lower -%}
        1 - (bottom - top + max_unusable_loss) / least(
            {{ labelclock.get_base_loss(positives, total) }},
            {{ labelclock.get_base_loss(negatives, total) }})
        {%- else -%}
        1 - (bottom - top + min_unusable_loss) / {{ labelclock.get_base_loss(balanced, total) }}
        {%- endif -%}
    {%- endset %}

    {#- A missing outcome can have any value, so one such row can outweigh all others. -#}
    {% set value_recall -%}
        case when {{ 'possible_misses > 0 then 0' if is_lower else 'possible_hits > 0 then 1' }} else value end
    {%- endset %}

    {% do return({
        'roc_auc': roc_auc, 'average_precision': average_precision, 'relative_cross_entropy': relative_cross_entropy,
        'value_recall': value_recall,
    }) %}
{% endmacro %}


{#- The summed log loss of forecasting the rate `class_weight` / `total` for every row. -#}
{% macro get_base_loss(class_weight, total) -%}
    ({{ class_weight }} * ln({{ total }} / {{ class_weight }})
        + ({{ total }} - {{ class_weight }}) * ln({{ total }} / ({{ total }} - {{ class_weight }})))
{%- endmacro %}

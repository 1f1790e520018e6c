{#- Rank metrics from a histogram of the scores, and clusters from buckets of entities. -#}

{% macro get_bucket_count() %}{% do return(64) %}{% endmacro %}


{% macro get_bucket(key) %}cast(abs(mod({{ labelclock.row_hash([key]) }}, {{ labelclock.get_bucket_count() }})) as int){% endmacro %}


{#- It never falls as `score` rises, and is 0 or more from a score of 0.5 on. A probability has 256 bins to a unit of log odds. -#}
{% macro get_rank_bin(score) -%}
    cast(case
        when {{ score }} <= 0 then -20001 - ceil(1024 * ln(1 - {{ score }}))
        when {{ score }} < 1 then greatest(-20000, floor(256 * ln({{ score }} / (1 - {{ score }}))))
        else 10000 + floor(1024 * ln({{ score }}))
    end as int)
{%- endmacro %}


{#- From 0 to 65535. All scores of a bin are equal only if these have no variance, which sums can show. -#}
{% macro get_score_hash(score) %}cast(abs(mod({{ labelclock.row_hash([score]) }}, 65536)) as bigint){% endmacro %}


{#-
    ROC AUC and average precision for each value of `keys`, taking the scores of a bin as tied, and the most by which any order
    within the bins could change them. `bins` has rank_bin, positive_weight, negative_weight, row_count, hash_sum and hash_square_sum.
-#}
{% macro select_rank_metrics(bins, keys) -%}
{%- set definitions = labelclock.metric_definitions() -%}
{%- set cells -%}
    select
        {{ keys | join(', ') }}, rank_bin as score, y,
        case y when 1 then positive_weight else negative_weight end as weight,
        mod(hash_sum, row_count) <> 0 or {{ labelclock.divide_whole('hash_sum', 'row_count') }} * hash_sum <> hash_square_sum as is_mixed
    from {{ bins }} as bins
    cross join (values (0), (1)) as classes (y)
    -- A weight is 1 or more, so less is what rounding left of one that was subtracted.
    where case y when 1 then positive_weight else negative_weight end > 0.5
{%- endset -%}
{%- set positives_before = '(positives_above - positives_tied)' -%}
select
    {{ keys | join(', ') }},
    {%- for name in ['roc_auc', 'average_precision'] %}
    sum({{ labelclock.metric_term(definitions[name], 'top') }}) / nullif(sum({{ labelclock.metric_term(definitions[name], 'bottom') }}), 0) as {{ name }},
    {%- endfor %}
    coalesce(sum(case when y = 1 and is_mixed then weight * negatives_tied / 2 / nullif(positives_in_all * negatives_in_all, 0) end), 0)
        as roc_auc_error,
    -- A positive's precision is highest if it precedes the bin's negatives, and lowest if it follows them.
    coalesce(sum(case when y = 1 and is_mixed then weight / positives_in_all * (
        positives_above / (positives_above + negatives_above - negatives_tied)
        - coalesce({{ positives_before }} / nullif({{ positives_before }} + negatives_above, 0), 1)
    ) end), 0) as average_precision_error
from ({{ labelclock.ranked_rows(cells, keys, true, ['is_mixed']) }}) as ranked
group by {{ keys | join(', ') }}
{%- endmacro %}


{#- An estimate of the sum over entities of a square, from that over their buckets and the `total`, as in an AMS sketch. -#}
{% macro estimate_square_sum(bucket_square_sum, total) -%}
    (({{ bucket_square_sum }} - {{ total }} * {{ total }} / {{ labelclock.get_bucket_count() }})
        * {{ labelclock.get_bucket_count() }} / {{ labelclock.get_bucket_count() - 1 }})
{%- endmacro %}

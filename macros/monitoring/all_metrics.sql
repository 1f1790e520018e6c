{#- The metrics of each group, and of any further `keys`, over graded rows that are mature and eligible. -#}

{% macro all_metrics(monitoring, rows, keys=[], is_weighted=false, clustering_count=1) -%}
{%- set weighted = '(select graded.*, coalesce(pass_weight, 1) as weight from ' ~ rows ~ ' as graded where not ' ~ labelclock.is_stood_for() ~ ')'
    if is_weighted else '(select graded.*, 1 as weight from ' ~ rows ~ ' as graded)' -%}
{%- set figures = (labelclock.get_figure_types() | list)[3:] | join(', ') -%}
{%- set keys = keys + ['group_key'] -%}
{#- A label without scores has only a rate, which needs no sort. -#}
{%- for is_graded, members in labelclock.grain_members(monitoring) | groupby('is_graded') %}
{#- Rendered once, since Jinja takes longer over it than a small table does. -#}
{%- set measured = labelclock.measure(
    '(/* members */)', keys, labelclock.model_metric_names() if is_graded else ['positive_rate'], is_weighted,
    clustering_count
) -%}
{%- for batch in (members | groupby('batch') | map('last') if labelclock.prefers_small_sorts() else [members]) %}
select {{ keys | join(', ') }}, metric, 0 as score_bin, {{ figures }}
from ({{ measured.replace('/* members */', labelclock.by_members(monitoring, weighted, batch)) }}) as measured
union all
{%- endfor %}
{%- endfor %}
select {{ keys | join(', ') }}, 'calibration' as metric, score_bin, {{ figures }}
from ({{ labelclock.measure(
    '(' ~ labelclock.by_score_bin(monitoring, weighted) ~ ')', keys + ['score_bin'], ['positive_rate'], is_weighted,
    clustering_count
) }}) as measured
{%- endmacro %}


{% macro get_figure_types() %}
    {% do return({
        'group_key': 'text', 'metric': 'text', 'score_bin': 'int', 'value': 'double', 'standard_error': 'double', 'ci_low': 'double',
        'ci_high': 'double', 'lowest': 'double', 'highest': 'double', 'evaluated_rows': 'bigint', 'entities': 'bigint',
    }) %}
{% endmacro %}


{#- Ten bins of equal width, each with its upper edge, as in scikit-learn. -#}
{% macro by_score_bin(monitoring, rows) -%}
    select
        members.*,
        case {% for bin in range(1, 10) %}when score <= {{ labelclock.as_double("'" ~ bin * 0.1 ~ "'") }} then {{ bin }} {% endfor %}else 10 end as score_bin
    from ({{ labelclock.by_grain(monitoring, rows, ['overall', 'model_version']) }}) as members
    where score is not null
{%- endmacro %}

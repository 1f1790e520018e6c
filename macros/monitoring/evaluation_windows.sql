{#-
    One row for each overall and version group of `monitoring`, with the counts of its evaluation window. A window
    starts at the youngest mature row, and extends by whole days of age until it has evaluation_days and enough rows.
-#}
{% macro select_evaluation_windows(monitoring) -%}
{%- set counts = {
    'mature_rows': 'row_count',
    'usable_rows': 'case when is_usable then row_count else 0 end',
    'positive_rows': 'case when is_usable then hit_rows else 0 end',
    'drawn_rows': 'drawn_rows',
    'let_through_rows': 'let_through_rows',
    'total_weight': 'coalesce(weight_sum, 0)',
    'usable_weight': 'case when is_usable then weight_sum else 0 end',
} -%}
with days as (
    select
        group_key, label_name, age_days
        {%- for name, term in counts.items() %},
        sum({{ term }}) as {{ name }}
        {%- endfor %}
    from {{ ref('labelclock__tallies') }}
    where grain in ('overall', 'model_version') and is_mature and status <> 'ineligible'
    group by group_key, label_name, age_days
),

candidate_windows as (
    select
        group_key, label_name,
        age_days as max_age_days,
        age_days - min(age_days) over (partition by group_key) + 1 as window_days,
        lead(age_days) over (partition by group_key order by age_days) - min(age_days) over (partition by group_key) + 1
            as next_window_days
        {%- for name in counts %},
        sum({{ name }}) over (partition by group_key order by age_days) as {{ name }}
        {%- endfor %}
    from days
),

sufficient_windows as (
    select
        candidate_windows.*,
        row_number() over (partition by group_key order by max_age_days) as window_rank
    from candidate_windows
    inner join ({{ labelclock.monitor_settings(monitoring) }}) as settings
        on candidate_windows.label_name = settings.label_name
    where next_window_days is null or (
        next_window_days > evaluation_days
        and usable_rows >= min_rows
        and let_through_rows >= least({{ labelclock.get_min_holdout_rows() }}, drawn_rows)
        and (
            metric not in ({{ labelclock.metrics_with('undefined') }})
            or least(positive_rows, usable_rows - positive_rows) >= 10
        )
    )
)

select * from sufficient_windows where window_rank = 1
{%- endmacro %}


{#- The number of randomly passed rows that a weighted estimate requires. -#}
{% macro get_min_holdout_rows() %}{% do return(30) %}{% endmacro %}

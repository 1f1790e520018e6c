{#-
    A clustering groups rows whose errors are correlated. A composite entity without `cluster_by` has one for each part,
    in cluster_key, cluster_key_2 and so on, and the widest interval is reported.
-#}

{% macro get_extra_cluster_columns(clustering_count) %}
    {% set columns = [] %}
    {% for index in range(2, clustering_count + 1) %}{% do columns.append('cluster_key_' ~ index) %}{% endfor %}
    {% do return(columns) %}
{% endmacro %}


{#- The cluster columns of a label's rows. A row whose key is NULL is its own cluster. -#}
{% macro select_cluster_keys(monitor) -%}
    {%- set extra_columns = labelclock.get_extra_cluster_columns(labelclock.monitoring().clustering_count) -%}
    {%- for column in ['cluster_key'] + extra_columns -%}
        {%- if loop.index <= monitor.clusterings | length -%}
            {%- set clustering = monitor.clusterings[loop.index0] -%}
            {%- set source = adapter.quote(clustering.column) -%}
            {%- set key = labelclock.get_entity_part(source, clustering.part) if clustering.part else source -%}
            {{ labelclock.get_cluster_key(key) }}
        {%- else -%}
            {{ labelclock.null_of('text') }}
        {%- endif %} as {{ column }}{{ ', ' if not loop.last }}
    {%- endfor -%}
{%- endmacro %}


{#- Stored keys are trimmed, so one with a leading space cannot equal any of them. -#}
{% macro get_cluster_key(key) %}coalesce({{ key }}, ' ' || prediction_id){% endmacro %}


{#- The escapes of join_keys are masked, so that only separators split. -#}
{% macro get_entity_part(entity, index) -%}
    split_part(replace(replace({{ entity }}, '~~', chr(1)), '~|', chr(2)), '|', {{ index }})
{%- endmacro %}


{#- Each of `rows` once for each of its clusterings, with cluster_index and that clustering's cluster_id. -#}
{% macro expand_clusterings(rows, clustering_count) -%}
    {%- if clustering_count == 1 -%}
    select clustered.*, 1 as cluster_index, cluster_key as cluster_id from ({{ rows }}) as clustered
    {%- else -%}
    select * from (
        select
            clustered.*,
            cluster_index,
            case cluster_index when 1 then cluster_key
                {%- for column in labelclock.get_extra_cluster_columns(clustering_count) %}
                when {{ loop.index + 1 }} then {{ column }}
                {%- endfor %}
            end as cluster_id
        from ({{ rows }}) as clustered
        cross join (values ({{ range(1, clustering_count + 1) | join('), (') }})) as clusterings (cluster_index)
    ) as expanded
    where cluster_id is not null
    {%- endif -%}
{%- endmacro %}


{#- Of the rows that differ only in cluster_index, the one with the widest interval. -#}
{% macro select_widest_interval(rows, keys, clustering_count) -%}
    {%- if clustering_count == 1 -%}
    {{ rows }}
    {%- else -%}
    select * from (
        select
            intervals.*,
            row_number() over (
                partition by {{ keys | join(', ') }} order by ci_high - ci_low desc nulls last, cluster_index
            ) as width_rank
        from ({{ rows }}) as intervals
    ) as ranked
    where width_rank = 1
    {%- endif -%}
{%- endmacro %}

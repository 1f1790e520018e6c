{#-
    A cache only grows, and `--full-refresh` rebuilds it from the ledgers. Each run appends rows under a `cache_key`, with one
    marker row which says that the key is complete through a load.
-#}

{% macro cache_columns(columns) %}
    {% do return(dict(columns, marked_at='timestamp', marked_since='int', cache_key='text', load_id='int')) %}
{% endmacro %}


{#- `changes`, whose first column is `label_key`, bring `keys` from `since_load_id` to `load`. They are left out if another run was first. -#}
{% macro select_cache_rows(table, changes, columns, keys, since_load_id, load) -%}
{%- set key_list = "'" ~ keys | join("', '") ~ "'" -%}
select {{ columns | join(', ') }}, marked_at, marked_since, label_key as cache_key, {{ load.load_id }} as load_id
from (
    select changes.*, {{ labelclock.null_of('timestamp') }} as marked_at, {{ labelclock.null_of('int') }} as marked_since
    from ({{ changes }}) as changes
    union all
    select label_key, {{ 'null, ' * columns | length }}{{ labelclock.time_literal(load.loaded_at) }}, {{ since_load_id }}
    from (values ('{{ keys | join("'), ('") }}')) as markers (label_key)
) as cache_rows
where not exists (select 1 from {{ table }} as markers where cache_key in ({{ key_list }}) and load_id > {{ since_load_id }} and marked_at is not null)
{%- endmacro %}


{#- {cache key: {load_id and marked_at: the last load that it covers and its time, started_at: the time of the first}}. -#}
{% macro cache_progress(cache) %}
    {% set interrupted_load_ids = labelclock.list_interrupted_appends(cache) %}
    {% set query %}
        select
            cache_key, max(markers.load_id) as load_id, min(marked_at) as started_at, max(marked_at) as marked_at,
            2 * count(*) - count(loads.load_id) - count(distinct marked_since) as invalid_marker_count
        from {{ cache.render() }} as markers
        left join {{ labelclock.stored('loads') }} as loads on markers.load_id = loads.load_id and marked_at = loads.loaded_at
        where marked_at is not null
            {%- if interrupted_load_ids %} and markers.load_id not in ({{ interrupted_load_ids | join(', ') }}){% endif %}
        group by cache_key
    {% endset %}
    {% set progress = {} %}
    {% for row in labelclock.fetch(query) %}
        {% if row.invalid_marker_count %}
            {% do labelclock.refuse(cache ~ ' does not follow from the loads that the ledgers hold, as after a restore or two runs at once. '
                ~ 'Rebuild it with `dbt build --full-refresh`; that leaves the ledgers as they are.') %}
        {% endif %}
        {% do progress.update({row.cache_key | string: {
            'load_id': row.load_id | int, 'started_at': labelclock.time_text(row.started_at), 'marked_at': labelclock.time_text(row.marked_at),
        }}) %}
    {% endfor %}
    {% do return(progress) %}
{% endmacro %}


{#- The progress from which a cache's own model goes on. A table without `cache_key` is a user's, which the model's pre-hook refuses. -#}
{% macro read_own_progress(table, load, is_refreshed) %}
    {% set existing = load_relation(table) if execute and load.load_id else none %}
    {% set is_usable = existing and not existing.is_view and not is_refreshed and 'cache_key' in labelclock.column_names(table) %}
    {% do return(labelclock.cache_progress(table) if is_usable else {}) %}
{% endmacro %}

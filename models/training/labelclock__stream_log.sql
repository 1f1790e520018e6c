{{ config(
    materialized='cache', alias='stream_log', meta={'columns_macro': 'stream_columns'},
    enabled=labelclock.is_model_declared('stream_log')
) }}
{%- set run_context, columns, behind = labelclock.get_run_context(), labelclock.stream_columns(), {} %}
{%- set asking, load = labelclock.labels_asking(run_context.declared, 'stream'), run_context.load %}
{%- do labelclock.require_materialization(model, 'cache') %}
{%- set progress = labelclock.read_own_progress(this, load, should_full_refresh()) %}
{%- for label in labelclock.bind_to_run(run_context, asking) if label.watermark %}
{%- set option = asking[label.name] %}
{%- set since = progress.get(option.key, {}).get('load_id', 0) %}
{%- set delivered_until = since and labelclock.delivered_until(this.render(), option.key) %}
{%- if since < load.load_id and (delivered_until or '') <= label.watermark %}
{%- do behind.update({option.key: (label, option, since, delivered_until)}) %}
{%- endif %}
{%- endfor %}

-- depends_on: {{ labelclock.stored('labels') }}
{% call(stream) labelclock.union_over(behind.values() | list, labelclock.cache_columns(columns)) %}
{%- set label, option, since, delivered_until = stream %}
{%- set changes = labelclock.stream_changes(this.render(), label, option, delivered_until, load) %}
{{ labelclock.select_cache_rows(
    this.render(), "select '" ~ option.key ~ "' as label_key, stream.* from (" ~ changes ~ ') as stream',
    columns, [option.key], since, load
) }}
{% endcall %}

{{ config(enabled=labelclock.is_lookback_declared()) }}
{%- set load, sources = labelclock.last_load(), [] %}
{%- for source in labelclock.declarations().sources if source.lookback and load.load_id %}
{%- do sources.append(source) if labelclock.is_full_audit() %}
{%- endfor %}

-- Only a full audit checks this, since it scans the whole ledger.
-- depends_on: {{ labelclock.stored('labels') }}
{% call labelclock.register_guard() %}
{% call(source) labelclock.union_over(sources, {'source_name': 'text', 'problem': 'text'}) %}
select
    source_name,
    'the last load read only its `lookback`. Run `dbt build --select +tag:labelclock_full_audit` to read all rows.'
        as problem
from {{ labelclock.stored('load_sources') }}
where
    source_kind = '{{ source.kind }}' and {{ labelclock.of_source(source.name, source.revision, load) }}
    and load_id = {{ load.load_id }} and not is_full_read
{% if source.kind != 'outcomes' %}
union all

select
    source_name,
    'the id ' || event_id || ' was used again after more than its `lookback`, and is stored twice. '
    || 'Give one row another id in the source, and drop the stored rows with `void_events`.' as problem
from ({{ labelclock.select_stored_events(source, load) }}) as stored
group by source_name, event_id
having count(*) > 1
{% endif %}
{% endcall %}
{% endcall %}

{{ config(severity='warn') }}
{%- set run_context = labelclock.get_run_context() %}
{%- set load = run_context.load %}
{%- set checked = labelclock.create_config(labelclock.bind_to_run(run_context), load) %}
{%- set sources = labelclock.create_source_config(checked) %}
{%- set records = [] %}
{%- for record in sources.records if record.role != 'prior' and record.outcome_type %}
{%- do records.append(dict(record, label_name=run_context.labels[record.evaluation_index].name)) %}
{%- endfor %}

-- A misspelt type gives all zeros too. It only warns, since a rare type may not have occurred yet.
{% call labelclock.register_guard() %}
{% if records %}
with listed as (
    {{ labelclock.select_config(records, {
        'label_name': 'text', 'source_index': 'int', 'feed_index': 'int', 'feed_name': 'text', 'outcome_type': 'text',
    }) }}
),

stored as (
    select
        feed_index,
        type,
        count(*) as row_count
    from ({{ labelclock.select_outcome_versions(sources.feeds, load) }}) as versions
    group by feed_index, type
),

absent as (
    select
        listed.label_name,
        listed.feed_index,
        listed.feed_name
    from listed
    left join stored
        on listed.feed_index = stored.feed_index and {{ labelclock.lower_case('listed.outcome_type') }} = stored.type
    group by listed.label_name, listed.source_index, listed.feed_index, listed.feed_name
    having count(stored.type) = 0
)

select
    absent.label_name,
    'none of the ' || feeds.row_count || ' rows of the feed ' || absent.feed_name || ' has a type that it lists. '
    || 'The feed has types such as `' || feeds.first_type || '` and `' || feeds.last_type || '`. Check the spelling.'
        as problem
from absent
inner join (
    select
        feed_index,
        sum(row_count) as row_count,
        min(type) as first_type,
        max(type) as last_type
    from stored
    group by feed_index
) as feeds on absent.feed_index = feeds.feed_index
where feeds.row_count >= 10
{% else %}
{{ labelclock.no_rows({'problem': 'text'}) }}
{% endif %}
{% endcall %}

{#- The rejected rows that the guards report. -#}

{% macro is_tolerated_rejection() -%}
    {%- set declared = labelclock.declarations() -%}
    (1 = 0
    {%- for source in declared.sources if source.tolerate %}
        or (source_kind = '{{ source.kind }}' and source_name = {{ labelclock.text_literal(source.name) }}
            and reason in ({{ labelclock.text_list(source.tolerate) }}))
    {%- endfor %})
{%- endmacro %}


{% macro rejection_summary(tolerated) -%}
select
    source_name,
    reason,
    count(*) || ' rejected: ' || problem || '. For example: ' || min(raw_values) || '. See rejected_events.'
    {%- if not tolerated %} || ' Repair the rows, or add ' || reason || ' to `tolerate`.'{% endif %} as message
from {{ labelclock.stored('rejected_events') }}
where {{ 'not' if not tolerated }} {{ labelclock.is_tolerated_rejection() }}
group by source_name, reason, problem
{%- endmacro %}

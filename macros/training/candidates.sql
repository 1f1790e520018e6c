{#- A candidate is tried and replaced at will, so it is read from the user's relation on each run, and never stored. -#}
{% macro candidate_probabilities(policy) -%}
{%- set table = labelclock.source_table(policy) -%}
{%- set fields = labelclock.probe(table, {'id': policy.id, 'probability': policy.probability}, policy.title) -%}
select
    {{ labelclock.read_key('raw_id', fields.id.kind) }} as candidate_id,
    {{ labelclock.read_number('raw_probability', fields.probability.kind, 'double') }} as probability
from (select {{ fields.id.sql }} as raw_id, {{ fields.probability.sql }} as raw_probability from {{ table }}) as raw
{%- endmacro %}


{% macro repeated_candidates(policy) -%}
{%- set table = labelclock.source_table(policy) -%}
{%- set id = labelclock.probe(table, {'id': policy.id}, policy.title).id -%}
select count(value)
from ({{ labelclock.repeated_values('select ' ~ labelclock.comparable_key('raw_id', id.kind) ~ ' as value from (select '
    ~ id.sql ~ ' as raw_id from ' ~ table ~ ') as raw') }}) as repeated
{%- endmacro %}

{{ labelclock.configure_with_vars(labelclock.list_source_vars(), {'materialized': 'load', 'alias': 'loads'}) }}

{%- do labelclock.require_engine() %}
{%- do labelclock.require_materialization(model, 'load') %}
{%- set declared = labelclock.declarations(while_parsing=true) %}
{%- do labelclock.check_all_declarations(declared) if not execute %}
{%- do labelclock.check_var_names() %}

{%- for declaration in declared.sources
    + declared.feeds.values() | map(attribute='watched_through') | select('mapping') | list
    + declared.calendars.values() | map(attribute='holidays') | select('mapping') | list %}
{%- do labelclock.declared_relation(declaration) %}
{%- endfor %}

-- This model gives the load its sources in the graph. The `load` materialization (macros/ingestion) does the work.
select {{ labelclock.time_literal(labelclock.get_run_cutoff()) }} as cutoff

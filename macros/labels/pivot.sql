{#-
    One row for each prediction of a set, with its ledger `fields`, and `expressions[n]` ({name: SQL over a label row}) from
    the bound `labels[n]`. Each label reads the rows of the one before in place of the ledger, which saves a join of all
    rows. A label that reads its predictions twice starts a new chain, and engines limit the depth, so a chain has five at most.
    Spark takes longer to plan a chain than to join.
-#}
{% macro pivot_labels(labels, load, expressions, fields=[]) -%}
{%- set label_columns = ['prediction_id', 'predicted_at', 'entity', 'score', 'decision', 'model_version', 'contract_version'] -%}
{%- set carried, chains = ['is_eligible', 'is_withheld', 'source_name'] + fields, [] -%}

{%- for label in labels -%}
    {%- set has_slice = labelclock.funnel(label) | selectattr('clock_slice') | list -%}
    {%- if loop.index0 is divisibleby 5 or has_slice or label.credit == 'every' or label.has_states or labelclock.prefers_stored_steps() -%}
        {%- do chains.append({'rows': none, 'names': []}) -%}
    {%- endif -%}
    {%- set chain, own = chains[-1], expressions[loop.index0] -%}
    {%- set label_rows = labelclock.select_label_rows([label], load, carried + chain.names, label.get('is_timed', false), chain.rows) -%}
    {%- set rows -%}
        (select {{ labelclock.list_replacing(label_columns + carried + chain.names + own | list, own) }}
        from {{ labelclock.part(label_rows) }} as label_rows)
    {%- endset -%}
    {%- do chain.update(rows=rows, names=chain.names + own | list) -%}
{%- endfor -%}

(select chain_1.*{% for chain in chains[1:] %}, {{ labelclock.quoted_list(chain.names) }}{% endfor %}
from {% for chain in chains -%}
    {{ 'inner join ' if not loop.first }}{{ chain.rows }} as chain_{{ loop.index }}
    {{ 'on chain_1.prediction_id = chain_' ~ loop.index ~ '.prediction_id' if not loop.first }}
{% endfor %})
{%- endmacro %}

{#- Stops the runs that would wipe the ledgers, start new ones beside them, or destroy a user's own objects. -#}

{#- The root project's config beats a package's, so a stored table checks its own before dbt acts on it. -#}
{% macro require_materialization(node, expected) %}
    {% if execute and node.config.materialized != expected %}
        {% do labelclock.refuse(node.name ~ ' is configured as `materialized: ' ~ node.config.materialized
            ~ '`, which would replace its stored rows. Nothing was changed. In dbt_project.yml, move `+materialized` '
            ~ "under your own project's name, or under the labelclock models that you mean.") %}
    {% endif %}
{% endmacro %}


{#- The body of a ledger's model. The load writes the table; the model gives it a node in the graph. -#}
{% macro written_by_the_load() -%}
    {%- do labelclock.require_materialization(model, 'ledger') -%}
    -- depends_on: {{ ref('labelclock', 'labelclock__loads').render() }}
select * from {{ this.render() }}
{%- endmacro %}


{% macro ledger_relations() %}
    {% set relations = {} %}
    {% for name in labelclock.ledger_columns() %}
        {% set node = graph.nodes['model.labelclock.labelclock__' ~ name] %}
        {% do labelclock.require_materialization(node, 'load' if name == 'loads' else 'ledger') %}
        {% do relations.update({name: labelclock.own_ledger(name)}) %}
    {% endfor %}
    {% do return(relations) %}
{% endmacro %}


{#- The pre-hook of each model that replaces a relation. One with under half of the model's documented columns is a user's. -#}
{% macro assert_replaceable() %}
    {% if not execute or load_relation(this) is none %}
        {% do return('') %}
    {% endif %}
    {% set actual = adapter.get_columns_in_relation(this) | map(attribute='name') | map('lower') | list %}
    {% set expected = model.columns | list %}
    {% if actual and 2 * expected | select('in', actual) | list | length <= expected | length and expected %}
        {% do labelclock.raise_foreign_relation(this, model.name) %}
    {% endif %}

    {% set views = labelclock.list_foreign_views(this) if model.config.materialized in ['table', 'view'] else [] %}
    {% if views %}
        {% do labelclock.refuse(model.name ~ ' is configured as `materialized: ' ~ model.config.materialized ~ '`, under which dbt would drop '
            ~ views | join(', ') ~ '. Nothing was changed. Write `+materialized: filled_table` or `in_place_view`, which keep them.') %}
    {% endif %}
    {% do return('') %}
{% endmacro %}


{% macro raise_foreign_relation(relation, model_name) %}
    {% do labelclock.refuse(relation ~ ' exists, and its columns show that labelclock did not create it. Nothing was changed. '
        ~ 'Give the package a schema of its own, rename that relation, or set another `+alias` on ' ~ model_name ~ '.') %}
{% endmacro %}


{#- A first load beside the rows of lost ones would mix with them, or hide them. -#}
{% macro assert_no_orphaned_rows(ledgers) %}
    {% if labelclock.fetch('select 1 as is_orphaned from ' ~ ledgers.load_sources ~ ' where previous_load_id > 0 limit 1') %}
        {% do labelclock.refuse(ledgers.loads ~ ' is empty, though the ledgers hold loads. Restore it from a backup. '
            ~ 'To start over, drop the whole schema.') %}
    {% endif %}
{% endmacro %}


{#- Other targets' ledgers may share the database, so only those of this project and target schema count. -#}
{% macro assert_no_other_ledgers(loads) %}
    {% for table in labelclock.list_load_tables(loads) if table.render() | lower != loads.render() | lower %}
        {% set query %}
            select 1 as is_ours from {{ table }}
            where project_name = {{ labelclock.text_literal(project_name) }} and target_schema = {{ labelclock.text_literal(target.schema) }}
            limit 1
        {% endset %}
        {% if labelclock.fetch(query) %}
            {% do labelclock.refuse('this target keeps its ledgers in the schema ' ~ table.schema ~ ', with the table ' ~ table.identifier
                ~ ', but the config now points to ' ~ loads.schema ~ '.' ~ loads.identifier ~ ', where they would start empty. Nothing was '
                ~ 'changed. Keep `+schema`, `+alias`, generate_schema_name and generate_alias_name from renaming the models of labelclock, '
                ~ 'or move and rename all of its tables to match.') %}
        {% endif %}
    {% endfor %}
{% endmacro %}

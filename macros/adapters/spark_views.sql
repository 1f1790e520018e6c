{#- Spark's built-in metastore holds 32,700 characters of a view. A longer one gets a view for each of its parts, innermost first. -#}

{% macro view_of_labels() %}{% do return('split_view' if target.type == 'spark' else 'in_place_view') %}{% endmacro %}


{% materialization split_view, adapter='spark' %}
    {% set relation = this.incorporate(type='view') %}
    {% set before = load_relation(this) %}
    {% set view = namespace(sql=modules.re.sub('\n\\s+', '\n', sql) if sql | length > 32000 else sql, parts=[], named={}) %}
    {{ run_hooks(pre_hooks) }}

    {% for _ in range(sql.count('/* part ')) if view.sql | length > 32000 and '/* part ' in view.sql %}
        {% set marked = modules.re.search('(?s)/\\* part (\\w*)\\*/((?:(?!/\\* part ).)*?)/\\* end of part \\*/', view.sql) %}
        {% set inputs = [] %}
        {% for name, input_view in view.named.items() if modules.re.search('(from|join) ' ~ name ~ '\\b', marked[2]) %}
            {% do inputs.append(name ~ ' as (select * from ' ~ input_view ~ ')') %}
        {% endfor %}
        {% set select = 'with ' ~ inputs | join(', ') ~ ' select * from (' ~ marked[2] ~ ') as part' if inputs else marked[2] %}
        {% set part_view = relation.incorporate(path={'identifier': this.identifier ~ '__part_' ~ local_md5(select)[:12]}) %}
        {% do run_query('create or replace view ' ~ part_view ~ ' as ' ~ select) %}
        {% do view.named.update({marked[1]: part_view}) if marked[1] %}
        {% do view.parts.append(part_view.identifier) %}
        {% set view.sql = view.sql.replace(marked[0], 'select * from ' ~ part_view, 1) %}
    {% endfor %}

    {#- Spark analyses a definition even if nothing refers to it. -#}
    {% for name, part_view in view.named.items() if not modules.re.search('(from|join) ' ~ name ~ '\\b', view.sql) %}
        {% set view.sql = modules.re.sub('\\b' ~ name ~ ' as \\( select \\* from \\S+ \\)', name ~ ' as (select 1)', view.sql) %}
    {% endfor %}
    {% if before and not before.is_view %}{% do adapter.drop_relation(before) %}{% endif %}
    {% call statement('main') %}{{ get_create_view_as_sql(relation, view.sql) }}{% endcall %}

    {% for found in run_query('show views in ' ~ this.schema ~ " like '" ~ this.identifier ~ "__part_*'") if found[1] not in view.parts %}
        {% do run_query('drop view ' ~ this.schema ~ '.' ~ found[1]) %}
    {% endfor %}
    {% do apply_grants(relation, config.get('grants')) %}
    {{ run_hooks(post_hooks) }}
    {% do return({'relations': [relation]}) %}
{% endmaterialization %}

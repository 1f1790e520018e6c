{#- dbt's own materializations replace a relation, which would lose stored rows, grants and the views that depend on it. -#}

{% materialization ledger, default %}
    {% if labelclock.reads_only() %}
        {% do store_raw_result('main', message='BORROWED', code='SKIP', rows_affected=0) %}
        {% do return({'relations': []}) %}
    {% elif load_relation(this) is none %}
        {% do labelclock.refuse(this ~ ' is written by the load. Select labelclock__loads too, for example with `+` before the name.') %}
    {% endif %}

    {{ run_hooks(pre_hooks, inside_transaction=false) }}
    {% call statement('main') %}select 1{% endcall %}
    {{ run_hooks(pre_hooks, inside_transaction=true) }}
    {% do return(labelclock.finish_relation('table', is_new=false)) %}
{% endmaterialization %}


{#- Not dbt's `incremental`: a project-wide strategy would overwrite it, and it writes each row twice. -#}
{% materialization cache, default %}
    {% set relation = this.incorporate(type='table') %}
    {% set columns = labelclock[model.config.meta.columns_macro]() %}
    {% set is_new = labelclock.start_relation('table', is_locked=true) %}
    {% do labelclock.steer_planner() %}
    {% if is_new %}
        {% do labelclock.create_stored_table(relation, labelclock.cache_columns(columns), ['cache_key', 'load_id']) %}
    {% elif should_full_refresh() %}
        {% do run_query('truncate table ' ~ relation) %}
    {% endif %}
    {% do labelclock.append_to_cache(relation, sql, labelclock.last_load().load_id) %}
    {% do labelclock.after_append(relation) %}
    {% do labelclock[model.config.meta.append_macro](relation) if model.config.meta.get('append_macro') %}
    {% do return(labelclock.finish_relation('table', is_new)) %}
{% endmaterialization %}


{% materialization filled_table, default %}
    {% set is_new = labelclock.start_relation('table') %}
    {% if not is_new and 'from ' ~ this.render() ~ ' as ' in sql %}
        {#- A query that reads the table is stored before that is emptied. -#}
        {% do labelclock.drop_tables(labelclock.beside(this, '__next')) %}
        {% set next_rows = labelclock.create_scratch_table(labelclock.beside(this, '__next_' ~ invocation_id[:8]), sql) %}
        {% do labelclock.replace_table(this.incorporate(type='table'), 'select * from ' ~ next_rows) %}
        {% do run_query('drop table ' ~ next_rows) %}
    {% else %}
        {% do labelclock.replace_table(this.incorporate(type='table'), sql) %}
    {% endif %}
    {% do return(labelclock.finish_relation('table', is_new)) %}
{% endmaterialization %}


{% materialization in_place_view, default %}
    {% set is_new = labelclock.start_relation('view') %}
    {% do labelclock.replace_view(this.incorporate(type='view'), sql) %}
    {% do return(labelclock.finish_relation('view', is_new)) %}
{% endmaterialization %}


{#- Runs the pre-hooks, and returns whether the relation must be created. One of another type, such as a cloned view, is dropped. -#}
{% macro start_relation(relation_type, is_locked=false) %}
    {% do run_hooks(pre_hooks, inside_transaction=false) %}
    {% call statement('begin') %}select 1{% endcall %}
    {% do labelclock.await_writers(this) if is_locked %}
    {% do run_hooks(pre_hooks, inside_transaction=true) %}

    {% set existing = load_relation(this) %}
    {% if existing is none or existing.is_view == (relation_type == 'view') %}
        {% do return(existing is none) %}
    {% endif %}
    {% for view in labelclock.list_foreign_views(this)[:1] %}
        {% do labelclock.refuse(this ~ ' must be dropped to become a ' ~ relation_type ~ ', and the view ' ~ view ~ ' depends on it. '
            ~ 'Nothing was changed. Drop that view for this one run, or undo the change to `+materialized`.') %}
    {% endfor %}
    {% do adapter.drop_relation(existing) %}
    {% do return(true) %}
{% endmacro %}


{% macro finish_relation(relation_type, is_new) %}
    {% set relation = this.incorporate(type=relation_type) %}
    {% do apply_grants(relation, config.get('grants'), should_revoke=not is_new) %}
    {% do persist_docs(relation, model) %}
    {% do run_hooks(post_hooks, inside_transaction=true) %}
    {% do labelclock.commit_writes() %}
    {% do run_hooks(post_hooks, inside_transaction=false) %}
    {% do return({'relations': [relation]}) %}
{% endmacro %}

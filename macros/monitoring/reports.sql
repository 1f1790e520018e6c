{#- The statement that appends `model_metrics` to the ledger `reports`, if the run names a report. -#}
{% macro publish() %}
    {% set name = var('labelclock_publish', none) %}
    {% if name is none %}
        {% do return('') %}
    {% elif name is boolean or (name is iterable and name is not string) or not name | trim %}
        {% do labelclock.refuse('the var `labelclock_publish` must be the name of a report, such as `labelclock_publish: june`.') %}
    {% elif not execute or labelclock.is_trial_run() %}
        {% do return('') %}
    {% endif %}

    {% if labelclock.is_borrowed(labelclock.stored_relation('loads')) %}
        {% do labelclock.refuse("this run reads another target's ledgers, so it cannot publish a report. Drop `labelclock_publish`.") %}
    {% endif %}
    {% set reports, metrics = labelclock.ledger_relations().reports, labelclock.stored('model_metrics') %}
    {% set quoted = labelclock.text_literal(name | trim) %}
    {% do labelclock.await_writers(reports) %}
    {% do labelclock.require_own_ledgers(labelclock.own_ledger('loads')) %}
    {% set stored = labelclock.fetch('select max(cutoff) as cutoff from ' ~ reports ~ ' where report_name = ' ~ quoted)[0].cutoff %}
    {% set cutoff = labelclock.fetch('select max(cutoff) as cutoff from ' ~ metrics)[0].cutoff %}
    {% if not cutoff %}
        {% do labelclock.refuse('the report `' ~ name ~ '` would be empty, since no label has a row at this cutoff. Nothing was published.') %}
    {% elif stored and stored != cutoff %}
        {% do labelclock.refuse('the report `' ~ name ~ '` was published at the cutoff ' ~ labelclock.time_text(stored)
            ~ ' UTC, and a report never changes. Give `labelclock_publish` a new name.') %}
    {% elif stored %}
        {% do log('labelclock: the report `' ~ name ~ '` is already published at this cutoff, and stays as it is.', info=true) %}
        {% do return('') %}
    {% endif %}

    {% do labelclock.refuse_stale_step(metrics) if labelclock.fetch('select 1 as is_binned from ' ~ metrics ~ ' where error_bound > 0 limit 1') %}
    {% set columns = labelclock.ledger_columns().reports | list %}
    insert into {{ reports }} ({{ columns | join(', ') }})
    select
        {{ quoted }},
        (select coalesce(max(report_number), 0) + 1 from {{ reports }}),
        count(*) over (),
        {{ labelclock.time_literal(labelclock.run_time()) }},
        {{ labelclock.columns_of('metrics', columns[4:]) }}
    from {{ metrics }} as metrics
{% endmacro %}


{#- The statement that follows publish(). It also covers a report whose run died in between. -#}
{% macro seal_reports() %}
    {%- if execute and var('labelclock_publish', none) is not none and not labelclock.is_trial_run() %}
    {%- set ledgers = labelclock.ledger_relations() %}
    insert into {{ ledgers.checksums }}
    select 'reports', found.*, {{ labelclock.hash_probe() }}, {{ labelclock.time_literal(labelclock.run_time()) }}, {{ labelclock.last_load().load_id }}
    from ({{ labelclock.select_report_checksums(ledgers.reports) }}) as found
    where report_number not in (select covered_load_id from {{ ledgers.checksums }} where ledger_name = 'reports')
    {%- endif %}
{% endmacro %}


{#- The reports to restate. Each costs four passes over its cohort, so by default these are the latest three. -#}
{% macro restated_reports(load) %}
    {% set asked = var('labelclock_restate', none) %}
    {% set published = labelclock.stored('published_reports') %}
    {% set reports, erasures = {}, labelclock.stored('erasures') %}
    {% set erased_at = labelclock.is_built('erasures') and labelclock.fetch('select max(recorded_at) as latest from ' ~ erasures)[0].latest %}
    {% for report in (labelclock.fetch('select * from ' ~ published ~ ' order by report_number') if labelclock.is_built('published_reports') else []) %}
        {% do reports.update({report.report_name: {
            'number': report.report_number | int, 'cutoff': labelclock.time_text(report.cutoff), 'load_id': report.load_id | int,
            'predates_erasure': erased_at and report.published_at < erased_at,
        }}) %}
    {% endfor %}

    {% set picked = [] %}
    {% for name in (reports if asked in [none, 'all'] or not reports else asked if asked is sequence and asked is not string else [asked]) %}
        {% if name | string not in reports %}
            {% do labelclock.refuse('`labelclock_restate` names `' ~ name ~ '`, which was not published. Write `all`, or any of: ' ~ reports | join(', ') ~ '.') %}
        {% endif %}
        {% do picked.append(reports[name | string]) %}
    {% endfor %}
    {% set picked = picked | unique(attribute='number') | selectattr('cutoff', 'le', load.cutoff) | list %}
    {% do return(picked[[picked | length - 3, 0] | max:] if asked is none else picked) %}
{% endmacro %}

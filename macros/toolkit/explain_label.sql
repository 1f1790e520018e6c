{#- Prints why one row has its status: dbt run-operation explain_label --args '{label_name: fraud_60d, prediction_id: "42"}' -#}

{% macro explain_label(label_name=none, prediction_id=none, cutoff=none, load=none) %}
    {% if label_name is none or prediction_id is none %}
        {% do labelclock.refuse('explain_label needs a label and an id. Write --args \'{label_name: my_label, prediction_id: "42"}\'.') %}
    {% endif %}
    {% set run_context = labelclock.get_run_context(label_name, load, 'explain_label') %}
    {% if not run_context.load.load_id %}
        {% do labelclock.refuse('explain_label found no load. Run `dbt build` first.') %}
    {% endif %}
    {% set label, id = run_context.labels[0], prediction_id | trim %}
    {% set rows = labelclock.fetch('select * from (' ~ labelclock.select_labels(cutoff, label_name, load) ~ ') as labels where prediction_id = '
        ~ labelclock.text_literal(id)) %}
    {% if not rows %}
        {% do labelclock.refuse('label `' ~ label_name ~ '` has no prediction `' ~ id ~ '` at this cutoff. It may have been predicted later, '
            ~ 'or rejected (see rejected_events). Put quotes around an id with leading zeros.') %}
    {% endif %}

    {% set row = rows[0] %}
    {% set lines = [
        label_name ~ ' / ' ~ id ~ ' is ' ~ row.status ~ ' (' ~ row.reason ~ '), label '
            ~ ('NULL' if row.label is none else row.label) ~ ', ' ~ ('usable' if row.is_usable else 'not usable'),
        '  rule ' ~ row.rule_number ~ ':          ' ~ labelclock.rule_texts()[row.rule_number | int - 1],
        '  cutoff:          ' ~ row.cutoff ~ ' (load ' ~ row.load_id ~ '; all times are UTC)',
        '  predicted at:    ' ~ row.predicted_at ~ (', entity ' ~ row.entity if row.entity else ''),
        '  window:          ' ~ ('[' ~ row.window_start ~ ', ' ~ row.window_end ~ ')' if row.window_start else 'none: no touch or earlier step opened one'),
        '  matures at:      ' ~ row.matures_at ~ (' (mature)' if row.is_mature else ' (not mature)'),
        '  feed watched:    from ' ~ label.watched_since[:19] ~ ' through ' ~ (row.watched_through or '(no proof yet)')
            ~ ' (' ~ labelclock.funnel_sources(label) | map(attribute='feed_name') | unique | join(', ') ~ ')',
    ] %}
    {% if row.is_held %}
        {% do lines.append('  held:            too many cases predicted on that day are still open') %}
    {% endif %}
    {% if label.given %}
        {% do lines.append('  given:           ' ~ label.given.name ~ ', which can be explained in the same way') %}
    {% endif %}

    {% for source in label.sources %}
        {% set versions = labelclock.fetch(labelclock.select_explained_versions(label, source, run_context.load, row)) %}
        {% do lines.append('  ' ~ source.role ~ ' versions in ' ~ source.feed_name ~ ':'
            ~ (' none' if not versions else ' (the first 50)' if versions | length == 50 else '')) %}
        {% for version in versions %}
            {% do lines.append('    ' ~ version.outcome_id ~ ' v' ~ version.version_number ~ ': ' ~ version.type ~ ', ' ~ version.state
                ~ (', value ' ~ version.value | string | float if version.value is not none else '')
                ~ ', occurred ' ~ version.occurred_at ~ ', known ' ~ version.known_at ~ (' (an edit)' if version.edit_number else '')
                ~ ', load ' ~ version.load_id ~ ': ' ~ version.explanation) %}
        {% endfor %}
    {% endfor %}
    {% do print(lines | join('\n')) %}
{% endmacro %}


{% macro rule_texts() %}
    {% do return([
        'the prediction is not eligible',
        'a positive that cannot recur came before the window',
        'the action taken hid the outcome',
        'a confirmed positive counts',
        'a provisional positive counts',
        'the window was not watched',
        'it is mature, and a confirmed negative counts',
        'a negative counts, but is provisional or the row is not mature',
        'no outcome counts, and the feed was not watched through maturity',
        'it is mature, no outcome counts, and silence means negative',
        'it is mature, no outcome counts, and silence means positive',
        'it is mature, no outcome counts, and silence means nothing',
        'an earlier step of the funnel is a settled 0',
        'an earlier step of the funnel has a provisional positive',
    ]) %}
{% endmacro %}


{#- All versions of the outcomes that could bear on a row of `labels`, and what each did at its cutoff. -#}
{% macro select_explained_versions(label, source, load, row) %}
{%- set at, query = {}, labelclock.create_query() -%}
{%- for name in ['cutoff', 'window_start', 'window_end', 'matures_at'] %}
    {%- do at.update({name: labelclock.time_literal(row[name] and labelclock.time_text(row[name]))}) -%}
{%- endfor -%}
{%- set key, is_outcome, types = source.match_key, source.role == 'outcome', source.positive + source.negative -%}
{%- set has_rivals = is_outcome and label.credit in ['last', 'first'] -%}
{%- set has_key, has_type = key ~ ' = ' ~ labelclock.text_literal(row[key] or ''), labelclock.has_type(types) if types else 'true' -%}
{%- set versions = labelclock.select_outcome_versions([dict(source, feed_index=0)], load) -%}
{%- set near_versions -%}
    select * from ({{ versions }}) as versions
    where outcome_id in (
        select outcome_id from ({{ versions }}) as versions
        where {{ has_key }}
        {%- if key == 'entity' %} and occurred_at < {{ at.window_end if is_outcome else at.matures_at }}
        {{- ' and occurred_at >= ' ~ at.window_start if label.recurs and is_outcome }}{% endif %}
        {%- if not is_outcome %} and {{ has_type }}{% endif %}
    )
{%- endset -%}
{%- set bound = labelclock.bind_labels([label], [labelclock.time_text(row.cutoff)], load) -%}
{%- set evidence = labelclock.add_evidence(query, bound, load) if has_rivals -%}
{%- set explained %}
select
    versions.*,
    case
        when known_at > {{ at.cutoff }} then 'not known at the cutoff'
        when valid_to <= {{ at.cutoff }} then 'replaced by another version'
        when state = 'retracted' then 'retracted'
        when not {{ has_type }} then 'not one of the types of this label'
        {%- if source.value_test %}
        when not {{ labelclock.has_type(source.negative) }} and not value {{ source.value_test }} then 'below its threshold'
        {%- endif %}
        when not coalesce({{ has_key }}, false) then 'about another {{ key }}'
        when occurred_at > {{ at.cutoff }} then 'occurred after the cutoff'
        {%- if not is_outcome %}
        else case when state = 'confirmed' then 'known' else 'not confirmed' end
        {%- else %}
        {%- if label.late_news == 'ignore' %}
        when first_known_at > {{ at.matures_at }} then 'first known after maturity, so ignored'
        {%- endif %}
        when {{ at.window_start }} is null then 'the row has no window'
        when occurred_at < {{ at.window_start }} then 'before the window'
        when occurred_at >= {{ at.window_end }}{{ ' and not ' ~ labelclock.has_type(source.negative) if key == 'prediction_id' }} then 'after the window'
        {%- if has_rivals %}
        when attributed_id <> {{ labelclock.text_literal(row.prediction_id) }} then 'credited to ' || attributed_id
        {%- endif %}
        {%- if label.openers %}
        when occurred_at = {{ at.window_start }} then 'at the start of the window; the event that opened it does not count'
        {%- endif %}
        else '{{ 'in the window' if label.sources | length > 1 or label.tally or source.has_cases else 'counts' }}'
        {%- endif %}
    end as explanation
from ({{ labelclock.select_version_intervals(near_versions) }}) as versions
{%- if has_rivals %}
left join (
    select outcome_id as attributed_outcome_id, prediction_id as attributed_id
    from {{ evidence }} as evidence
    where label_key = '{{ bound[0].label_key }}' and role in ('outcome', 'hidden', 'late') and feed_name = {{ labelclock.text_literal(source.feed_name) }}
        and valid_from <= {{ at.cutoff }} and {{ at.cutoff }} < valid_to
) as attributions on outcome_id = attributed_outcome_id
{%- endif %}
{%- endset -%}
select * from ({{ labelclock.render_query(query, explained) }}) as explained
order by known_at, outcome_id, version_number
limit 50
{% endmacro %}

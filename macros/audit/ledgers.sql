{#- The audit after the append. Its findings hold a feed's watermark, so the load can commit and no wrong 0 matures. -#}

{% macro audit_ledgers(sources, declared, problems, load, previous_load) %}
    {% set findings = labelclock.audit_arrivals(sources, declared, problems, load) %}
    {% for source in sources %}
        {% if source.kind != 'outcomes' %}
            {% do findings.extend(labelclock.find_backfill(source, problems, load)) %}
        {% elif source.is_emptied and not source.deleted and (source.history == 'latest' or source.stored_count > 10) %}
            {% set watermark = labelclock.get_published_watermark(source, declared, previous_load) or load.loaded_at %}
            {% do findings.append(labelclock.create_finding('source_empty', source, 'is empty, though it had rows.',
                'Restore the source. If it holds only the rows since the last run, write `deleted: keep` on the feed.',
                {'range_start': watermark, 'range_end': labelclock.shift_time(load.loaded_at, 1), 'held_from': watermark,
                 'is_ongoing': true, 'expected_count': source.stored_count, 'actual_count': 0})) %}
        {% endif %}
    {% endfor %}
    {% do return(findings) %}
{% endmacro %}


{#- The least watermark that the previous load gave the source's labels, or none. A row-level problem does not take that back. -#}
{% macro get_published_watermark(source, declared, previous_load) %}
    {% set feeds, times = [labelclock.define_feed(source)] if source.kind == 'outcomes' else [], [] %}
    {% for label in declared.labels.values() if (source.kind, source.name) == ('predictions', label.set_name) %}
        {% do feeds.extend(label.sources) %}
    {% endfor %}
    {% for watermark in labelclock.read_watermarks(feeds, previous_load.loaded_at, previous_load).values() %}
        {% do times.append(watermark.through or '') %}
    {% endfor %}
    {% for problem in previous_load.problems if problem.status == 'open' and problem.held_from
        and (problem.source_kind, problem.source_name) == (source.kind, source.name) %}
        {% do times.append(problem.held_from) %}
    {% endfor %}
    {% do return(times | min or none if times else none) %}
{% endmacro %}


{#- Also sets each source's `rows_rejected`. -#}
{% macro audit_rejections(sources, load) %}
    {% set findings, rejecting_sources = [], sources | selectattr('has_rejections') | list %}
    {% for source in sources %}{% do source.update(rows_rejected=0) %}{% endfor %}
    {% set query %}
        {%- for source in rejecting_sources %}
        select
            {{ loop.index0 }} as source_index,
            case
                when reason = 'vanished' then 'vanished_rows'
                when reason not in ({{ labelclock.text_list(source.tolerate) }}) then 'rejected_rows'
            end as kind,
            count(*) as actual_count,
            count(case when status = 'rejected' then 1 end) as present_count,
            min(reason) as reason,
            min(problem) as problem,
            min(raw_values) as example,
            coalesce(min(least(event_time, observed_at)), min(held_from)) as range_start,
            max(coalesce(greatest(event_time, observed_at), {{ labelclock.time_literal(load.loaded_at) }})) as range_end,
            min(held_from) as held_from
        from ({{ labelclock.select_open_rejections(source, load) }}) as rejections
        where status <> 'accepted'
        group by 2
        {{ 'union all' if not loop.last }}
        {%- endfor %}
    {% endset %}

    {% for row in (labelclock.fetch_records(query, labelclock.get_audit_types()) if rejecting_sources else []) %}
        {% set source, missing_count = rejecting_sources[row.source_index], row.actual_count - row.present_count %}
        {% do source.update(rows_rejected=source.rows_rejected + row.present_count) %}
        {% set fields = dict(row, expected_count=0, range_end=labelclock.shift_time(row.range_end, 1), example='For example: ' ~ row.example ~ '.') %}
        {% if row.kind == 'vanished_rows' %}
            {#- The range runs to this load, since rows may also have left before any load saw them. -#}
            {% do findings.append(labelclock.create_finding(row.kind, source,
                'has ' ~ row.actual_count ~ ' stored outcomes that left the source, and are not its oldest. The table `rejections` lists them.',
                'Restore the rows. If they still count, as under any retention rule, write `deleted: keep` on the feed. '
                ~ 'Only if the source deletes nothing but dropped cases, write `deleted: retract`.',
                dict(fields, range_end=[fields.range_end, load.loaded_at] | max))) %}
        {% elif row.kind %}
            {% do findings.append(labelclock.create_finding(row.kind, source,
                'has ' ~ row.actual_count ~ ' rejected rows' ~ (', of which ' ~ missing_count ~ ' left the source unrepaired' if missing_count else '')
                ~ ': ' ~ row.problem ~ '. The tables `rejected_events` and `rejections` list them.',
                'Repair the rows, or add ' ~ row.reason ~ ' to `tolerate`. To go on without them, '
                ~ labelclock.describe_acceptance(source.kind == 'outcomes'), fields)) %}
        {% endif %}
    {% endfor %}
    {% do return(findings) %}
{% endmacro %}


{#- Once all its rows are declared, the problem stays as accepted: monitoring looks for backfilled rows only if there is one. -#}
{% macro find_backfill(source, problems, load) %}
    {% set earlier = problems | selectattr('kind', 'eq', 'backfill') | selectattr('source_name', 'eq', source.name) | list %}
    {% if not earlier and not (source.rows_added and source.backfill_limit) %}
        {% do return([]) %}
    {% endif %}
    {% set query %}
        select
            count(*) as backfilled_count, count(case when {{ labelclock.is_undeclared_backfill(source) }} then 1 end) as actual_count,
            min(predicted_at) as range_start, {{ labelclock.add_seconds('max(predicted_at)', 1) }} as range_end
        from ({{ labelclock.select_stored_events(source, load) }}) as stored
        where is_backfilled
    {% endset %}
    {% set row = labelclock.fetch_records(query, labelclock.get_audit_types())[0] %}
    {% do return([labelclock.create_finding('backfill', source,
        'has ' ~ row.backfilled_count ~ ' rows that arrived far behind its newest. Their scores may have seen the outcomes, and are graded only if declared.',
        'If they were scored from what was known at `predicted_at`, write `backfills: [{from: ' ~ row.range_start[:19] ~ 'Z, until: '
        ~ row.range_end[:19] ~ 'Z}]` on it.',
        dict(row, expected_count=0, severity='warning', status='open' if row.actual_count else 'accepted'))] if row.backfilled_count else []) %}
{% endmacro %}

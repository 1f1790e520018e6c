{#-
    Compares each feed's arrivals with its own history and the prediction volume. It reads the whole ledger at each load, so
    a gap closes when it is filled, and not when its days leave the source. Under `lookback`, a feed without an open problem
    is audited as if it had been watched only for that long and the 120 days that a forecast needs.
-#}

{% macro audit_arrivals(sources, declared, problems, load) %}
    {% set joins = labelclock.list_audited_joins(sources, declared, load) %}
    {% if not joins %}
        {% do return([]) %}
    {% endif %}
    {% set arrivals_query %}{% call(join) labelclock.union_over(joins, {}) %}{{ labelclock.select_arrivals(join, load) }}{% endcall %}{% endset %}
    {% set arrivals = labelclock.store_scratch_rows(load, 'arrivals', arrivals_query) %}
    {% set series_days = labelclock.store_scratch_rows(load, 'series_days',
        labelclock.select_series_days(arrivals, joins, labelclock.list_exclusions(joins, problems), load)) %}

    {% set findings = labelclock.find_wrong_joins(arrivals, joins, load) %}
    {% for range in labelclock.merge_ranges(labelclock.fetch_ranges(series_days, joins, problems, load), joins) %}
        {% do findings.append(labelclock.describe_range(range, joins[range.join_index], load)) %}
    {% endfor %}
    {% do return(findings) %}
{% endmacro %}


{#- A feed with under 15 rows gives no forecast. -#}
{% macro list_audited_joins(sources, declared, load) %}
    {% set opened, uses = {}, {} %}
    {% for source in sources %}{% do opened.update({(source.kind, source.name): source}) %}{% endfor %}
    {% for label in declared.labels.values() %}
        {% for use in label.sources if opened[('outcomes', use.feed_name)].stored_count >= 15 %}
            {% do uses.setdefault((use.feed_name, label.set_name, use.match_key), []).append(dict(use, label=label)) %}
        {% endfor %}
    {% endfor %}
    {% set watermarks = labelclock.read_watermarks(uses.values() | map('first') | list, load.loaded_at, load) %}

    {% set joins = [] %}
    {% for join_uses in uses.values() %}
        {% set use, labels = join_uses[0], join_uses | map(attribute='label') | list %}
        {% set feed, horizons, graces, gaps = opened[('outcomes', use.feed_name)], [], [], [] %}
        {% for label in labels %}
            {% do horizons.append(labelclock.longest_lead(label) + labelclock.clock_bounds(label, 'horizon').longest) %}
            {% do graces.append(labelclock.clock_bounds(label, 'grace').longest) %}
            {% do gaps.append(labelclock.duration_bounds(label.gap).shortest - (86400 if label.gap_counts_days else 0)) %}
        {% endfor %}
        {% set grace_days, watermark = -(-(graces | max) // 86400), watermarks[feed.name].through or use.watched_since %}
        {% set positive_types = join_uses | selectattr('role', 'eq', 'outcome') | map(attribute='positive') | sum(start=[]) %}
        {% set types = join_uses | map(attribute='positive') | sum(start=[]) + join_uses | map(attribute='negative') | sum(start=[]) %}
        {% set prediction_set = opened[('predictions', use.label.set_name)] %}
        {% set lookback_seconds = labelclock.get_lookback_seconds(dict(feed, lookback=feed.lookback or prediction_set.lookback), load) %}
        {% set audited_from = lookback_seconds and feed.checkpoint and labelclock.shift_time([
            watermark, load.cutoff, feed.newest_stored_time or watermark] | min, -lookback_seconds - 120 * 86400) %}
        {% set is_recent = audited_from and audited_from > use.watched_since and not feed.is_full_read or false %}
        {% do joins.append({
            'join_index': loop.index0, 'feed': feed, 'feed_name': feed.name, 'match_key': use.match_key, 'labels': labels,
            'set_name': use.label.set_name, 'set_revision': use.label.set_revision, 'watched_since': audited_from if is_recent else use.watched_since,
            'is_recent': is_recent, 'occurred_from': audited_from if is_recent else '1900-01-01',
            'predicted_from': labelclock.shift_time(audited_from, -(horizons | max)) if is_recent else '1900-01-01',
            'newest_predicted_at': prediction_set.next_bookmark.newest_time,
            'is_linked': use.match_key == 'prediction_id', 'has_origins': feed.origin is not none,
            'credits_every': labels | selectattr('credit', 'eq', 'every') | rejectattr('sharing') | list != [],
            'types': types | unique | list if feed.type else [], 'positive_types': positive_types | unique | list,
            'horizon_days': horizons | max // 86400 + 1, 'grace_days': grace_days, 'gap_seconds': gaps | min,
            'start_day': labelclock.to_day_index(audited_from if is_recent else use.watched_since),
            'end_day': labelclock.to_day_index(watermark) - (0 if 'observed_at' in feed.fields else grace_days),
        }) %}
    {% endfor %}
    {% do return(joins) %}
{% endmacro %}


{#- As get_day_index, whose day 1000000 is 1970-01-01. -#}
{% macro to_day_index(time) %}
    {% do return(1000000 + (modules.datetime.date.fromisoformat(time[:10]) - modules.datetime.date(1970, 1, 1)).days) %}
{% endmacro %}


{% macro from_day_index(day_index) %}{% do return(labelclock.shift_time('1970-01-01 00:00:00', (day_index - 1000000) * 86400)) %}{% endmacro %}


{#- The days that are declared or accepted. Accepting an ongoing drop as complete makes its level the new baseline. -#}
{% macro list_exclusions(joins, problems) %}
    {% set exclusions = [] %}
    {% for join in joins | unique(attribute='feed_name', case_sensitive=true) %}
        {% set feed, ranges = join.feed, [] %}
        {% for start, end in labelclock.parse_time_ranges(feed.closures, feed.timezone) %}{% do ranges.append({'start': start, 'end': end}) %}{% endfor %}
        {% for start, end in labelclock.parse_time_ranges(feed.outages, feed.timezone) %}
            {% do ranges.append({'start': start, 'end': labelclock.shift_time(end, join.grace_days * 86400), 'covers_shares': true}) %}
        {% endfor %}
        {% for problem in problems if problem.status == 'accepted'
            and (problem.source_kind, problem.source_name) == ('outcomes', feed.name)
            and (problem.accepted_as == 'lost' or problem.kind in ['arrival_gap', 'late_start', 'match_collapsed']) %}
            {% do ranges.append({
                'start': labelclock.get_loss_start(problem), 'end': problem.range_end, 'segment': problem.segment,
                'covers_shares': problem.kind == 'match_collapsed', 'restarts': problem.is_ongoing and problem.accepted_as == 'complete',
            }) %}
        {% endfor %}
        {% for range in ranges %}
            {% do exclusions.append({
                'feed_name': feed.name, 'segment': range.get('segment') or '',
                'covers_shares': range.get('covers_shares', false), 'restarts': true if range.get('restarts') else false,
                'first_day': labelclock.to_day_index(range.start), 'last_day': labelclock.to_day_index(labelclock.shift_time(range.end, -1)),
            }) %}
        {% endfor %}
    {% endfor %}
    {% do return(exclusions) %}
{% endmacro %}


{% macro fetch_ranges(series_days, joins, problems, load) %}
    {% set open_problems, cutoff_day = [], labelclock.to_day_index(load.cutoff) %}
    {% for problem in problems if problem.status == 'open' and problem.severity != 'info' and problem.kind in ['arrival_gap', 'match_collapsed'] %}
        {% for join in joins if join.feed_name == problem.source_name and problem.prediction_set in [none, join.set_name] %}
            {% do open_problems.append({
                'join_index': join.join_index, 'segment': problem.segment or '', 'is_share': problem.kind == 'match_collapsed',
                'first_day': labelclock.to_day_index(problem.range_start) + 1, 'last_day': labelclock.to_day_index(problem.range_end) - 2,
            }) %}
        {% endfor %}
    {% endfor %}
    {% set open_ranges %}(
        select series_id, min(day_index) as first_day, max(day_index) as last_day
        from {{ series_days }} as series_days
        inner join ({{ labelclock.select_records(open_problems, {
            'join_index': 'int', 'segment': 'text', 'is_share': 'boolean', 'first_day': 'int', 'last_day': 'int',
        }) }}) as problems
            on {{ labelclock.equal_on('series_days', 'problems', ['join_index', 'segment', 'is_share']) }} and day_index between first_day and last_day
        group by series_id, problems.first_day
    ){% endset %}
    {% set query %}
        select
            case when is_share then 'match_collapsed' else ranges.kind end as kind, join_index, measure, segment, is_past_cutoff,
            case when is_past_cutoff then greatest(first_day, {{ cutoff_day }}) else first_day end as first_day, last_day,
            cast(round(expected_count) as bigint) as expected_count, cast(actual_count as bigint) as actual_count,
            last_day >= final_day as is_ongoing
        from (
            select 'arrival_gap' as kind, drops.* from ({{ labelclock.select_drops(series_days, open_ranges) }}) as drops
            union all
            select 'late_start', late_starts.* from ({{ labelclock.select_late_starts(series_days) }}) as late_starts
        ) as ranges
        inner join (
            select series_id, join_index, measure, segment, is_share, is_past_cutoff, max(day_index) as final_day
            from {{ series_days }}
            group by series_id, join_index, measure, segment, is_share, is_past_cutoff
        ) as series on ranges.series_id = series.series_id
        where not is_past_cutoff or last_day >= {{ cutoff_day }}
        order by is_past_cutoff, is_share desc, case when segment in ('distinct keys', 'inside a window') then 1 else 0 end, segment,
            expected_count - actual_count desc, first_day
    {% endset %}
    {#- Under `lookback` the first audited day is not the feed's start. -#}
    {% set ranges = [] %}
    {% for range in labelclock.fetch_records(query, labelclock.get_audit_types()) if range.kind != 'late_start' or not joins[range.join_index].is_recent %}
        {% do ranges.append(range) %}
    {% endfor %}
    {% do return(ranges) %}
{% endmacro %}


{#- One failure shows in several series. `ranges` come with the most general first, and each absorbs those that it overlaps. -#}
{% macro merge_ranges(ranges, joins) %}
    {% set merged = [] %}
    {% for range in ranges %}
        {% set absorbing, is_derived = [], range.segment in ['distinct keys', 'inside a window'] %}
        {% for kept in merged if kept.first_day <= range.last_day + 1 and range.first_day <= kept.last_day + 1
            and (is_derived or (kept.segment or range.segment or '') == (range.segment or ''))
            and joins[kept.join_index].feed_name == joins[range.join_index].feed_name
            and (kept.kind != 'match_collapsed' or kept.join_index == range.join_index) %}
            {#- Unmatched outcomes explain a gap only within their own range, and a label may tolerate them. -#}
            {% set is_inside = range.first_day >= kept.first_day - 1 and range.last_day <= kept.last_day + 1 %}
            {% do absorbing.append(kept) if kept.kind != 'match_collapsed' or range.kind == kept.kind or is_inside %}
        {% endfor %}
        {% if absorbing %}
            {% do absorbing[0].update(
                first_day=[absorbing[0].first_day, range.first_day] | min, last_day=[absorbing[0].last_day, range.last_day] | max,
                is_ongoing=absorbing[0].is_ongoing or range.is_ongoing,
            ) %}
        {% else %}
            {% do merged.append(range) %}
        {% endif %}
    {% endfor %}
    {% do return(merged) %}
{% endmacro %}


{#- The range is a day wider at each end, since a failure starts and ends within a day. One after the cutoff holds only later cutoffs. -#}
{% macro describe_range(range, join, load) %}
    {% set first_day, last_day = labelclock.from_day_index(range.first_day), labelclock.from_day_index(range.last_day) %}
    {% set days = 'from ' ~ first_day[:10] ~ ' through ' ~ last_day[:10] %}
    {#- `inside a window` rounds each window up to whole days, so it falls that much later. -#}
    {% set margin_days = 3 if range.segment == 'inside a window' else 1 %}
    {% set start = join.watched_since if range.kind == 'late_start' else labelclock.shift_time(first_day, -86400 * margin_days) %}
    {% set end = labelclock.shift_time(last_day, 2 * 86400) %}
    {% set fields = dict(range, segment=range.segment or none, range_start=start, range_end=end,
        held_from=[start, load.cutoff] | max if range.is_past_cutoff else start, severity='info' if range.is_past_cutoff else 'error') %}
    {% if range.kind == 'match_collapsed' %}
        {% set property, cause = {
            'live': ('that are not retracted', 'The column of `state` is probably broken.'),
            'timely': ('that occurred after their prediction', 'The column of `occurred_at` is probably broken.'),
        }.get(range.measure, (
            'with the `' ~ join.match_key ~ '` of a prediction of `' ~ join.set_name ~ '`',
            'That key is empty or has a new format, or predictions are missing.',
        )) %}
        {% do return(labelclock.create_join_finding(range.kind, join,
            'has far fewer outcomes than usual ' ~ property ~ ', ' ~ days ~ '.', cause, fields)) %}
    {% elif range.kind == 'late_start' %}
        {% do return(labelclock.create_finding(range.kind, join.feed, 'has almost no outcomes that match a prediction, ' ~ days ~ ', though `watched_since` claims all.',
            'Load the older rows, or write `watched_since: ' ~ end[:10] ~ '`. Otherwise, ' ~ labelclock.describe_acceptance(), fields)) %}
    {% endif %}
    {% set subject, repair = {
        'distinct keys': ('distinct values of `' ~ join.match_key ~ '`', 'Check that the column has not become a constant.'),
        'inside a window': ('outcomes inside a window of `' ~ join.set_name ~ '`', 'Check that both write `entity` in one format.'),
    }.get(range.segment, ('outcomes' ~ (' of the ' ~ range.segment if range.segment else ''), 'Load the missing rows.')) %}
    {% do return(labelclock.create_finding(range.kind, join.feed, 'has far fewer ' ~ subject ~ ' than expected, ' ~ days ~ '.',
        repair ~ ' If the business was closed, write `closures: [{from: ' ~ first_day[:10] ~ ', until: '
        ~ labelclock.shift_time(last_day, 86400)[:10] ~ '}]` on the feed. Otherwise, ' ~ labelclock.describe_acceptance(), fields)) %}
{% endmacro %}

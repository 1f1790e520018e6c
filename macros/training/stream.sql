{#- A stream holds two series for each prediction, its 0 and its 1. A row with `sign` 1 adds one, and with -1 takes it back. -#}

{% macro stream_columns() %}
    {% do return({
        'prediction_id': 'text', 'predicted_at': 'timestamp', 'available_at': 'timestamp', 'known_at': 'timestamp',
        'stream_target': 'int', 'sign': 'int', 'is_superseded': 'boolean',
    }) %}
{% endmacro %}


{#-
    The whole stream of a bound label, as the ledgers tell it now. What happens during the wait shows when that ends.
    It stops where the feed's watch does, or a stall would look like a run of zeros.
-#}
{% macro stream_rows(label, wait, load) -%}
{%- set due_at = labelclock.add_duration('predicted_at', wait, label.timezone) -%}
{%- set watched = labelclock.time_literal(label.watermark) -%}
{%- set rule, query = labelclock.get_rules(), labelclock.create_query() -%}
{%- set is_member = 'is_observed and rule_number not in ('
    ~ [rule.not_eligible, rule.already_happened, rule.withheld, rule.unobserved] | join(', ') ~ ')' -%}
{#- Maturing takes a row out of the stream only if its clock never started, or if its feed overwrote the past. -#}
{%- set has_maturity = label.funnel_sources | selectattr('role', 'eq', 'starts') | list != []
    or labelclock.funnel(label) | selectattr('overwritten_before') | list != [] -%}
{%- set timeline = labelclock.add_timeline(query, labelclock.create_config([label], load), has_maturity).timeline -%}
with {{ labelclock.render_steps(query) }},

memberships as {{ labelclock.hint_inline() }}(
    select
        prediction_id, predicted_at, known_from, {{ due_at }} as due_at, {{ 'false as ' if has_maturity }}is_static,
        case when {{ is_member }} then 1 else 0 end as has_0,
        case when {{ is_member }} and rule_number = {{ rule.confirmed_positive }} then 1 else 0 end as has_1
    from {{ timeline }}
),

states as (
    select
        changing.*,
        coalesce(lag(has_0) over onward, 1) as had_0,
        coalesce(lag(has_1) over onward, 0) as had_1
    from (
        select memberships.*, lead(known_from) over (partition by prediction_id order by known_from) as known_until
        from memberships
        where not is_static
    ) as changing
    where (known_until is null or known_until > due_at) and greatest(due_at, known_from) <= {{ watched }}
    window onward as (partition by prediction_id order by known_from)
),

first_zeros as (
    select prediction_id, predicted_at, due_at, has_1 from states where known_from <= due_at and has_0 = 1
    union all
    select prediction_id, predicted_at, due_at, has_1 from memberships where is_static and has_0 = 1 and due_at <= {{ watched }}
)

select
    prediction_id, predicted_at, due_at as available_at, {{ labelclock.null_of('timestamp') }} as known_at,
    0 as stream_target, 1 as sign, has_1 = 1 as is_superseded
from first_zeros
union all
select prediction_id, predicted_at, known_from, null, 0, has_0 - had_0, has_1 = 1
from states
where known_from > due_at and has_0 <> had_0
union all
select prediction_id, predicted_at, greatest(known_from, due_at), known_from, 1, has_1 - had_1, false
from states
where has_1 <> had_1
{%- endmacro %}


{#-
    What a reader who has all of `log` still lacks. Rows that were loaded late can change the past, and no row is ever
    rewritten. So where the past now ends in another state than was delivered, one row makes up the difference.
-#}
{% macro stream_changes(log, label, option, delivered_until, load) -%}
{%- set fields = labelclock.stream_columns() | join(', ') -%}
{%- set rows = labelclock.stream_rows(label, option.wait, load) -%}
{%- set rows -%}
    select * from ({{ rows }}) as all_rows
    where true
    {%- for lost_from, lost_until in label.lost_ranges %}
        and not (predicted_at < {{ labelclock.time_literal(lost_until) }}
            and {{ labelclock.add_seconds('predicted_at', labelclock.get_longest_maturity(label)) }} > {{ labelclock.time_literal(lost_from) }})
    {%- endfor %}
{%- endset -%}
{%- if not delivered_until -%}
{{ rows }}
{%- else -%}
{%- set then = labelclock.time_literal(delivered_until) -%}
with stream as (
    {{ rows }}
),

owed as (
    select prediction_id, predicted_at, stream_target, cast(sum(sign) as int) as sign
    from (
        select prediction_id, predicted_at, stream_target, sign from stream where available_at <= {{ then }}
        union all
        select prediction_id, predicted_at, stream_target, -sign from {{ log }} where cache_key = '{{ option.key }}' and marked_at is null
    ) as both_sides
    group by prediction_id, predicted_at, stream_target
    having sum(sign) <> 0
),

amends as (
    select
        owed.*, coalesce(available_at, {{ then }}) as available_at, known_at, coalesce(is_superseded, false) as is_superseded,
        row_number() over (partition by owed.prediction_id, owed.stream_target order by available_at desc) as recency
    from owed
    left join stream on {{ labelclock.equal_on('owed', 'stream', ['prediction_id', 'stream_target', 'sign']) }} and available_at <= {{ then }}
)

select {{ fields }} from amends where recency = 1
union all
select {{ fields }} from stream where available_at > {{ then }}
{%- endif %}
{%- endmacro %}


{% macro delivered_until(log, key) %}
    {% set latest = labelclock.fetch('select max(available_at) as latest from ' ~ log ~ " where cache_key = '" ~ key ~ "'")[0].latest %}
    {% do return(latest and labelclock.time_text(latest)) %}
{% endmacro %}

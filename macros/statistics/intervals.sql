{#- 95% intervals. -#}

{% macro z() %}{{ labelclock.as_double('1.959963984540054') }}{% endmacro %}


{#- The first terms of the Cornish-Fisher expansion of Student's quantile. -#}
{% macro student(degrees) -%}
    {%- set df = labelclock.as_double('nullif(' ~ degrees ~ ', 0)') -%}
    ({{ labelclock.z() }} + (2.372271 + (2.822499 + (2.555850 + 1.589534 / {{ df }}) / {{ df }}) / {{ df }}) / {{ df }})
{%- endmacro %}


{% macro wilson(share, size, sign, critical_value=none) -%}
    {%- set z = critical_value or labelclock.z() -%}
    (({{ share }} * {{ size }} + {{ z }} * {{ z }} / 2 {{ sign }} {{ z }} * sqrt({{ share }} * (1 - {{ share }}) * {{ size }} + {{ z }} * {{ z }} / 4))
        / ({{ size }} + {{ z }} * {{ z }}))
{%- endmacro %}


{#-
    A share gets Wilson's interval on the number of independent rows that would give its variance, with Korn and Graubard's
    allowance for few entities. Where each entity has one row, that is the plain Wilson interval. A mean gets Student's.
-#}
{% macro with_intervals(spread) -%}
select
    sized.*,
    case when metric not in ({{ labelclock.metrics_with('counts_entities') }}) then sqrt(variance) end as standard_error
    {%- for edge, sign in [('ci_low', '-'), ('ci_high', '+')] %},
    case
        when variance is null and evaluated_rows > 1 or value is null then null
        when metric in ({{ labelclock.metrics_with('is_share') }})
            then least(1, greatest(0, {{ labelclock.wilson('share', 'effective_rows', sign) }}))
        else value {{ sign }} {{ labelclock.student('entities - 1') }} * sqrt(variance * entities / nullif(entities - 1, 0))
    end as {{ edge }}
    {%- endfor %}
from (
    select
        shares.*,
        case
            when metric in ({{ labelclock.metrics_with('counts_entities') }}) or share * (1 - share) < 1e-12 or coalesce(variance, 0) = 0
                then effective_entities
            else least(evaluated_rows, share * (1 - share) / variance)
                * (entities - 1) / entities * evaluated_rows / (evaluated_rows - 1)
                * power({{ labelclock.student('evaluated_rows - 1') }} / {{ labelclock.student('entities - 1') }}, 2)
        end as effective_rows
    from (select {{ spread }}.*, least(1, greatest(0, value)) as share from {{ spread }}) as shares
) as sized
{%- endmacro %}


{#- Newcombe's way to an interval of a difference, from how far each side's own interval reaches in that direction. -#}
{% macro combined_reach(first, second, correlation='0') -%}
    sqrt(case when ({{ first }}) + ({{ second }}) is not null then
        greatest(0, power({{ first }}, 2) + power({{ second }}, 2) - 2 * {{ correlation }} * ({{ first }}) * ({{ second }})) end)
{%- endmacro %}


{#- On the scale of log(-log), which keeps a curve's interval between 0 and 1. -#}
{% macro log_log_edge(share, standard_error, sign) -%}
    case when {{ share }} > 1e-12 and {{ share }} < 1 - 1e-12 then
        exp(greatest(-700, ln({{ share }}) * exp(least(50, greatest(-50, {{ sign }} {{ labelclock.z() }} * {{ standard_error }} / ({{ share }} * ln({{ share }})))))))
        else {{ share }} end
{%- endmacro %}

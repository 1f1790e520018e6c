{#- Anytime-valid 95% intervals: the asymptotic confidence sequence of Waudby-Smith et al. -#}

{#- Replaces the normal quantile 1.96. It is smallest, 3.04, where `sample_size` is near `planned_rows`. -#}
{% macro get_anytime_critical_value(sample_size, planned_rows) -%}
    {#- The constant is -2 ln(alpha) + ln(1 - 2 ln(alpha)) at alpha = 0.05. -#}
    {%- set scaled = '(7.936154602 * ' ~ labelclock.ratio('nullif(' ~ sample_size ~ ', 0)', planned_rows) ~ ')' -%}
    sqrt(2 * (1 + 1 / {{ scaled }}) * ln(sqrt({{ scaled }} + 1) / 0.05))
{%- endmacro %}


{#- Student's quantile with the tail probability of the normal quantile `z`, by the Cornish-Fisher expansion. -#}
{% macro get_student_quantile(z, degrees) -%}
    ({{ z }} + (power({{ z }}, 3) + {{ z }}) / (4 * {{ degrees }})
        + (5 * power({{ z }}, 5) + 16 * power({{ z }}, 3) + 3 * {{ z }}) / (96 * power({{ degrees }}, 2))
        + (3 * power({{ z }}, 7) + 19 * power({{ z }}, 5) + 17 * power({{ z }}, 3) - 15 * {{ z }})
            / (384 * power({{ degrees }}, 3)))
{%- endmacro %}


{#-
    Adds anytime_low and anytime_high to `rows`, which have metric, value, ci_low, ci_high, entities, sample_size and
    planned_rows. Inverting the fixed interval recovers its effective sample size, clustering and weights included.
-#}
{% macro add_anytime_intervals(rows) -%}
select
    inverted.*
    {%- for name, sign in [('anytime_low', '-'), ('anytime_high', '+')] %},
    case
        when ci_low is null or critical_value is null then null
        when metric in ({{ labelclock.metrics_with('is_share') }})
            then least(1, greatest(0, {{ labelclock.wilson('clamped_value', 'wilson_size', sign, 'critical_value') }}))
        else value {{ sign }} (ci_high - value) / {{ labelclock.student('entities - 1') }}
            * {{ labelclock.get_student_quantile('critical_value', 'degrees') }}
    end as {{ name }}
    {%- endfor %}
from (
    select
        fixed.*,
        {{ labelclock.get_anytime_critical_value('sample_size', 'planned_rows') }} as critical_value,
        {{ labelclock.as_double('nullif(entities - 1, 0)') }} as degrees,
        least(1, greatest(0, value)) as clamped_value,
        power({{ labelclock.z() }}, 2) * case
            when value < 0.5 then ci_high * (1 - ci_high) / nullif(power(ci_high - value, 2), 0)
            else ci_low * (1 - ci_low) / nullif(power(value - ci_low, 2), 0)
        end as wilson_size
    from {{ rows }} as fixed
    {{ labelclock.fence() }}
) as inverted
{%- endmacro %}

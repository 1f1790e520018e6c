{#- The first rule whose condition holds gives the verdict. In a sentence, {name} is a number and [name] a text or count. -#}
{% macro verdict_rules() %}
    {% set so_far = '[metric] is {value} at coverage {coverage}' %}
    {% set against = "[metric] differs from [champion]'s by {difference} (interval {difference_low} to {difference_high})" %}
    {% set unsure = 'wait-for-representative-labels' %}
    {% set collect = ' Collect the missing labels: label_coverage shows which they are.' %}
    {% do return([
        ('breached is not null', 'stop-on-guardrail', 'The guardrail [breached]'),
        ('mature_rows = 0', 'wait-for-maturity', 'None of [eligible_rows] eligible rows is mature. Wait.'),
        ("weighted_reason = 'too_few_let_through'", 'wait-for-more-labels',
            'It has [holdout_rows] of the [needed_holdout_rows] holdout rows needed. Wait, or let more rows through.'),
        ("weighted_reason = 'weights_do_not_add_up'", unsure,
            'The holdout weights add up to [represented_rows] for [all_mature_rows] mature rows. '
            ~ 'Check `pass_probability`.'),
        ('coverage < min_coverage and worst_case is not null and value is not null', unsure,
            so_far ~ ', so over all mature rows it lies between {worst_case} and {best_case}. '
            ~ 'Raise the coverage to {min_coverage}.'),
        ('coverage < min_coverage', unsure,
            'Only [usable_rows] of [mature_rows] mature rows have a usable label. '
            ~ 'Raise the coverage to {min_coverage}.'),
        ('maturity < min_maturity', 'wait-for-maturity',
            'Only [all_mature_rows] of [eligible_rows] eligible rows are mature. '
            ~ 'Wait for a maturity of {min_maturity}.'),
        ("metric_reason = 'score_is_no_probability'", 'wait-for-scores',
            '[metric] needs probabilities, and there are scores outside 0 to 1. Calibrate them, or judge roc_auc.'),
        ('evaluated_rows < 0.99 * usable_rows', 'wait-for-scores',
            'Only [evaluated_rows] of [usable_rows] usable rows have a timely score, decision or value for [metric]. '
            ~ 'Backfill the others, or check `max_delay`.'),
        ('evaluated_rows < min_rows', 'wait-for-more-labels',
            '[metric] has [evaluated_rows] of the [min_rows] rows needed. Wait for more.'),
        ('ci_low is null', 'wait-for-more-labels',
            '[metric] cannot be estimated from these [evaluated_rows] rows ([metric_reason]). Wait for more.'),

        ('misses_target', 'retrain', so_far ~ ', and misses the target {target} across its bounds and its interval.'),
        ("comparison_reason = 'no_champion'", 'wait-for-comparison',
            'The champion [champion] has no row to compare with. Check its name and its scores.'),
        ("comparison_reason = 'never_served'", 'wait-for-comparison',
            'It was never served, so it has no [metric] of its own. Give it a share of the traffic.'),
        ("comparison_reason = 'score_is_no_probability'", 'wait-for-comparison',
            '[champion] has scores outside 0 to 1. Calibrate them, or judge roc_auc.'),
        ("basis = 'different_periods'", 'wait-for-comparison',
            'It has no shared days with the champion [champion]: backfill its scores, or serve both on the same days.'),
        ("champion_weighted_reason = 'too_few_let_through'", 'wait-for-comparison',
            '[champion] has [champion_holdout_rows] of the [champion_needed_holdout_rows] holdout rows needed. '
            ~ 'Wait, or let more rows through.'),
        ('champion_weighted_reason is not null', 'wait-for-comparison',
            'The holdout weights of [champion] do not add up to its rows. Check `pass_probability`.'),
        ('compared_rows < min_rows', 'wait-for-comparison',
            'On the days shared with [champion], one side has [compared_rows] of the [min_rows] usable rows needed. '
            ~ 'Keep running both.'),
        ('is_challenger and difference_low is null', 'wait-for-comparison',
            '[metric] cannot be estimated yet on the days shared with [champion]. Keep running both.'),
        ('is_challenger and loses', 'keep-champion', against ~ ', and is no better across its bounds and its interval.'),
        ('is_challenger and not wins and is_clear_of_champion', unsure,
            against ~ ', but the missing labels could reverse that.' ~ collect),
        ('is_challenger and not wins', 'wait-for-more-labels', against ~ ', which may be noise. Keep running both.'),
        ('target is not null and not meets_target and is_clear_of_target', unsure,
            so_far ~ ', and the missing labels allow {worst_case} to {best_case}, around the target {target}.'
            ~ collect),
        ('target is not null and not meets_target', 'wait-for-more-labels',
            so_far ~ ', and its interval {anytime_low} to {anytime_high} spans the target {target}. '
            ~ 'Wait, or lengthen `evaluation_window`.'),
        ('is_challenger and unknown_guardrail is not null', 'wait-for-guardrails',
            against ~ ', but the guardrail [unknown_guardrail]'),
        ('is_challenger', 'promote', against ~ ', and is better across its bounds and its interval.'),
        ('target is not null', 'keep', so_far ~ ', and meets the target {target} across its bounds and its interval.'),
        ('is_champion', 'monitor', so_far ~ '. Other versions are judged against it.'),
        ("champion is not null and grain = 'overall'", 'monitor',
            so_far ~ '. Each version is judged against the champion [champion] in its own row.'),
        ('champion is not null', 'monitor', so_far ~ '. It was retired before the champion [champion] came.'),
        ('true', 'monitor', so_far ~ '. Declare a `target` or a `champion` to judge it.'),
    ]) %}
{% endmacro %}


{#- The sentence for each `finding` of a guardrail. The last is for any other. -#}
{% macro get_guardrail_explanations() %}
    {% set values = '[metric] is {value} for [model_version] and {champion_value} for [champion], '
        ~ 'over [denominator].' %}
    {% do return([
        ("finding = 'breached'", values ~ ' Serve [champion].'),
        ("finding = 'passed'", values),
        ("finding = 'no_champion'", '[champion] has no served row. Check its name.'),
        ("finding = 'never_served'", '[model_version] was never served. Give it a share of the traffic.'),
        ("finding = 'different_periods'", 'There are no shared days with [champion]. Serve both on the same days.'),
        ("finding = 'low_coverage'", 'One side has coverage {lower_coverage}. Raise it to {min_coverage}.'),
        ("finding = 'interval_spans_limit'",
            'The interval {ci_low} to {ci_high} spans the limit {allowed_difference}. Keep running both.'),
        ('compared_rows < min_rows',
            'One side has [compared_rows] of the [min_rows] usable rows needed. Keep running both.'),
        ('true', 'One side has too few entities or values for an interval. Keep running both.'),
    ]) %}
{% endmacro %}


{% macro sentence(template) -%}
    {%- for token in modules.re.findall('\\{\\w+\\}|\\[\\w+\\]|[^{\\[]+', template) -%}
        {{ labelclock.shown(token[1:-1]) if token[0] == '{' else labelclock.as_text(token[1:-1]) if token[0] == '[' else labelclock.text_literal(token) }}
        {{- ' || ' if not loop.last }}
    {%- endfor -%}
{%- endmacro %}

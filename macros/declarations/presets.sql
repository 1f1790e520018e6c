{#- Keys that a law or a supervisor fixes. docs/recipes.md gives the source of each. -#}

{% macro presets() %}
    {% set distance_sale = {
        'starts': {'longest_wait': '30 days'},
        'horizon': ['14 days', '14 days', '7 days'],
        'roll': true,
        'silence': 'negative',
        'credit': 'linked',
    } %}
    {% set arrears = {'silence': 'negative', 'credit': 'every', 'recurs': false} %}
    {% do return({
        'eu_withdrawal': distance_sale,
        'uk_cancellation': distance_sale,
        'regulation_e': {
            'starts': {'longest_wait': '35 days'},
            'horizon': '60 days',
            'grace': {'by': 'long_path', 'when': {'false': '45 days'}, 'else': '90 days'},
            'positive': ['error_confirmed'],
            'provisional': ['notice', 'provisional_credit'],
            'silence': 'negative',
            'credit': 'linked',
        },
        'ffiec_substandard': dict(arrears, eligible_after_cure=true, threshold={'of': 'value', 'at_least': 90}),
        'ffiec_charge_off_closed_end': dict(arrears, threshold={'of': 'value', 'at_least': 120}),
        'ffiec_charge_off_open_end': dict(arrears, threshold={'of': 'value', 'at_least': 180}),
        'crr_default': dict(arrears, eligible_after_cure=true, threshold={'of': 'value', 'above': 90}),
    }) %}
{% endmacro %}


{#- The user's keys win. Those under `starts` do so one by one, since only the user can name its feed. -#}
{% macro apply_preset(title, declared) %}
    {% set presets = labelclock.presets() %}
    {% if declared.preset is not string or declared.preset not in presets %}
        {% do labelclock.refuse(title ~ ' cannot have `preset: ' ~ declared.preset ~ '`. Write one of: ' ~ presets | join(', ') ~ '.') %}
    {% endif %}
    {% set preset = presets[declared.preset] %}
    {% if 'starts' in preset and not declared.get('calendar') %}
        {% do labelclock.refuse(title ~ ' has `preset: ' ~ declared.preset ~ '`, which counts local days. Write `calendar:` with a name '
            ~ 'from labelclock_calendars.') %}
    {% endif %}
    {% set merged = dict(preset) %}
    {% do merged.update(declared) %}
    {% if merged.get('starts') is mapping %}
        {% do merged.update(starts=dict(preset.get('starts', {}).items() | list + merged.starts.items() | list)) %}
    {% endif %}
    {% do return(merged) %}
{% endmacro %}

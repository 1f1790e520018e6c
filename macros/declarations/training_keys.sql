{#- The keys about training, in the form of keys.sql. -#}

{% macro training_keys(relation) %}
    {% set quantity = {'kind': 'choice', 'default': 'label', 'options': ['label', 'count', 'value', 'credit']} %}
    {% do return({
        'censoring weights': {
            'strata': {'kind': 'names', 'default': [], 'example': '[country, model_version]'},
            'cap': {'kind': 'cap', 'example': '20'},
            'from': {'kind': 'time', 'example': '2025-01-01'},
            'until': {'kind': 'time', 'example': '2025-07-01'},
            'last': {'kind': 'duration', 'example': '90 days'},
            'min_mature_rows': {'kind': 'count', 'default': 30, 'example': '100'},
        },
        'stream': {'wait': {'kind': 'duration', 'example': '1 hour'}},
        'task': {'weight': {'kind': 'choice', 'options': ['count', 'value', 'credit']}},
        'position bias': {
            'cap': {'kind': 'cap', 'default': 20, 'example': '50'},
            'min_clicks': {'kind': 'count', 'default': 10, 'example': '100'},
            'relevance': {'kind': 'name', 'example': 'judged_relevant'},
        },
        'reward': {
            'parts': {'kind': 'records', 'keys': 'part', 'required': true, 'example': '[{label: clicked, weight: 1}, {label: bought, weight: 5}]'},
        },
        'part': {
            'label': {'kind': 'name', 'required': true, 'example': 'bought'},
            'weight': {'kind': 'number', 'required': true, 'example': '-2.5'},
            'of': quantity,
            'half_life': {'kind': 'duration', 'example': '7 days'},
        },
        'policy': dict(relation, **{
            'id': {'kind': 'expression', 'required': true, 'example': 'impression_id'},
            'probability': {'kind': 'expression', 'required': true, 'example': 'p_shown'},
            'reward': {'kind': 'name', 'required': true, 'example': 'clicked'},
        }),
    }) %}
{% endmacro %}

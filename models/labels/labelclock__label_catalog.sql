{{ labelclock.configure_with_vars(
    labelclock.list_source_vars() + labelclock.list_label_vars(), {'alias': 'label_catalog'}
) }}
{%- set declared, records = labelclock.declarations(), [] %}
{%- for name, label in declared.labels.items() %}
{%- set prediction_set = declared.sets[label.set_name] %}
{%- do records.append(labelclock.describe_label(label, declared.declared_labels[name], prediction_set)) %}
{%- endfor %}

{{ labelclock.select_config(records, dict.fromkeys([
    'label_name', 'purpose', 'decision', 'population', 'variable', 'made_by', 'intercurrent_events', 'open_cases',
    'summary', 'clock', 'credit', 'speed_class', 'owner', 'definition_hash',
], 'text')) }}

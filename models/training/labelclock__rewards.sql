{{ config(alias='rewards', enabled=labelclock.is_model_declared('rewards')) }}
{%- set run_context = labelclock.get_run_context() %}
{%- set rewards = labelclock.declared_rewards(run_context.declared).values() | list %}
{%- set parts = rewards | map(attribute='parts') | sum(start=[]) | map(attribute='column') | unique | list %}
{%- set columns = dict({
    'reward_name': 'text', 'prediction_id': 'text', 'predicted_at': 'timestamp', 'model_version': 'text',
    'reward': 'double', 'missing_part': 'text',
}, **dict.fromkeys(parts, 'double')) %}

-- depends_on: {{ labelclock.stored('labels') }}
{% call(reward) labelclock.union_over(rewards if execute else [], columns) %}
select
    {{ labelclock.as_text(labelclock.text_literal(reward.name)) }} as reward_name,
    prediction_id,
    predicted_at,
    model_version,
    reward,
    missing_part
    {%- for name in parts %},
    {{ adapter.quote(name) if name in reward.parts | map(attribute='column') else labelclock.null_of('double') }}
        as {{ adapter.quote(name) }}
    {%- endfor %}
from ({{ labelclock.reward_rows(reward, run_context) }}) as reward_rows
{% endcall %}

{{ config(tags=['labelclock_guardrail']) }}

-- It runs after the verdicts, so that a breach keeps no mart from building.
-- depends_on: {{ ref('labelclock__verdicts') }}
{% call labelclock.register_guard() %}
select
    guardrail_name,
    {{ labelclock.sentence(
        'the version [model_version] has [metric] {value} over [denominator], and [champion] has {champion_value}. '
        ~ 'Stop serving it, and then list it under `stopped` on the guardrail.'
    ) }} as problem
from {{ ref('labelclock__guardrails') }}
where status = 'breached' and not is_stopped
{% endcall %}

{{ config(materialized=labelclock.view_of_labels(), alias='training_set') }}

{%- set run_context = labelclock.get_run_context() %}

-- This does not select from `labels`, which is replaced before the guards run. So if one fails, this keeps its rows.
-- depends_on: {{ labelclock.stored('labels') }}
select labels.*  -- noqa: AM04
from {{ labelclock.part(labelclock.select_labels()) }} as labels
where
    labels.is_usable
    {%- if run_context.load.format > 1 %}
    -- A later load can still find a gap in rows that were published.
    and not exists (
        select 1 from ({{ labelclock.select_later_holds(run_context.labels, run_context.load) }}) as holds
        where holds.label_name = labels.label_name and holds.held_from < labels.matures_at
    )
    {%- endif %}

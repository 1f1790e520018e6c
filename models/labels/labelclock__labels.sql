{{ config(materialized=labelclock.view_of_labels(), alias='labels') }}

-- The same SQL serves any cutoff. Its steps are in macros/status, and its last select is in macros/labels.
{{ labelclock.select_labels() }}

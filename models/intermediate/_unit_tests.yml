version: 2

# They run only with the var labelclock_development. Each overrides the plan with the branches of SQL that it needs.
unit_tests:
  - name: a_case_has_its_best_record_and_the_time_of_its_first
    model: labelclock__outcomes
    config: &development {enabled: "{{ var('labelclock_development', false) }}"}
    overrides:
      macros:
        labelclock.get_evidence_plan: {first: {sources: {has_cases: true, has_openers: false, has_weights: false}}}
    given:
      - input: ref('labelclock__outcome_intervals')
        format: sql
        rows: |
          select
              records.*, 0 as range_index, 0 as evaluation_index, 'key' as label_key, 'outcome' as role,
              'linked' as attribution, 'earliest' as sort_order, 1 as source_index, 'feed' as feed_name, 1 as version_number,
              'p1' as match_key, 'case' as case_key, 1 as value, false as sees_withheld, false as is_preferred_record,
              false as ignores_late_outcomes, false as has_precedence, null as weight_of, 0 as weight_limit, false as needs_ties,
              true as is_positive, false as is_opener, occurred_at as first_known_at, occurred_at as valid_from,
              timestamp '9999-01-01' as valid_to
          from (
              values ('notice', false, timestamp '2025-01-02'), ('finding', true, timestamp '2025-01-09')
          ) as records (outcome_id, is_confirmed, occurred_at)
    expect:
      rows:
        - {outcome_id: notice, occurred_at: 2025-01-02, valid_from: 2025-01-02, valid_to: 2025-01-09}
        - {outcome_id: finding, occurred_at: 2025-01-02, valid_from: 2025-01-09, valid_to: 9999-01-01}

  - name: only_predictions_within_a_path_before_an_outcome_are_candidates
    model: labelclock__candidates
    config: *development
    overrides:
      macros:
        labelclock.get_evidence_plan:
          first: {is_incremental: true, config: {clock_slices: []}, attributions: [every]}
    given:
      - input: ref('labelclock__label_config')
        format: sql
        rows: |
          select 0 as evaluation_index, 1 as step_index, 1 as step_count, cast(604800 as bigint) as path_seconds, 0 as history_seconds
      - input: ref('labelclock__outcomes')
        format: sql
        rows: select 0 as evaluation_index, 'every' as attribution, 'a' as match_key, timestamp '2025-01-10' as occurred_at
      - input: ref('labelclock__changed_predictions')
        format: sql
        rows: |
          select
              records.*, 0 as evaluation_index, true as is_eligible, false as is_withheld, predicted_at as valid_from,
              timestamp '9999-01-01' as valid_to
          from (
              values
              ('too_early', 'a', timestamp '2025-01-01'), ('near', 'a', timestamp '2025-01-05'),
              ('too_late', 'a', timestamp '2025-01-11'), ('other_entity', 'b', timestamp '2025-01-05')
          ) as records (prediction_id, entity, predicted_at)
    expect:
      rows:
        - {prediction_id: near}

  - name: the_last_touch_takes_an_outcome_from_when_it_is_known
    model: labelclock__matches
    config: *development
    overrides:
      macros:
        labelclock.get_evidence_plan:
          first: {outcome_attributions: [last], has_varying_windows: true, sources: {has_weights: false}}
    given:
      - input: ref('labelclock__outcome_ranges')
        format: sql
        rows: |
          select
              records.*, 1 as range_index, 'last' as attribution, 'a' as match_key, base_at as predicted_at, false as is_withheld,
              base_at as range_start, timestamp '2025-02-01' as range_end, 0 as used_count, timestamp '2025-02-01' as matures_at,
              timestamp '9999-01-01' as window_to
          from (
              values
              ('early', timestamp '2025-01-01', timestamp '2025-01-01'), ('late', timestamp '2025-01-02', timestamp '2025-01-08')
          ) as records (prediction_id, base_at, window_from)
      - input: ref('labelclock__outcomes')
        format: sql
        rows: |
          select
              1 as range_index, 'key' as label_key, 'outcome' as role, 'last' as attribution, 'first_known' as sort_order,
              1 as source_index, 'feed' as feed_name, 'o1' as outcome_id, 'a' as match_key, 1 as value, false as sees_withheld,
              true as is_positive, true as is_confirmed, timestamp '2025-01-05' as occurred_at, 1 as opener_rank,
              timestamp '2025-01-05' as valid_from, timestamp '9999-01-01' as valid_to, timestamp '1800-01-01' as timely_from,
              0 as sort_key, 0 as weight, 0 as weight_limit, false as is_opener
    expect:
      rows:
        - {prediction_id: early, role: outcome, valid_from: 2025-01-05, valid_to: 2025-01-08}
        - {prediction_id: late, role: outcome, valid_from: 2025-01-08, valid_to: 9999-01-01}
        - {prediction_id: early, role: in_window, valid_from: 2025-01-05, valid_to: 9999-01-01}
        - {prediction_id: late, role: in_window, valid_from: 2025-01-08, valid_to: 9999-01-01}

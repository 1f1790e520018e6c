{#- The stored format. A later format only adds tables and nullable columns, so no migration rewrites a row. -#}

{% macro format_version() %}{% do return(2) %}{% endmacro %}


{#- {table: {column: type}} in the current format. -#}
{% macro ledger_columns() %}
    {% do return(labelclock.once('ledger_columns', labelclock.merge_format_columns) if execute else labelclock.merge_format_columns()) %}
{% endmacro %}


{% macro merge_format_columns() %}
    {% set tables = labelclock.get_format_1_columns() %}
    {% for name, columns in labelclock.get_format_2_additions().items() %}
        {% do tables.update({name: dict(tables.get(name, {}), **columns)}) %}
    {% endfor %}
    {% do return(tables) %}
{% endmacro %}


{% macro get_format_1_columns() %}
    {% do return({
        'loads': {
            'load_id': 'int', 'previous_load_id': 'int', 'loaded_at': 'timestamp', 'cutoff': 'timestamp',
            'predictions_added': 'bigint', 'scores_added': 'bigint', 'outcomes_added': 'bigint', 'heartbeats_added': 'bigint',
            'rows_rejected': 'bigint', 'invocation_id': 'text', 'project_name': 'text', 'target_name': 'text', 'target_schema': 'text',
            'hash_probe': 'text', 'labelclock_format': 'int',
        },
        'load_sources': {
            'load_id': 'int', 'previous_load_id': 'int', 'loaded_at': 'timestamp', 'source_kind': 'text', 'source_name': 'text',
            'revision': 'int', 'is_full_read': 'boolean', 'is_emptied': 'boolean',
            'rows_added': 'bigint', 'heartbeats_added': 'bigint', 'rows_rejected': 'bigint',
            'reading': 'text', 'bookmark': 'text', 'invocation_id': 'text',
        },
        'prediction_events': {
            'prediction_id': 'text', 'entity': 'text', 'predicted_at': 'timestamp', 'score': 'double', 'decision': 'boolean',
            'is_eligible': 'boolean', 'is_withheld': 'boolean', 'overridden': 'boolean', 'model_version': 'text', 'contract_version': 'text',
            'pass_probability': 'double', 'propensity': 'double', 'rank': 'int', 'layout': 'text', 'randomised': 'boolean', 'unranked': 'boolean',
            'source_name': 'text', 'revision': 'int', 'load_id': 'int',
        },
        'score_events': {
            'score_id': 'text', 'prediction_id': 'text', 'predicted_at': 'timestamp', 'score': 'double', 'decision': 'boolean',
            'is_served': 'boolean', 'model_version': 'text', 'source_name': 'text', 'revision': 'int', 'load_id': 'int',
        },
        'outcome_events': {
            'outcome_id': 'text', 'prediction_id': 'text', 'entity': 'text', 'type': 'text', 'state': 'text', 'value': 'amount',
            'occurred_at': 'timestamp', 'observed_at': 'timestamp', 'sequence': 'amount',
            'origin': 'text', 'definition_version': 'text', 'case_id': 'text',
            'version_number': 'int', 'replaces_version': 'int', 'known_at': 'timestamp',
            'rank_time': 'timestamp', 'rank_sequence': 'amount', 'rank_state': 'int', 'edit_number': 'int',
            'source_name': 'text', 'revision': 'int', 'load_id': 'int',
        },
        'heartbeats': {'heartbeat_at': 'timestamp', 'source_name': 'text', 'revision': 'int', 'load_id': 'int'},
        'label_definitions': {
            'label_name': 'text', 'definition_hash': 'text', 'definition': 'text', 'load_id': 'int', 'stored_at': 'timestamp',
        },
        'calendar_days': {
            'calendar_key': 'text', 'local_day': 'timestamp', 'is_business_day': 'boolean', 'business_days_so_far': 'int',
            'next_business_day': 'timestamp', 'content_hash': 'text', 'load_id': 'int', 'stored_at': 'timestamp',
        },
        'reports': {
            'report_name': 'text', 'report_number': 'int', 'report_rows': 'bigint', 'published_at': 'timestamp', 'cutoff': 'timestamp',
            'load_id': 'int', 'definition_hash': 'text', 'label_name': 'text', 'grain': 'text', 'model_version': 'text',
            'period_start': 'date', 'slice_name': 'text', 'slice_value': 'text', 'metric': 'text', 'score_bin': 'int',
            'value': 'double', 'coverage': 'double', 'worst_case': 'double', 'best_case': 'double', 'ci_low': 'double', 'ci_high': 'double',
            'mature_rows': 'bigint', 'usable_rows': 'bigint', 'evaluated_rows': 'bigint', 'reason': 'text',
            'weighted_value': 'double', 'weighted_coverage': 'double', 'weighted_ci_low': 'double', 'weighted_ci_high': 'double',
        },
        'checksums': {
            'ledger_name': 'text', 'covered_load_id': 'int', 'row_count': 'bigint', 'checksum': 'text', 'hash_probe': 'text',
            'recorded_at': 'timestamp', 'load_id': 'int',
        },
        'erasures': {
            'erasure_id': 'int', 'step': 'text', 'recorded_at': 'timestamp', 'salt': 'text', 'key_part': 'int',
            'predictions_erased': 'bigint', 'scores_erased': 'bigint', 'outcomes_erased': 'bigint', 'invocation_id': 'text',
        },
        'erased_keys': {'key_kind': 'text', 'key_hash': 'text', 'source_kind': 'text', 'source_name': 'text', 'erasure_id': 'int', 'load_id': 'int'},
        'rejected_events': {
            'source_kind': 'text', 'source_name': 'text', 'event_id': 'text', 'reason': 'text', 'problem': 'text',
            'raw_values': 'text',
        },
    }) %}
{% endmacro %}


{% macro get_format_2_additions() %}
    {% set problem = {
        'problem_id': 'int', 'status': 'text', 'severity': 'text', 'kind': 'text', 'source_kind': 'text', 'source_name': 'text',
        'revision': 'int', 'prediction_set': 'text', 'segment': 'text', 'range_start': 'timestamp', 'range_end': 'timestamp',
        'is_ongoing': 'boolean', 'expected_count': 'bigint', 'actual_count': 'bigint', 'held_from': 'timestamp',
        'description': 'text', 'remedy': 'text', 'accepted_as': 'text', 'first_load_id': 'int', 'load_id': 'int',
    } %}
    {% do return({
        'loads': {'last_correction_id': 'int', 'last_problem_id': 'int', 'amendment_count': 'bigint'},
        'load_sources': {'read_at': 'timestamp', 'date_watermark': 'timestamp'},
        'prediction_events': {'is_backfilled': 'boolean'},
        'score_events': {'is_backfilled': 'boolean'},
        'load_claims': {'load_id': 'int', 'invocation_id': 'text', 'claimed_at': 'timestamp'},
        'prediction_amendments': {
            'prediction_id': 'text', 'entity': 'text', 'is_eligible': 'boolean', 'is_withheld': 'boolean',
            'is_entity_changed': 'boolean', 'known_at': 'timestamp', 'source_name': 'text', 'revision': 'int', 'load_id': 'int',
        },
        'rejections': {
            'source_kind': 'text', 'rejection_key': 'text', 'status': 'text', 'event_id': 'text', 'reason': 'text', 'problem': 'text',
            'raw_values': 'text', 'event_time': 'timestamp', 'observed_at': 'timestamp', 'held_from': 'timestamp',
            'sibling_count': 'bigint', 'source_name': 'text', 'revision': 'int', 'load_id': 'int',
        },
        'problem_events': problem,
        'problems': problem,
        'corrections': {
            'correction_id': 'int', 'action': 'text', 'reverted_load_id': 'int', 'source_kind': 'text', 'source_name': 'text',
            'problem_id': 'int', 'accepted_as': 'text', 'note': 'text', 'recorded_at': 'timestamp', 'invocation_id': 'text',
            'load_id': 'int',
        },
        'voided_events': {'event_id': 'text', 'invocation_id': 'text', 'load_id': 'int'},
        'erased_predictions': {
            'source_kind': 'text', 'source_name': 'text', 'revision': 'int', 'row_index': 'bigint', 'predicted_on': 'timestamp',
            'is_eligible': 'boolean', 'model_version': 'text', 'decision': 'boolean', 'score_bound': 'double', 'is_served': 'boolean',
            'invocation_id': 'text',
        },
    }) %}
{% endmacro %}

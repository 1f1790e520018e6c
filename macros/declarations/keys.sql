{#- Every key that a declaration may hold. `kind` picks the check in read_value; `example` goes into messages. -#}

{#- Each follows `labelclock_`. -#}
{% macro var_names() %}
    {% do return(['predictions', 'scores', 'outcomes', 'calendars', 'labels', 'guardrails', 'rewards', 'policies', 'cutoff', 'ledgers',
        'max_flip_share', 'allow_deletions', 'take_over', 'publish', 'restate', 'launch', 'guard_rows', 'exact_rows', 'demo', 'development']) %}
{% endmacro %}


{% macro declaration_keys() %}
    {% set relation = {
        'model': {'kind': 'model', 'example': 'stg_scores'},
        'source': {'kind': 'source', 'example': '[payments, scores]'},
    } %}
    {% set rows = dict(relation, **{
        'where': {'kind': 'expression', 'example': "country = 'DE'"},
        'id': {'kind': 'expression', 'required': true, 'example': 'event_id'},
        'timezone': {'kind': 'zone', 'default': 'UTC', 'example': 'Europe/Berlin'},
        'loaded_at': {'kind': 'expression', 'example': '_loaded_at'},
        'lookback': {'kind': 'duration', 'example': '7 days'},
        'tolerate': {'kind': 'choices', 'default': [], 'example': '[no_id]',
                     'options': ['no_id', 'bad_time', 'bad_value', 'conflict', 'mass_edit']},
        'revision': {'kind': 'count', 'default': 1, 'example': '2'},
    }) %}

    {% set entity = {'kind': 'expressions', 'default': [], 'example': '[account_id]'} %}
    {% set time_ranges = {'kind': 'records', 'keys': 'time range', 'default': [], 'example': '[{from: 2025-03-01, until: 2025-03-04}]'} %}
    {% set scored = dict(rows, **{
        'predicted_at': {'kind': 'expression', 'required': true, 'example': 'scored_at'},
        'score': {'kind': 'expression', 'example': 'p_fraud'},
        'decision': {'kind': 'expression', 'example': 'p_fraud >= 0.8'},
        'model_version': {'kind': 'expression', 'example': 'model_tag'},
        'backfill_after': {'kind': 'duration', 'default': {'seconds': 259200, 'months': 0}, 'example': '10 days'},
        'backfills': time_ranges,
    }) %}

    {% set event = {
        'outcomes': {'kind': 'name', 'required': true, 'example': 'shipments'},
        'types': {'kind': 'types', 'default': [], 'example': '[delivered]'},
    } %}

    {% do return(dict(labelclock.training_keys(relation), **{
        'prediction set': dict(scored, **{
            'entity': entity,
            'cluster_by': {'kind': 'expression', 'example': 'user_id'},
            'eligible': {'kind': 'expression', 'example': 'not is_test'},
            'withheld': {'kind': 'expression', 'example': "action = 'declined'"},
            'overridden': {'kind': 'expression', 'example': 'reviewer_id is not null'},
            'pass_probability': {'kind': 'expression', 'example': 'case when p_fraud >= 0.8 then 0.01 else 1 end'},
            'propensity': {'kind': 'expression', 'example': 'p_shown'},
            'rank': {'kind': 'expression', 'example': 'slot'},
            'layout': {'kind': 'expression', 'example': 'page_type'},
            'randomised': {'kind': 'expression', 'example': "bucket = 'shuffled'"},
            'unranked': {'kind': 'expression', 'example': "surface <> 'search'"},
            'contract_version': {'kind': 'expression', 'example': 'schema_tag'},
            'slices': {'kind': 'slices', 'default': {}, 'example': '[country, {is_large: amount > 100}]'},
        }),
        'score': dict(scored, **{
            'predictions': {'kind': 'name', 'required': true, 'example': 'checkout'},
            'served': {'kind': 'expression', 'required': true, 'example': 'false'},
            'max_delay': {'kind': 'duration', 'example': '1 day'},
        }),
        'outcome feed': dict(rows, **{
            'entity': entity,
            'occurred_at': {'kind': 'expression', 'required': true, 'example': 'filed_at'},
            'observed_at': {'kind': 'expression', 'required': true, 'example': 'updated_at'},
            'history': {'kind': 'choice', 'required': true, 'options': ['complete', 'latest']},
            'prediction_id': {'kind': 'expression', 'example': 'txn_id'},
            'type': {'kind': 'expression', 'example': 'kind'},
            'state': {'kind': 'expression', 'example': 'state'},
            'value': {'kind': 'expression', 'example': 'amount'},
            'origin': {'kind': 'expression', 'example': 'system_name'},
            'definition_version': {'kind': 'expression', 'example': 'policy_tag'},
            'sequence': {'kind': 'expression', 'example': 'version_number'},
            'case_id': {'kind': 'expression', 'example': 'case_number'},
            'observable_when_withheld': {'kind': 'boolean', 'default': false, 'example': 'true'},
            'deleted': {'kind': 'choice', 'options': ['keep', 'retract']},
            'max_deleted_share': {'kind': 'share', 'default': 0.05, 'example': '0.2'},
            'stalled_after': {'kind': 'duration', 'default': {'seconds': 259200, 'months': 0}, 'example': '6 hours'},
            'outages': time_ranges,
            'closures': time_ranges,
            'tolerate': dict(rows.tolerate, options=rows.tolerate.options + ['swapped_times']),
            'watched_since': {'kind': 'time', 'required': true, 'example': '2025-01-01'},
            'watched_through': {'kind': 'watch', 'keys': 'table of times', 'default': 'latest_event', 'options': ['latest_event', 'cutoff'],
                                'example': '{model: stg_syncs, at: synced_at}'},
        }),
        'location': {
            'schema': {'kind': 'text', 'required': true, 'example': 'analytics_labelclock'},
            'database': {'kind': 'text', 'example': 'warehouse'},
        },
        'time range': {
            'from': {'kind': 'time', 'required': true, 'example': '2025-03-01'},
            'until': {'kind': 'time', 'required': true, 'example': '2025-03-04'},
        },
        'calendar': {
            'timezone': {'kind': 'zone', 'required': true, 'example': 'America/New_York'},
            'holidays': {'kind': 'holidays', 'keys': 'table of times', 'required': true, 'example': 'US'},
            'weekend': {'kind': 'choices', 'default': ['saturday', 'sunday'], 'example': '[friday, saturday]',
                        'options': ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday']},
            'years': {'kind': 'years', 'example': '[2020, 2030]'},
        },
        'table of times': dict(relation, **{
            'at': {'kind': 'expression', 'required': true, 'example': 'synced_at'},
        }),
        'label': {
            'predictions': {'kind': 'name', 'required': true, 'example': 'checkout'},
            'outcomes': {'kind': 'names', 'required': true, 'example': 'disputes'},
            'positive': {'kind': 'types', 'default': [], 'example': '[chargeback]'},
            'negative': {'kind': 'types', 'default': [], 'example': '[cleared]'},
            'horizon': {'kind': 'clock', 'required': true, 'example': '30 days'},
            'gap': {'kind': 'duration', 'example': '1 second'},
            'grace': {'kind': 'clock', 'required': true, 'example': '7 days'},
            'silence': {'kind': 'choice', 'required': true, 'options': ['negative', 'positive', 'unknown']},
            'credit': {'kind': 'choice', 'required': true,
                       'options': ['linked', 'every', 'last', 'first', 'linear', 'time_decay', 'position']},
            'recurs': {'kind': 'boolean', 'example': 'true'},
            'eligible_after_cure': {'kind': 'boolean', 'default': false, 'example': 'true'},
            'late_news': {'kind': 'choice', 'default': 'revise', 'options': ['revise', 'ignore']},
            'open_at_maturity': {'kind': 'choice', 'default': 'hold', 'options': ['hold', 'exclude']},
            'hold_above': {'kind': 'share', 'default': 0.02, 'example': '0.05'},
            'observable_when_withheld': {'kind': 'boolean', 'default': false, 'example': 'true'},
            'tolerate': {'kind': 'choices', 'default': [], 'example': '[match_collapsed]',
                         'options': ['no_match', 'match_collapsed', 'early_outcomes', 'rival_versions']},
            'preset': {'kind': 'name', 'example': 'eu_withdrawal'},
            'calendar': {'kind': 'name', 'example': 'bank'},
            'roll': {'kind': 'flags', 'default': [false], 'example': 'true'},
            'starts': {'kind': 'record', 'keys': 'awaited event', 'example': '{outcomes: deliveries, longest_wait: 30 days}'},
            'touch': {'kind': 'record', 'keys': 'awaited event', 'example': '{outcomes: clicks, longest_wait: 1 hour}'},
            'given': {'kind': 'name', 'example': 'clicked'},
            'provisional': {'kind': 'types', 'default': [], 'example': '[provisional_credit]'},
            'threshold': {'kind': 'record', 'keys': 'threshold', 'example': '{of: value, at_least: 90}'},
            'precedence': {'kind': 'boolean', 'default': false, 'example': 'true'},
            'interruptions': {'kind': 'records', 'keys': 'interruption', 'default': [],
                              'example': '[{outcomes: closures, strategy: lost_follow_up, caused_by_outcome: false}]'},
            'half_life': {'kind': 'duration', 'example': '7 days'},
            'end_share': {'kind': 'share', 'example': '0.3'},
            'protocol': {'kind': 'record', 'keys': 'protocol', 'default': {}, 'example': '{owner: risk team, made_by: rule}'},
            'scores': {'kind': 'names', 'example': '[checkout, shadow]'},
            'proxy_for': {'kind': 'name', 'example': 'failed_90d'},
            'period': {'kind': 'choice', 'default': 'week', 'options': ['day', 'week', 'month']},
            'grains': {'kind': 'choices', 'default': ['model_version', 'period', 'slice'], 'example': '[model_version]',
                       'options': ['overall', 'model_version', 'period', 'slice']},
            'ages': {'kind': 'days', 'default': [], 'example': '[14 days, 60 days]'},
            'verdict': {'kind': 'record', 'keys': 'verdict', 'example': '{metric: accuracy, target: 0.9}'},
            'censoring_weights': {'kind': 'option', 'keys': 'censoring weights', 'example': '{strata: [country], cap: 20}'},
            'stream': {'kind': 'option', 'keys': 'stream', 'example': '{wait: 1 hour}'},
            'task': {'kind': 'option', 'keys': 'task', 'example': '{weight: value}'},
            'position_bias': {'kind': 'option', 'keys': 'position bias', 'example': '{cap: 20, relevance: judged_relevant}'},
        },
        'verdict': {
            'metric': {'kind': 'choice', 'options': ['positive_rate', 'accuracy', 'precision', 'recall', 'value_recall', 'roc_auc',
                                                     'average_precision', 'brier', 'log_loss', 'relative_cross_entropy']},
            'target': {'kind': 'number', 'example': '0.9'},
            'champion': {'kind': 'version', 'example': 'v1'},
            'min_coverage': {'kind': 'share', 'default': 0.8, 'example': '0.9'},
            'min_maturity': {'kind': 'share', 'default': 0.25, 'example': '0.5'},
            'min_rows': {'kind': 'count', 'default': 100, 'example': '1000'},
            'planned_rows': {'kind': 'count', 'default': 1000, 'example': '50000'},
            'evaluation_window': {'kind': 'duration', 'default': {'seconds': 2419200, 'months': 0},
                                  'example': '14 days'},
        },
        'guardrail': {
            'label': {'kind': 'name', 'required': true, 'example': 'returned_30d'},
            'metric': {'kind': 'choice', 'default': 'positive_rate', 'options': ['positive_rate', 'mean_value']},
            'champion': {'kind': 'version', 'required': true, 'example': 'v1'},
            'denominator': {'kind': 'choice', 'options': ['given', 'all']},
            'max_rise': {'kind': 'number', 'example': '0.01'},
            'max_fall': {'kind': 'number', 'example': '0.01'},
            'stopped': {'kind': 'versions', 'default': [], 'example': '[v2]'},
        },
        'awaited event': dict(event, longest_wait={'kind': 'duration', 'required': true, 'example': '30 days'}),
        'interruption': dict(event, **{
            'strategy': {'kind': 'choice', 'required': true, 'options': [
                'lost_follow_up', 'withheld', 'treatment_policy', 'composite', 'while_on_treatment', 'hypothetical', 'exclude']},
            'caused_by_outcome': {'kind': 'boolean', 'example': 'false'},
        }),
        'threshold': {
            'of': {'kind': 'choice', 'required': true, 'options': ['value', 'count', 'sum']},
            'at_least': {'kind': 'number', 'example': '90'},
            'above': {'kind': 'number', 'example': '90'},
        },
        'protocol': {
            'purpose': {'kind': 'text', 'example': 'Train the fraud model'},
            'decision': {'kind': 'text', 'example': 'Approve or decline a payment'},
            'made_by': {'kind': 'choice', 'options': ['rule', 'person', 'independent_confirmation']},
            'summary': {'kind': 'text', 'example': 'Share of payments that are fraud'},
            'speed': {'kind': 'choice', 'options': ['immediate', 'session', 'delayed', 'platform', 'guardrail']},
            'owner': {'kind': 'text', 'example': 'risk team'},
        },
    })) %}
{% endmacro %}

{#- What is declared about training. None of it can change a label. -#}

{#- The declared option of each label that asks for the table of `key`, by the label's name. -#}
{% macro labels_asking(declared, key) %}
    {% set asking = {} %}
    {% for name, keys in declared.declared_labels.items() if keys[key] %}
        {% set label = declared.labels[name] %}
        {% do asking.update({name: labelclock['define_' ~ key](keys[key], label, declared.sets[label.set_name], declared)}) %}
    {% endfor %}
    {% do return(asking) %}
{% endmacro %}


{% macro define_censoring_weights(option, label, prediction_set, declared) %}
    {% set columns = [] %}
    {% for name in option.strata %}
        {% do columns.append(name if name == 'model_version' else labelclock.slice_column(name)) %}
        {% if not (prediction_set.model_version if name == 'model_version' else columns[-1] in prediction_set.slices) %}
            {% do labelclock.refuse(option.title ~ ' has the stratum `' ~ name ~ '`, which ' ~ prediction_set.title
                ~ ' lacks. Write it as it stands in `slices` there, without `slice_`, or add it: a stratum must be known at prediction time.') %}
        {% endif %}
    {% endfor %}
    {% set period_start = option['from'] and labelclock.parse_time(option['from'], prediction_set.timezone) %}
    {% set period_end = option.until and labelclock.parse_time(option.until, prediction_set.timezone) %}
    {% if option['last'] and (period_start or not option['last'].seconds) %}
        {% do labelclock.refuse(option.title ~ ' takes either `from`, or a `last` above 0 in seconds to weeks, '
            ~ 'such as `last: 90 days`.') %}
    {% elif period_start and period_end and period_start >= period_end %}
        {% do labelclock.refuse(option.title ~ ' has an `until` that is not after its `from`. '
            ~ 'Write the first instant after the training period.') %}
    {% endif %}
    {% do return(dict(option, columns=columns, period_start=period_start, period_end=period_end)) %}
{% endmacro %}


{% macro define_stream(option, label, prediction_set, declared) %}
    {% if labelclock.funnel(label) | rejectattr('silence', 'eq', 'negative') | list %}
        {% do labelclock.refuse(option.title ~ ' takes a row for a 0 until its positive arrives, which needs `silence: negative` on '
            ~ 'the label and its earlier steps. Remove `stream`, and use `training_set`.') %}
    {% endif %}
    {% set wait = option.wait or labelclock.parse_duration('0 days') %}
    {% set revisions = labelclock.funnel_sources(label) | map(attribute='feed_revision') | list %}
    {#- A new key starts the stream again, so its input is fixed. -#}
    {% set label_key = local_md5(([label.definition_hash, label.set_revision, label.sources[0].feed_revision]
        + (['cures'] if label.has_cures else [])) | join(' '))[:12] %}
    {% set members = [labelclock.to_json(label_key), labelclock.to_json(revisions), labelclock.to_ordered_json(wait)] %}
    {% do return({'wait': wait, 'key': local_md5('[' ~ members | join(', ') ~ ']')[:12]}) %}
{% endmacro %}


{% macro define_task(option, label, prediction_set, declared) %}
    {% do labelclock.check_quantity(option.title, option.weight, label) %}
    {% do return(option) %}
{% endmacro %}


{% macro define_position_bias(option, label, prediction_set, declared) %}
    {% set relevance = option.relevance and labelclock.pick(declared.labels, option.relevance, option.title ~ ': `relevance`') %}
    {% if not prediction_set.rank or not (prediction_set.randomised or relevance) %}
        {% do labelclock.refuse(option.title ~ ' needs `rank` and `randomised` on ' ~ prediction_set.title
            ~ ", such as `rank: slot` and `randomised: bucket = 'shuffled'`. Ranked traffic alone cannot tell position from relevance.") %}
    {% elif relevance and (relevance.name == label.name or relevance.set_name != label.set_name) %}
        {% do labelclock.refuse(option.title ~ ' cannot have `relevance: ' ~ relevance.name ~ '`. Name another label of the same `predictions`.') %}
    {% endif %}
    {% do return(dict(option, label_name=label.name)) %}
{% endmacro %}


{% macro check_quantity(title, quantity, label) %}
    {% if quantity == 'value' and not label.has_values %}
        {% do labelclock.refuse(title ~ ' asks for values, but the feed of the label `' ~ label.name ~ '` has no `value`. Declare it.') %}
    {% elif quantity in ['count', 'value', 'credit'] and label.silence == 'positive' %}
        {% do labelclock.refuse(title ~ ' asks for the ' ~ quantity ~ ' of outcomes, but silence makes the 1s of the label `' ~ label.name
            ~ '`, and has none. Use the label itself.') %}
    {% endif %}
{% endmacro %}


{% macro declared_rewards(declared) %}
    {% set rewards = {} %}
    {% for name, given in labelclock.declared_var('rewards').items() if not declared.is_stand_in %}
        {% set reward = labelclock.check_keys('reward `' ~ name ~ '`', given, labelclock.declaration_keys().reward) %}
        {% set parts = [] %}
        {% for part in reward.parts %}
            {% set label = labelclock.pick(declared.labels, part.label, part.title ~ ': `label`') %}
            {% do labelclock.check_quantity(part.title, part.of, label) %}
            {% if part.half_life and not part.half_life.seconds %}
                {% do labelclock.refuse(part.title ~ ' needs a `half_life` above 0 in seconds to weeks, such as `half_life: 7 days`.') %}
            {% endif %}
            {% do parts.append(dict(part, set_name=label.set_name,
                column=labelclock.name_column('part_', part.label, '' if part.of == 'label' else '_' ~ part.of))) %}
        {% endfor %}

        {% if name in declared.labels %}
            {% do labelclock.refuse(reward.title ~ ' has the name of a label, so a policy could mean either. Rename it.') %}
        {% elif parts | map(attribute='set_name') | unique(case_sensitive=true) | list | length != 1 or parts | length > 10 %}
            {% do labelclock.refuse(reward.title ~ ' needs 1 to 10 `parts`, whose labels all have the same `predictions`.') %}
        {% endif %}
        {% do labelclock.check_distinct_columns(reward.title, parts | map(attribute='column') | list) %}
        {% do rewards.update({name: {'name': name, 'parts': parts, 'set_name': parts[0].set_name}}) %}
    {% endfor %}
    {% do return(rewards) %}
{% endmacro %}


{#- A label stands for the reward that is 1 where the label is. -#}
{% macro declared_policies(declared) %}
    {% set rewards, policies = labelclock.declared_rewards(declared), [] %}
    {% for name, label in declared.labels.items() %}
        {% set part = {'label': name, 'weight': 1, 'of': 'label', 'half_life': none, 'column': 'part'} %}
        {% do rewards.update({name: {'name': name, 'parts': [part], 'set_name': label.set_name}}) %}
    {% endfor %}
    {% for name, given in labelclock.declared_var('policies').items() %}
        {% set policy = labelclock.check_keys('policy `' ~ name ~ '`', given, labelclock.declaration_keys().policy) %}
        {% set reward = labelclock.pick(rewards, policy.reward, policy.title ~ ': `reward`') %}
        {% if not declared.sets[reward.set_name].propensity %}
            {% do labelclock.refuse(policy.title ~ ' needs the logged chance of each action. Write `propensity:` on '
                ~ declared.sets[reward.set_name].title ~ '.') %}
        {% endif %}
        {% do policies.append(dict(policy, name=name, reward=reward)) %}
    {% endfor %}
    {% do return(policies) %}
{% endmacro %}


{% macro name_column(prefix, name, suffix='') %}
    {% do return(prefix ~ modules.re.sub('[^' ~ labelclock.word_characters() ~ ']+', '_', name | lower).strip('_') ~ suffix) %}
{% endmacro %}


{% macro check_distinct_columns(title, columns) %}
    {% for column in columns if columns.count(column) > 1 or labelclock.count_bytes(column) > 63 %}
        {% do labelclock.refuse(title ~ ' would have the column `' ~ column ~ '` twice, or it is longer than 63 bytes. '
            ~ 'List each label once, or rename it.') %}
    {% endfor %}
{% endmacro %}

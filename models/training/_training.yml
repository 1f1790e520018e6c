version: 2

models:
  - name: labelclock__censoring_weights
    description: >
      One row for each prediction of each label that declares `censoring_weights`.
    columns:
      - {name: label_name, description: The declared name of the label.}
      - {name: prediction_id, description: The prediction's id.}
      - {name: stratum, description: "The values of the declared strata, joined by `|`. Empty without strata."}
      - {name: label, description: The settled label. NULL where there is no weight.}
      - {name: age_days, description: "The age at which the row was settled, or up to which it has been followed. NULL if it is left out."}
      - {name: weight, description: "One over the chance of being followed that long, up to the cap."}
      - {name: is_capped, description: Whether the cap cut the weight.}
      - {name: reason, description: "Why there is no weight: outside_training_period, not_settled, nobody_followed_long_enough, too_few_mature_rows, not_usable, held, ineligible, withheld or missing_follow_up."}

  - name: labelclock__censoring_summary
    description: >
      One row for each label and stratum of `censoring_weights`.
    columns:
      - {name: label_name, description: The declared name of the label.}
      - {name: stratum, description: As in censoring_weights.}
      - {name: followed_rows, description: The rows that the weights stand for.}
      - {name: weighted_rows, description: Those that have a weight.}
      - {name: capped_rows, description: Those whose weight the cap cut.}
      - {name: weight_sum, description: "The sum of the weights. Without a cap or unusable rows, it is followed_rows."}
      - {name: largest_weight, description: The largest weight.}
      - {name: effective_sample_size, description: The number of equal rows that would be as precise (Kish).}
      - {name: weighted_rate, description: The estimate of the positive rate at maturity.}
      - {name: reason, description: Why there are no weights.}

  - name: labelclock__stream_log
    description: >
      A step toward `delayed_feedback_stream`, whose columns can change. The rows that each load added to each stream.

  - name: labelclock__delayed_feedback_stream
    description: >
      One row for each example that an online learner gets, for each label that declares `stream`. Read in the order of
      load_id, available_at and stream_target.
    columns:
      - {name: label_name, description: The declared name of the label.}
      - {name: stream_id, description: "Changes when the stream starts again, as after a changed definition or a full refresh."}
      - {name: load_id, description: The load that added the row. Rows of earlier loads never change.}
      - {name: available_at, description: When a learner could have had it.}
      - {name: prediction_id, description: The prediction's id.}
      - {name: predicted_at, description: When the prediction was made.}
      - {name: stream_target, description: "0 or 1. A 0 is an assumption, and no label."}
      - {name: sign, description: "1, or -1 where the row takes back the same target of this prediction."}
      - {name: is_superseded, description: "For a 0, whether its positive was already known."}
      - {name: kind, description: "assumed_negative, positive, retraction of a 1, or withdrawal of a 0."}
      - {name: age_days, description: From predicted_at to available_at.}
      - {name: delay_days, description: "For a positive, from predicted_at to when it was known."}

  - name: labelclock__multi_task_set
    description: >
      One row for each prediction of each set with a label that declares `task`. Each such label adds `<label>` and
      `<label>_mask`, a value weight adds `<label>_weight`, and a step of a funnel adds `<label>_conditional_mask`.
    columns:
      - {name: prediction_set, description: The declared name of the set.}
      - {name: prediction_id, description: The prediction's id.}
      - {name: predicted_at, description: When the prediction was made.}

  - name: labelclock__rewards
    description: >
      One row for each declared reward and prediction. Each part adds `part_<label>`, or `part_<label>_<of>`, which holds
      what it adds to the sum.
    columns:
      - {name: reward_name, description: The declared name of the reward.}
      - {name: prediction_id, description: The prediction's id.}
      - {name: predicted_at, description: When the prediction was made.}
      - {name: model_version, description: The model that made the prediction.}
      - {name: reward, description: The sum of the parts. NULL until each is usable.}
      - {name: missing_part, description: "The first label that is not usable, or lacks its value."}

  - name: labelclock__position_propensities
    description: >
      One row for each label that declares `position_bias`, layout and rank. Unranked exposures have rows of their own.
    columns:
      - {name: label_name, description: The declared name of the label.}
      - {name: layout, description: The kind of page. Empty if none is declared.}
      - {name: rank, description: The place on the page. NULL for unranked exposures.}
      - {name: exposures, description: "The eligible rows at this rank, randomised or not."}
      - {name: share_of_traffic, description: Their share of the label's.}
      - {name: coverage, description: The share of the mature ones that is usable.}
      - {name: randomised_rows, description: The usable rows whose rank was drawn at random.}
      - {name: randomised_clicks, description: The 1s among them.}
      - {name: click_rate, description: Their rate.}
      - {name: propensity, description: That rate over the rate of the layout's top rank.}
      - {name: ci_low, description: The lower edge of its 95% interval.}
      - {name: ci_high, description: The upper edge.}
      - {name: weight, description: "What a click weighs here: one over the propensity, up to the cap."}
      - {name: is_capped, description: Whether the cap cut the weight.}
      - {name: reason, description: "Why there is no weight: unranked, no_rank, no_randomised_rows, too_few_clicks or zero_propensity."}
      - {name: share_unweighted, description: The share of the label's traffic that has no weight.}
      - {name: judged_rows, description: The usable rows whose relevance is usable too.}
      - {name: affine_slope, description: The click rate of relevant rows less that of irrelevant ones.}
      - {name: affine_intercept, description: The click rate of irrelevant rows.}
      - {name: affine_reason, description: "Why those are NULL: unranked, no_rank, no_relevance_declared, too_few_judgements or clicks_do_not_follow_relevance."}

  - name: labelclock__click_weights
    description: >
      One row for each usable row of each label that declares `position_bias`.
    columns:
      - {name: label_name, description: The declared name of the label.}
      - {name: prediction_id, description: The prediction's id.}
      - {name: layout, description: As in position_propensities.}
      - {name: rank, description: As in position_propensities.}
      - {name: label, description: Whether it was clicked.}
      - {name: reason, description: Why its rank has no weight.}
      - {name: weighted_click, description: "The rank's weight for a click, and 0 for none. NULL where the rank has no weight."}
      - {name: affine_click, description: "The label less affine_intercept, over affine_slope. Its mean estimates relevance."}

  - name: labelclock__policy_value
    description: >
      One row for each declared policy.
    columns:
      - {name: policy_name, description: The declared name of the candidate.}
      - {name: reward_name, description: The reward or label that it is valued on.}
      - {name: logged_value, description: The mean usable reward of the policy that was served.}
      - {name: ips, description: The plain inverse-propensity estimate of the candidate's mean reward.}
      - {name: ips_low, description: The lower edge of its 95% interval.}
      - {name: ips_high, description: The upper edge.}
      - {name: snips, description: The self-normalised estimate.}
      - {name: snips_low, description: The lower edge of its 95% interval.}
      - {name: snips_high, description: The upper edge.}
      - {name: effective_sample_size, description: The number of equal rows that the weights are worth (Kish).}
      - {name: mean_weight, description: The mean of the candidate's probability over the logged one. It should be 1.}
      - {name: mean_weight_error, description: Its standard error.}
      - {name: usable_rows, description: The rows with a usable reward.}
      - {name: coverage, description: Their share of the mature eligible rows.}
      - {name: reason, description: "Why there is no estimate: repeated_candidate_id, zero_or_null_propensity, no_candidate_probability, too_few_rows or mean_weight_is_not_1."}

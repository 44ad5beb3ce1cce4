"""The methods, one module each. All else learns of them from this list."""

from collections.abc import Mapping

from engine.methods import (
    after_the_episode,
    batch_td,
    double_q,
    dyna_q,
    dyna_q_plus,
    expected_sarsa,
    monte_carlo,
    n_step_sarsa,
    n_step_td,
    policy_evaluation,
    policy_iteration,
    prioritized_sweeping,
    q_lambda,
    q_learning,
    rollout,
    sarsa,
    sarsa_lambda,
    td,
    td_lambda,
    tree_backup,
    value_iteration,
)
from engine.methods.common.method import Method

METHODS: Mapping[str, Method] = {
    method.name: method
    for method in (
        sarsa.SARSA,
        q_learning.Q_LEARNING,
        expected_sarsa.EXPECTED_SARSA,
        double_q.DOUBLE_Q,
        n_step_sarsa.N_STEP_SARSA,
        tree_backup.TREE_BACKUP,
        dyna_q.DYNA_Q,
        dyna_q_plus.DYNA_Q_PLUS,
        prioritized_sweeping.PRIORITIZED_SWEEPING,
        sarsa_lambda.SARSA_LAMBDA,
        q_lambda.Q_LAMBDA,
        after_the_episode.SARSA_EPISODIC,
        monte_carlo.MC_CONTROL,
        td.TD,
        n_step_td.N_STEP_TD,
        td_lambda.TD_LAMBDA,
        after_the_episode.TD_EPISODIC,
        monte_carlo.MC_FIRST_VISIT,
        monte_carlo.MC_EVERY_VISIT,
        batch_td.BATCH_TD,
        monte_carlo.BATCH_MC,
        policy_evaluation.POLICY_EVALUATION,
        policy_iteration.POLICY_ITERATION,
        value_iteration.VALUE_ITERATION,
        rollout.ROLLOUT,
    )
}

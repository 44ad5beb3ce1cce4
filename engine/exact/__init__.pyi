from .episodes import episodes_of as episodes_of
from .softmax import softmax_chances as softmax_chances, softmax_fixed_point as softmax_fixed_point
from .solving import (
    best_policy as best_policy,
    evaluate as evaluate,
    evaluate_chances as evaluate_chances,
    fewest_steps as fewest_steps,
    free_loops as free_loops,
    greedy_return as greedy_return,
    most_direct as most_direct,
)

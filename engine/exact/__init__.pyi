from .episodes import episodes_of as episodes_of
from .solving import (
    best_policy as best_policy,
    evaluate as evaluate,
    evaluate_chances as evaluate_chances,
    fewest_steps as fewest_steps,
    free_loops as free_loops,
    greedy_return as greedy_return,
    most_direct as most_direct,
)

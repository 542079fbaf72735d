"""From a handful of imperfect demonstrations to a policy: cut, multiply, train and evaluate."""

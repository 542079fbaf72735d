"""Which layout seeds are for what. Test layouts never inform training, tuning or the choice of a checkpoint."""

TRAINING = range(10_000)
VALIDATION = range(10_000, 20_000)
FIRST_TEST = 20_000

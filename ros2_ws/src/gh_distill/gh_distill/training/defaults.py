"""A run's defaults, in a module light enough for `--help`. They suit adapting the shipped weights, in minutes."""

SHIPPED, SCRATCH = "shipped", "scratch"
STEPS, FINDER_STEPS, BATCH = 400, 200, 64
RATE_FROM_SCRATCH, RATE_FROM_WEIGHTS = 0.008, 0.0005
WEIGHT_DECAY, AUGMENTATION, REAL_SHARE, VALIDATION_SHARE = 0.02, 1.0, 0.4, 0.1

"""The small fingertip tracker's data, review page, training and sweeps."""

"""Hand-eye calibration on the live graph."""

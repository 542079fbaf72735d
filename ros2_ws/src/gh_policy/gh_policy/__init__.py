"""Observation encoding, networks, training and the policy node."""

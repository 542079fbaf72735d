"""Torque control: the servo loop, and the motor models that it learns."""

"""Driving the arm with the mouse and keyboard."""

"""Robots and objects in the forms that PyBullet loads."""

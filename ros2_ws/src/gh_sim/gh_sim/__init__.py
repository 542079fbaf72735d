"""The PyBullet world and its sensors: a stand-in for hardware drivers."""

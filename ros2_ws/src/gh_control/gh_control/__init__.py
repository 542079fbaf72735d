"""Who is driving, limits, the watchdog, inverse kinematics and the servo."""

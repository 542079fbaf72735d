# What the policy acted on at one tick. With it, a bag gives back exactly the observations that the policy had.

std_msgs/Header header  # Stamped with the tick's time.

# The stamps of the samples that it used.
builtin_interfaces/Time tool
builtin_interfaces/Time joints
builtin_interfaces/Time wrench
builtin_interfaces/Time scene
builtin_interfaces/Time command

float64[] features  # A network's inputs before normalising. Empty for other policies, and until the objects are seen.

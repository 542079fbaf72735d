# The simulator's true state. For scoring and display only.

std_msgs/Header header
string task
int64 seed              # Of the layout.
SceneObject[] objects

bool success            # Stays true until the next reset.
bool strict_success
float64 error           # Horizontal distance of the worst-placed object from its goal, m.
string failure          # What it would be called if the episode ended now. Empty after a success.

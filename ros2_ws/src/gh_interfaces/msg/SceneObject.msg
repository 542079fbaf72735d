string name                        # As in the task file.
geometry_msgs/Pose pose            # Of its centre. Perceived yaw is modulo the object's symmetry.
builtin_interfaces/Time last_seen  # Stamp of the newest image that showed it.
bool held                          # Between the closed fingers.
float32[] outline                  # Its top face in the wrist image, as u, v pairs. Empty when out of sight.

std_msgs/Header header
bool recording
float32 seconds     # Length of the open episode.
uint32 kept         # Episodes kept since the recorder started.
string folder       # Where episodes go.
string[] problems   # What is wrong with the open episode, or why recording stopped.

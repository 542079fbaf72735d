"""Makes real drivers' streams look like the simulator's, so that no other node has to know them."""

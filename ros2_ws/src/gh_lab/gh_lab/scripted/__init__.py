"""What the nodes that work through a procedure, and then exit, share."""

"""Learning by practice: no demonstrations, only attempts and their scores."""

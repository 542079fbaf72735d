"""Recording, checking and converting episodes."""

"""What is installed, connected and publishing, and how to mend it."""

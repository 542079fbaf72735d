"""The web server, made safe for a page that drives a robot."""

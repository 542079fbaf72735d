"""What RViz shows, as standard messages."""

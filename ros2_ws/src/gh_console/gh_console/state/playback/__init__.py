"""Looking back through recorded episodes."""

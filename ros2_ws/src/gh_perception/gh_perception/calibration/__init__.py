"""Where the wrist camera really sits on the tool."""

"""From parallel text to links between its words."""

"""Two agents that take turns on one task, and model each other's goal."""

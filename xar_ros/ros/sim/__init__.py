"""What the simulated user's node needs besides the dialogue."""

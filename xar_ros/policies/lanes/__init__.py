"""The path planner of lane graphs, and its parts."""

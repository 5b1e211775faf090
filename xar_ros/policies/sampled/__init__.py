"""Policies and the path planner for worlds whose steps are known from samples."""

"""What people see: drawings of worlds, and the web page."""

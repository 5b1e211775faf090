"""What the nodes share: their runtime, message conversions and the client."""

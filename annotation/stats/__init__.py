"""Statistics as pure functions over NumPy arrays."""

"""Every write to the database, one function for each use case."""

"""The only place where SQL differs between SQLite and PostgreSQL."""

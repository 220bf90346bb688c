"""Reading and writing users' files. Nothing here knows of the database."""

"""Imports: everything is read and checked first, then written in short transactions."""

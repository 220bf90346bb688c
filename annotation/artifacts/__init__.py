"""Finding annotation artifacts, and weighting the rows so that a model cannot learn them."""

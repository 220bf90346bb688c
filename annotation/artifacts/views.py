"""The parts of a pair that a model may be shown."""

SENTENCE1 = "sentence1"
SENTENCE2 = "sentence2"
SURFACE = "surface"
BOTH = "both"

# The views that should not be enough to tell the label, each with its name for people.
PARTIAL_VIEWS = {
    SENTENCE1: "Sentence 1 alone",
    SENTENCE2: "Sentence 2 alone",
    SURFACE: "Surface cues alone",
}

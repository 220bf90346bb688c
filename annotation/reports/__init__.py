"""Read-only questions about a project; each report is one frozen dataclass."""

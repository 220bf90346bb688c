"""What `--help` prints. It is written out here so that showing it loads nothing."""

from pathlib import Path

COMMANDS = {
    "Set up": {
        "serve": "Run the web server",
        "project": "Create or change a project",
        "add_annotator": "Create an account, or a one-time link to it",
    },
    "Import and export": {
        "import_pairs": "Add sentence pairs from files",
        "import_annotations": "Add annotations made elsewhere",
        "import_checks": "Add check pairs, whose right label is known",
        "take_back_import": "List the imports, or undo one",
        "export_pairs": "Write the corpus",
        "export_annotations": "Write every annotation",
        "export_release": "Write a folder to publish, with a data card",
    },
    "Reports and quality": {
        "agreement_report": "Inter-annotator agreement",
        "activity_report": "Sessions and pace",
        "quality_report": "Each annotator's reliability",
        "exclude_annotator": "Stop counting someone's annotations, or undo that",
    },
    "Annotation artifacts": {
        "artifact_report": "How well one sentence alone predicts the label",
        "balance_weights": "Sample weights that remove the artifacts",
        "cross_evaluate": "Train with and without the weights, test on other data sets",
    },
    "Keep safe": {
        "backup": "Copy everything to one file, while people work",
        "restore": "Load such a file, into SQLite or PostgreSQL",
    },
}


def usage(program: str) -> str:
    lines = [f"Usage: {program} COMMAND [options]"]
    for heading, commands in COMMANDS.items():
        lines += ["", heading, *(f"  {name:20}{summary}" for name, summary in commands.items())]
    lines += [
        "",
        f"`{program} COMMAND --help` explains a command. Django's own also work, such as",
        f"changepassword, check, dbshell and shell; `{program} help --commands` lists them all.",
        "",
        "Settings, from the environment or .env, none required: OPUSPARCUS_DATA_DIR, DATABASE_URL,",
        "OPUSPARCUS_URL, OPUSPARCUS_PROXY_COUNT, OPUSPARCUS_SECRET_KEY.",
    ]
    return "\n".join(lines)


def version() -> str:
    import tomllib
    from importlib import metadata

    declared = Path(__file__).parent.parent / "pyproject.toml"
    if declared.exists():  # a checkout, which need not be installed
        return tomllib.loads(declared.read_text(encoding="utf-8"))["project"]["version"]
    return metadata.version("opusparcus-annotate")

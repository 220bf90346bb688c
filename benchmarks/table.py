"""One row of results, printed as it is measured, in Markdown."""


def heading(title: str) -> None:
    print(f"\n## {title}\n\n| What | Measured | Goal | |\n|---|---|---|---|", flush=True)


def row(what: str, measured: str, goal: str = "", met: bool | None = None) -> None:
    verdict = {None: "", True: "met", False: "MISSED"}[met]
    print(f"| {what} | {measured} | {goal} | {verdict} |", flush=True)

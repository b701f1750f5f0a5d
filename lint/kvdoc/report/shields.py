"""A shields.io endpoint."""

from kvdoc.base.model import Figure
from kvdoc.check.result import Result
from kvdoc.report.json import dumps

LABEL = "kvdoc"


def render(result: Result) -> str:
    figure = result.coverage.required
    return dumps({"schemaVersion": 1, "label": LABEL, "message": message(figure), "color": colour(figure)})


def message(figure: Figure) -> str:
    return f"{figure} ({figure.percent})" if figure.total else figure.percent


def colour(figure: Figure) -> str:
    steps = {100: "2da44e", 80: "8a9a1b", 50: "d97706", 0: "cf222e"}
    return next(code for floor, code in steps.items() if figure.reaches(floor)) if figure.total else "808080"

"""An SVG badge."""

from anybadge.badge import Badge

from kvdoc.check.result import Result
from kvdoc.report.shields import LABEL, colour, message


def render(result: Result) -> str:
    figure = result.coverage.required
    badge = Badge(LABEL, message(figure), default_color="#" + colour(figure))
    # The library numbers or randomises this id, and the same input must give the same bytes.
    badge.mask_str = LABEL
    return str(badge.badge_svg_text)

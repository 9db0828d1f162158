"""Boards as SVG. Red is round and Green is square, so a board can be read without colour."""

import html
import textwrap
from collections.abc import Sequence

from ._position import Position, Side

_COLOURS = {"red": "#d55e00", "green": "#009e73", None: "#999"}
_INK = "#222"
_MARGIN = 12
_HOLE = 48
_LINE = 18
_LETTER = 7
_LEAST_WIDTH = 320


def stones(position: Position, norms: Sequence[int]) -> str:
    """Draw each pile as a row of places, and the reserves under them."""
    step = 20
    left = 60
    parts = _parts(position)
    shapes = []
    for number, norm in enumerate(norms, start=1):
        y = step * number - step // 2
        held: list[Side | None] = []
        for side in "red", "green":
            held += [side] * parts[f"pile{number}_{side}"]
        shapes.append(_text(0, y, f"pile {number}", "start"))
        for place, owner in enumerate(held + [None] * (norm - len(held))):
            shapes.append(_piece(left + step * place, y, 8, owner, is_filled=owner is not None))
    notes = [
        f"Red has {parts['reserve_red']} in reserve, and has captured {position.score.red}.",
        f"Green has {parts['reserve_green']} in reserve, and has captured {position.score.green}.",
    ]
    return _picture(position, shapes, left + step * max(norms), step * len(norms), notes)


def purses(position: Position, commons: int) -> str:
    """Draw the row of purses, from Red's to Green's."""
    parts = _parts(position)
    shapes = [_hole(0, 0, parts["red"], "red"), _label(0, 1, "Red")]
    for number in range(1, commons + 1):
        shapes += [_hole(number, 0, parts[f"purse{number}"], None), _label(number, 1, str(number))]
    shapes += [_hole(commons + 1, 0, parts["green"], "green"), _label(commons + 1, 1, "Green")]
    return _picture(position, shapes, _HOLE * (commons + 2), _HOLE + _LINE)


def kalah(position: Position, pits: int) -> str:
    """Draw Green's pits above Red's, so that seeds are sown anticlockwise."""
    parts = _parts(position)
    top = _LINE / _HOLE
    shapes = [
        _hole(0, top + 0.5, parts["store_green"], "green"),
        _label(0, top + 1.5, "Green"),
        _hole(pits + 1, top + 0.5, parts["store_red"], "red"),
        _label(pits + 1, top + 1.5, "Red"),
    ]
    for number in range(1, pits + 1):
        shapes += [
            _label(pits + 1 - number, 0, str(number)),
            _hole(pits + 1 - number, top, parts[f"pit{number}_green"], "green"),
            _hole(number, top + 1, parts[f"pit{number}_red"], "red"),
            _label(number, top + 2, str(number)),
        ]
    return _picture(position, shapes, _HOLE * (pits + 2), 2 * (_HOLE + _LINE))


def _parts(position: Position) -> dict[str, int]:
    return dict(zip(position.game.part_names, position.parts.tolist(), strict=True))


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x}" y="{y + 5}" text-anchor="{anchor}">{html.escape(text)}</text>'


def _piece(x: float, y: float, radius: int, owner: Side | None, *, is_filled: bool) -> str:
    colour = _COLOURS[owner]
    return (
        f'<rect x="{x - radius}" y="{y - radius}" width="{2 * radius}" height="{2 * radius}" '
        f'rx="{radius // 4 if owner == "green" else radius}" stroke="{colour}" '
        f'stroke-width="{2 if owner else 1}" fill="{colour if is_filled else "none"}"/>'
    )


def _hole(column: int, row: float, count: int, owner: Side | None) -> str:
    x = _HOLE * (column + 0.5)
    y = _HOLE * (row + 0.5)
    return _piece(x, y, 20, owner, is_filled=False) + _text(x, y, str(count))


def _label(column: int, row: float, text: str) -> str:
    return _text(_HOLE * (column + 0.5), _HOLE * row + _LINE // 2, text)


def _picture(
    position: Position, shapes: list[str], width: int, height: int, notes: Sequence[str] = ()
) -> str:
    """Return the whole SVG: the board, then the notes, then who moves or how the game ended."""
    width = max(width, _LEAST_WIDTH)
    turn = f"{position.to_move.title()} moves. {position.remark or ''}"
    lines = [*notes, *textwrap.wrap(position._facts.ending or turn, width // _LETTER)]
    captions = [_text(0, height + _LINE * at, line, "start") for at, line in enumerate(lines, 1)]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width + 2 * _MARGIN}" '
        f'height="{height + _LINE * len(lines) + 2 * _MARGIN + 6}" font-family="sans-serif" '
        f'font-size="13" fill="{_INK}"><title>{html.escape(position)}</title>'
        '<rect width="100%" height="100%" rx="6" fill="#fff"/>'
        f'<g transform="translate({_MARGIN} {_MARGIN})">{"".join(shapes + captions)}</g></svg>'
    )

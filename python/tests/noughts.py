"""Serves a game for the tests in tests/browser/python.js."""

import stonepurse as sp

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


class Noughts(sp.Rules):
    """Noughts and crosses, with markup in its texts and a script in its picture."""

    def start(self):
        return "." * 9

    def to_move(self, cells):
        return "red" if cells.count(".") % 2 else "green"

    def moves(self, cells):
        mark = "X" if self.to_move(cells) == "red" else "O"
        free = [] if self.result(cells) else [at for at in range(9) if cells[at] == "."]
        return [
            (f"<{'ABC'[at % 3]}, {at // 3 + 1}>", cells[:at] + mark + cells[at + 1 :])
            for at in free
        ]

    def result(self, cells):
        return -any(cells[a] == cells[b] == cells[c] != "." for a, b, c in LINES)

    def text(self, cells):
        return f"<b>{cells}</b>"

    def board(self, cells):
        marks = "".join(
            f'<text x="{at % 3 + 0.5}" y="{at // 3 + 0.8}">{mark}</text>'
            for at, mark in enumerate(cells)
            if mark != "."
        )
        return (
            '<svg viewBox="0 0 3 3" font-size=".8" text-anchor="middle" onload="top.ran = 1">'
            '<script>top.ran = 1</script><path d="M1 0v3M2 0v3M0 1h3M0 2h3" stroke="black" '
            f'stroke-width=".03"/>{marks}</svg>'
        )


if __name__ == "__main__":
    Noughts().solve().serve(port=0)

"""Chart the first-move advantage over pile sizes, and score two simple agents.

Run it as ``python first_move.py [CHART.png]``. It needs pandas and matplotlib.
"""

import random
import sys

import matplotlib.pyplot as plt

import stonepurse as sp


def chart_first_move(path: str) -> None:
    """Draw the value of the start for Red, with a pile of 5 and two of other sizes."""
    piles = [(5, second, third) for second in range(2, 11) for third in range(second, 16)]
    frame = sp.sweep(sp.Stones, piles=piles).to_pandas()
    frame["second"] = frame["piles"].str[1]
    frame["third"] = frame["piles"].str[2]
    grid = frame.pivot(index="third", columns="second", values="value")

    figure, axes = plt.subplots(layout="constrained")
    most = frame["value"].abs().max()
    cells = axes.pcolormesh(grid.columns, grid.index, grid, cmap="RdBu_r", vmin=-most, vmax=most)
    for second, third, value in frame[["second", "third", "value"]].to_numpy():
        ink = "white" if abs(value) > most / 2 else "black"
        axes.text(
            second, third, f"{value:+g}" if value else "0", ha="center", va="center", color=ink
        )
    axes.set(title="What moving first is worth, with a first pile of 5")
    axes.set(xlabel="norm of the second pile", ylabel="norm of the third pile")
    figure.colorbar(cells, label="value for Red, in stones")
    figure.savefig(path)
    print(f"Red wins {(frame['value'] > 0).sum()} of {len(frame)} variants; see {path}.")


def greedy(position: sp.Position) -> str:
    """Capture as much as possible at once."""
    side = position.to_move
    return max(position.moves, key=lambda move: getattr(position.play(move).score, side))


def score_agents() -> None:
    """Let each agent play both sides of the standard game against perfect play."""
    solution = sp.Stones().solve()
    rng = random.Random(1)
    agents = {"random": lambda position: rng.choice(position.moves), "greedy": greedy}
    for name, agent in agents.items():
        score = solution.score(agent, games=200)
        print(
            f"The {name} agent keeps the value with {score.accuracy:.0%} of its moves, and ends "
            f"{score.regret:.1f} ± {score.regret_error:.1f} stones below perfect play."
        )


if __name__ == "__main__":
    chart_first_move(sys.argv[1] if len(sys.argv) > 1 else "first_move.png")
    score_agents()

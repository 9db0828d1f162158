"""The manual, the docstrings and the example are true."""

import doctest
import importlib
import pkgutil
import re
import subprocess
import sys
from pathlib import Path

import pytest

import stonepurse as sp

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("page", ["docs/python.md", "README.md"])
def test_a_page(page):
    blocks = re.findall(r"```pycon\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, page, page, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert (failed, attempted > 0) == (0, True)


def test_the_docstrings():
    names = [module.name for module in pkgutil.iter_modules(sp.__path__, "stonepurse.")]
    results = [doctest.testmod(module) for module in [sp, *map(importlib.import_module, names)]]
    assert sum(result.failed for result in results) == 0
    assert sum(result.attempted for result in results) > 0


def test_the_example():
    script = ROOT / "python" / "examples" / "first_move.py"
    out = subprocess.check_output([sys.executable, script, "chart.png"], encoding="utf-8")
    assert Path("chart.png").read_bytes().startswith(b"\x89PNG")
    assert "of 90 variants" in out
    at_random, greedy = map(float, re.findall(r"ends (\S+) ±", out))
    assert at_random > greedy > 0

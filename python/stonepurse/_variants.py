"""The variants that a sweep or a comparison is about, and the rows that they give."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, TypeAlias

import msgspec

from . import _arguments, _native, _options, _ranges
from ._errors import RequestError, TooLargeError
from ._game import Game, refuse_other_rules
from ._progress import ShowProgress, listening
from ._rules import Rules, RulesSolution
from .records import Heading

Kind: TypeAlias = type[Game] | type[Rules[Any]] | str
_Options: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class Work:
    """What is to be done with each variant, and within which limits."""

    simulations: Sequence[_native.Games]
    settings: _native.Settings
    progress: ShowProgress


class Variants(ABC):
    """Some variants of one game."""

    @abstractmethod
    def keys(self) -> list[str]:
        """Return the keys of the rule options."""

    @abstractmethod
    def rows(self, work: Work) -> bytes:
        """Solve the variants, and return their rows as JSON."""


def variants_of(kind: Kind, options: _Options, *, is_comparison: bool) -> Variants:
    """Return every combination of ``options``, or else their variant and its neighbours."""
    if isinstance(kind, type) and issubclass(kind, Rules):
        return _OwnVariants(kind, options, is_comparison=is_comparison)
    if isinstance(kind, type) and issubclass(kind, Game):
        refuse_other_rules(kind)
        kind = kind.name
    elif not isinstance(kind, str):
        raise TypeError(f"give a kind of game, as in sweep(Stones, must=[2, 3]), not {kind!r}")
    return _BuiltInVariants(kind, options, is_comparison=is_comparison)


def options_of(game: Game | Rules[Any], given: _Options) -> _Options:
    """Return the options that make ``game`` again, with those that are ``given`` in their place."""
    if isinstance(game, Game):
        return game.rules | given
    kind, held = type(game), _options.held_by(game)
    lost = [name for name in _options.parameters(kind) if name not in held | given]
    if not lost:
        # A constructor that stores another value than it was given would make another game.
        again = _options.held_by(kind(**given | held))
        lost = [name for name in held if name not in given and again[name] != held[name]]
    if lost:
        raise TypeError(
            f"{kind.__name__} does not keep {lost[0]}= as given, in an attribute of that name; "
            f"write compare({kind.__name__}, {lost[0]}=...)"
        )
    return held | given


class _BuiltInVariants(Variants):
    def __init__(self, name: str, options: _Options, *, is_comparison: bool) -> None:
        defaults = msgspec.json.decode(_native.Game(name, []).heading(), type=Heading)
        self._keys = list(defaults.rules)
        _arguments.check_keywords("option", options, self._keys)
        flags = [
            (_arguments.flag(keyword), text)
            for keyword, values in options.items()
            if values is not None
            for text in (
                [_arguments.option_text(values)]
                if is_comparison
                else _ranges.texts(keyword, values)
            )
        ]
        self._request = name, flags, is_comparison

    def keys(self) -> list[str]:
        return self._keys

    def rows(self, work: Work) -> bytes:
        with listening(work.progress) as listener:
            return _native.sweep(self._request, work.simulations, work.settings, listener)


class _OwnVariants(Variants):
    """Variants of a game of `Rules`. They are solved one by one, since each calls Python."""

    def __init__(self, kind: type[Rules[Any]], options: _Options, *, is_comparison: bool) -> None:
        self._parameters = _options.parameters(kind)
        _arguments.check_keywords("option", options, self._parameters)
        self._kind = kind
        self._is_comparison = is_comparison
        self._variants = [options] if is_comparison else list(_combinations(options))

    def _filled(self, options: _Options) -> _Options:
        """Return ``options`` in the order of the parameters, with the defaults filled in."""
        return {
            name: options.get(name, parameter.default)
            for name, parameter in self._parameters.items()
            if name in options or parameter.default is not parameter.empty
        }

    def keys(self) -> list[str]:
        return list(_options.as_rules(self._filled(self._variants[0])))

    def _games(self) -> Iterator[tuple[Rules[Any], _Options]]:
        """Yield each variant with its options. A neighbour that the class refuses is left out."""
        for options in map(self._filled, self._variants):
            yield self._kind(**options), options
            for name, value in options.items() if self._is_comparison else ():
                for step in _options.steps(value, self._parameters[name].annotation):
                    try:
                        game = self._kind(**options | {name: step})
                    except ValueError:
                        continue
                    yield game, options | {name: step}

    def rows(self, work: Work) -> bytes:
        rows: list[dict[str, Any]] = []
        for game, options in self._games():
            rules = _options.as_rules(options)
            own = {"game": game._name_in_records(), "rules": rules}
            if self._is_comparison and rows:
                own["changed"] = next(key for key in rules if rules[key] != rows[0]["rules"][key])
            try:
                found = _solved_rows(game, work)
            except TooLargeError:
                if self._is_comparison and not rows:
                    raise
                found = [{"status": "too_large", "best": []}] * max(len(work.simulations), 1)
            rows += [row | own for row in found]
        return msgspec.json.encode(rows)


def _combinations(options: _Options) -> Iterator[_Options]:
    """Yield every combination of the options' values. A text or a tuple is a single value."""
    values = [
        _ranges.listed(name, given)
        if isinstance(given, Iterable) and not isinstance(given, str | bytes | tuple)
        else [given]
        for name, given in options.items()
    ]
    if math.prod(map(len, values)) >= _ranges.TOO_MANY:
        raise RequestError(f"a sweep takes at most {_ranges.TOO_MANY - 1} variants; give fewer")
    return (dict(zip(options, chosen, strict=True)) for chosen in product(*values))


def _solved_rows(game: Rules[Any], work: Work) -> list[dict[str, Any]]:
    began = time.perf_counter()
    solution = RulesSolution(game, game.start(), work.settings, work.progress)
    seconds = {"seconds": round(time.perf_counter() - began, 6)}
    simulations: Sequence[_native.Games | None] = work.simulations or [None]
    with listening(work.progress) as listener:
        rows = [solution._native.row(games, listener) for games in simulations]
    return [msgspec.json.decode(row) | seconds for row in rows]

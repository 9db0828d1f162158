"""Games in plain Python. The stone and the purse game are written from docs/rules.md alone."""

import itertools
import random

import stonepurse as sp

SIDES = ["red", "green"]


def reached(rules):
    """Return every position that play reaches, the nearest first."""
    found = [rules.start()]
    seen = set(found)
    for position in found:
        for _, after in rules.moves(position):
            if after not in seen:
                seen.add(after)
                found.append(after)
    return found


class Subtraction(sp.Rules):
    """Take one, two or three. Whoever takes the last one wins."""

    def __init__(self, heap=21):
        self.heap = heap

    def start(self):
        return self.heap, "red"

    def to_move(self, position):
        return position[1]

    def moves(self, position):
        left, side = position
        other = "green" if side == "red" else "red"
        return [(str(n), (left - n, other)) for n in (1, 2, 3) if n <= left]

    def result(self, position):
        return -1


class TicTacToe(sp.Rules):
    """A position is the nine squares. A move is a capital letter, a space and a digit."""

    LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))

    def start(self):
        return "." * 9

    def to_move(self, position):
        return SIDES[position.count(".") % 2 == 0]

    def moves(self, position):
        mark = self.to_move(position)[0]
        for at in range(0 if self.result(position) else 9):
            if position[at] == ".":
                yield f"{'ABC'[at % 3]} {at // 3 + 1}", position[:at] + mark + position[at + 1 :]

    def result(self, position):
        return -any(position[a] == position[b] == position[c] != "." for a, b, c in self.LINES)


class FoldedTicTacToe(TicTacToe):
    """The eight turns and mirror images of a board count once."""

    def canonical(self, position):
        forms = [position, position[6:] + position[3:6] + position[:3]]
        for form in itertools.islice(forms, 6):
            forms.append(form[6::-3] + form[7::-3] + form[8::-3])
        return min(forms)


class Stones(sp.Rules):
    """A position is the piles, the reserves and the turn. A pair is Red's and Green's stones."""

    def __init__(self, piles, stones, must=3, extra=1):
        self.norms, self.stones, self.must, self.extra = piles, stones, must, extra

    def start(self):
        return ((0, 0),) * len(self.norms), (self.stones, self.stones), 0

    def to_move(self, position):
        return SIDES[position[2]]

    def lays(self, piles, reserve):
        most = min(reserve, self.must + self.extra)
        rooms = [
            range(min(most, norm - sum(pile)) + 1)
            for norm, pile in zip(self.norms, piles, strict=True)
        ]
        for lay in itertools.product(*rooms):
            may_be_single = reserve < self.must or self.must == 1
            is_spread = may_be_single or sum(map(bool, lay)) >= 2
            if max(1, min(reserve, self.must)) <= sum(lay) <= most and is_spread:
                yield lay

    def moves(self, position):
        piles, reserves, turn = position
        moves = []
        for lay in self.lays(piles, reserves[turn]):
            left, after = list(reserves), []
            for norm, pile, laid in zip(self.norms, map(list, piles), lay, strict=True):
                pile[turn] += laid
                is_full = sum(pile) == norm
                left[turn] += is_full * pile[turn] - laid
                after.append((0, 0) if is_full else tuple(pile))
            moves.append(("+".join(map(str, lay)), (tuple(after), tuple(left), 1 - turn)))
        if not moves and any(self.lays(piles, reserves[1 - turn])):
            return [("pass", (piles, reserves, 1 - turn))]
        return moves

    def standing(self, position):
        piles, reserves, turn = position
        living = [reserves[side] + sum(pile[side] for pile in piles) for side in (0, 1)]
        return living[turn] - living[1 - turn]

    def result(self, position):
        return self.standing(position) - 0.5

    def text(self, position):
        piles, reserves, turn = position
        pairs = [f"{red}:{green}" for red, green in [*piles, reserves]]
        return f"{','.join(pairs[:-1])}/{pairs[-1]}/{'rg'[turn]}"


class Purses(sp.Rules):
    """A position is the row of purses, the turn (None before stage two) and a flag."""

    def __init__(self, purses, coins):
        self.purses, self.coins = purses, coins

    def start(self):
        return (0,) * (self.purses + 2), None, ""

    def steps(self, row, purse, way):
        """Return the purses on which the lifted coins step."""
        period = 2 * (self.purses + 1)
        places = [(purse + way * step) % period for step in range(1, row[purse] + 1)]
        return [min(place, period - place) for place in places]

    def lifts(self, row):
        for purse, way in itertools.product(range(1, self.purses + 1), (-1, 1)):
            if row[purse]:
                yield purse, "l" if way < 0 else "r", self.steps(row, purse, way)

    def turn(self, position):
        row, turn, _ = position
        if turn is not None or sum(row) < self.coins:
            return sum(row) % 2 if turn is None else turn
        red, green = (
            max((len(steps) for *_, steps in self.lifts(row) if steps[-1] == own), default=0)
            for own in (0, self.purses + 1)
        )
        return int(green < red)

    def to_move(self, position):
        return SIDES[self.turn(position)]

    def moves(self, position):
        row, _, flag = position
        other = 1 - self.turn(position)

        def changed(source, drops):
            return tuple((at != source) * coins + drops.count(at) for at, coins in enumerate(row))

        if sum(row) < self.coins:
            for purse in range(1, self.purses + 1):
                yield f"p{purse}", (changed(None, [purse]), None, "")
        elif flag != "over" and any(row[1:-1]):
            yield "pass", (row, other, "over" if flag == "passed" else "passed")
            for purse, way, steps in self.lifts(row):
                end = steps[-1]
                if len(steps) > 1:
                    yield f"s{purse}{way}", (changed(purse, steps), other, "")
                if end != purse and flag != f"no{purse}-{end}":
                    after = changed(purse, [end] * len(steps))
                    backs = [way[-1] for source, _, way in self.lifts(after) if source == end]
                    ban = f"no{end}-{purse}" if not row[end] and purse in backs else ""
                    yield f"c{purse}{way}", (after, other, ban)

    def standing(self, position):
        lead = position[0][0] - position[0][-1]
        return -lead if self.turn(position) else lead

    result = standing

    def text(self, position):
        (red, *commons, green), turn, flag = position
        fields = [
            red,
            ",".join(map(str, commons)),
            green,
            "-" if turn is None else "rg"[turn],
            flag,
        ]
        return "/".join(map(str, fields)).rstrip("/")


class Maze(sp.Rules):
    """A random game with cycles and extra turns. A position is a floor, a room, a lead and a turn.

    Only a move to a lower floor scores, by at most ``stake``.
    """

    def __init__(self, seed, stake):
        self.seed, self.stake = seed, stake

    def start(self):
        return 2, 0, 0, self.seed % 2

    def to_move(self, position):
        return SIDES[position[3]]

    def moves(self, position):
        floor, room, lead, turn = position
        rng = random.Random(f"{self.seed} {floor} {room}")
        for door in range(rng.randrange(room == 0, 4)):
            down = floor > 0 and rng.random() < 0.3
            ahead = lead + down * rng.randint(-2 * self.stake, 2 * self.stake) / 2
            view = (ahead, turn) if rng.random() < 0.2 else (-ahead, 1 - turn)
            yield str(door), (floor - down, rng.randrange(8), *view)

    def standing(self, position):
        return position[2]

    def result(self, position):
        return position[2] + (position[0] + position[1]) % 3 - 1


class FoldedMaze(Maze):
    """Neither the lead nor the colours make a difference to play."""

    def canonical(self, position):
        return *position[:2], 0, 0

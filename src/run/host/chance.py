"""Makes a run repeatable, and steers `random` towards the numbers that a case wishes for."""

import _random
import os
import sys
import time

from . import record

MYPY = False
if MYPY:
    from typing import Any, Callable, List  # noqa: F401

# Steering must end, or a loop that waits for another number never would.
MOST_SHUFFLES = 20


class Dice(object):
    def __init__(self):
        # type: () -> None
        self.seed = 0
        self.entropy = None  # type: Any
        self.source = b""
        self.given = None  # type: Any
        self.wishes = []  # type: List[int]
        self.granted = 0
        self.shuffles = 0
        self.ranges = []  # type: List[int]
        self.slept = 0.0

    def urandom(self, size):
        # type: (int) -> bytes
        if self.entropy is None:
            self.entropy = _random.Random()
            self.entropy.seed(self.seed)
        return bytes(bytearray(self.entropy.getrandbits(8) for _ in range(size)))

    def steer(self, drawn, options):
        # type: (Any, Any) -> Any
        """The first wish that the real call could have returned; those before it lapse."""
        if len(self.ranges) < 200 and type(options[0]) is type(options[-1]) is int:
            self.ranges += [options[0], options[-1]]
        for at, wish in enumerate(self.wishes):
            if type(drawn) is int and wish in options:
                del self.wishes[: at + 1]
                self.granted += 1
                return wish
        return drawn

    def favour(self, items):
        # type: (Any) -> None
        self.shuffles += 1
        if self.shuffles <= MOST_SHUFFLES and isinstance(items, list):
            for wish in reversed(self.wishes):
                if wish in items:
                    items.insert(0, items.pop(items.index(wish)))

    def report(self):
        # type: () -> None
        record.write(b"d", self.granted, *self.ranges)


dice = Dice()


def begin(seed, wishes, given):
    # type: (int, List[int], Any) -> None
    dice.seed, dice.wishes, dice.given, dice.entropy = seed, list(wishes), given, None
    if seed and "random" in sys.modules:
        _random.Random.seed(sys.modules["random"]._inst, seed)


def install(source):
    # type: (bytes) -> None
    dice.source = source
    vars(os).update(urandom=dice.urandom)
    skip_sleep()
    if b"random" in source or b"secrets" in source or b"turtle" in source:
        steer_random()


def skip_sleep():
    # type: () -> None
    def sleep(seconds):
        # type: (float) -> None
        if seconds < 0:
            raise ValueError("sleep length must be non-negative")
        dice.slept += seconds

    def ahead(clock):
        # type: (Callable[[], float]) -> Callable[[], float]
        return lambda: clock() + dice.slept

    vars(time).update(sleep=sleep)
    for name in ("time", "monotonic", "perf_counter"):
        if hasattr(time, name):
            setattr(time, name, ahead(getattr(time, name)))


def steer_random():
    # type: () -> None
    # `random` would ask to be seeded afresh in every fork.
    at_fork = vars(os).get("register_at_fork")
    vars(os).update(register_at_fork=lambda **_: None)
    random = __import__("random")
    vars(os).update(register_at_fork=at_fork)
    if at_fork is None:
        del vars(os)["register_at_fork"]
    vars(random).update(_urandom=dice.urandom)
    real = dict(vars(random.Random))
    span = getattr(sys.modules.get("__builtin__"), "xrange", range)

    def seed(self, a=None, *rest, **keywords):
        # type: (Any, Any, *Any, **Any) -> None
        if a is None or record.encode(a) not in dice.source + record.encode(dice.given):
            # A seed that is not in the source or the input came from a clock.
            a = sum(byte << 8 * at for at, byte in enumerate(bytearray(dice.urandom(4))))
        real["seed"](self, a, *rest, **keywords)

    def randrange(self, start, stop=None, step=1):
        # type: (Any, Any, Any, Any) -> Any
        bounds = (start,) if stop is None else (start, stop, step)
        drawn = real["randrange"](self, *bounds)
        if dice.wishes and all(type(bound) is int for bound in bounds):
            return dice.steer(drawn, span(*bounds))
        return drawn

    def randint(self, a, b):
        # type: (Any, Any, Any) -> Any
        drawn = real["randrange"](self, a, b + 1)
        if dice.wishes and type(a) is type(b) is int:
            return dice.steer(drawn, span(a, b + 1))
        return drawn

    def choice(self, seq):
        # type: (Any, Any) -> Any
        drawn = real["choice"](self, seq)
        steerable = dice.wishes and isinstance(seq, (list, tuple, span))
        return dice.steer(drawn, seq) if steerable else drawn

    def shuffle(self, x, *rest):
        # type: (Any, Any, *Any) -> None
        real["shuffle"](self, x, *rest)
        dice.favour(x)

    def sample(self, population, k, **keywords):
        # type: (Any, Any, int, **Any) -> Any
        drawn = real["sample"](self, population, k, **keywords)
        if dice.wishes and k == 1 and not keywords:
            return [dice.steer(drawn[0], list(population))]
        dice.favour(drawn)
        return drawn

    for method in (seed, randrange, randint, choice, shuffle, sample):
        setattr(random.Random, method.__name__, method)
        setattr(random, method.__name__, getattr(random._inst, method.__name__))
    real["seed"](random._inst, 0)

"""Loads a program that may start its dialogue on import, and then calls its functions.

The top-level statements run one at a time. One that reads, or computes for long, is left
where it stands: its hook runs the rest and the calls, and exits. No exception is raised,
so a bare `except:` has nothing to catch.
"""

import _ast
import os
import sys

from . import chance, console, record, timer

MYPY = False
if MYPY:
    from typing import Any, Dict, List, NoReturn  # noqa: F401

TICK = 0.25


def statements(source, name, whole, unstarted):
    # type: (bytes, str, Any, bool) -> List[Any]
    futures = 0
    if b"__future__" in source:
        future = __import__("__future__")
        for feature in future.all_feature_names:
            futures |= getattr(future, feature).compiler_flag & whole.co_flags
    tree = compile(source, name, "exec", _ast.PyCF_ONLY_AST, True)  # type: Any
    codes = []
    for statement in list(tree.body):
        tree.body = [] if unstarted and isinstance(statement, _ast.Expr) else [statement]
        codes.append(compile(tree, name, "exec", futures, True))
    return codes


class StandIn(object):
    """A standard stream while loading. The program may keep it, so it leads to the current one."""

    def __init__(self, stream):
        # type: (str) -> None
        self.stream = stream
        self.used = False

    def __iter__(self):
        # type: () -> Any
        return iter(getattr(console, self.stream))

    def __getattr__(self, name):
        # type: (str) -> Any
        def method(*args, **keywords):
            # type: (*Any, **Any) -> Any
            self.used = True
            return getattr(getattr(console, self.stream), name)(*args, **keywords)

        value = getattr(getattr(console, self.stream), name)
        return method if callable(value) and name != "flush" else value


class Loader(object):
    def __init__(self, codes, names, request):
        # type: (List[Any], Dict[str, Any], Dict[str, Any]) -> None
        self.codes, self.names, self.request = list(codes), names, request
        self.stdout = StandIn("typed_stdout")
        self.spent = 0.0
        self.channel = record.channel

    def start(self):
        # type: () -> NoReturn
        record.channel = os.open(os.devnull, os.O_WRONLY)
        os.dup2(record.channel, 1)
        console.keyboard.before_read = self.go_on
        timer.on_ring(self.tick)
        self.go_on()

    def tick(self, _signal, _frame):
        # type: (int, Any) -> None
        self.spent += TICK
        talking = self.stdout.used and not self.request["as_main"]
        if talking or self.spent >= self.request["patience"]:
            self.go_on()
        timer.start(TICK)

    def go_on(self):
        # type: () -> NoReturn
        console.reopen()
        vars(sys).update(stdin=StandIn("typed_stdin"), stdout=self.stdout)
        while self.codes:
            self.stdout.used, self.spent = False, 0.0
            timer.start(TICK)
            try:
                exec(self.codes.pop(0), self.names)
            except BaseException:
                pass
        timer.on_ring(record.out_of_time)
        timer.start(self.request["seconds"])
        record.flush()
        record.channel = self.channel
        os.dup2(self.channel, 1)
        console.keyboard.before_read = lambda: None
        console.reopen()
        try:
            for name, arguments, lines in self.request["calls"]:
                console.keyboard.lines = lines
                chance.dice.wishes = list(self.request["wishes"])
                chance.dice.shuffles = 0
                call(self.names, name, arguments)
        except SystemExit:
            pass
        except BaseException:
            record.crash()
        record.leave(0)


def call(names, name, arguments):
    # type: (Dict[str, Any], str, Any) -> None
    """`arguments` is a list of values or, where they need evaluating, the whole expression."""
    function = names.get(name)  # type: Any
    watched = []  # type: List[Any]

    def watch(*values, **keywords):
        # type: (*Any, **Any) -> Any
        if not watched:
            for place, value in enumerate(values):
                if isinstance(value, (list, dict, set)):
                    watched.append((place + 1, value, repr(value)))
        return function(*values, **keywords)

    if name and not callable(function) and not hasattr(console.builtins, name):
        record.write(b"m", name)
        record.leave(0)
    if not isinstance(arguments, list):
        scope = dict(names, **{name: watch}) if callable(function) else names
        returned = eval(arguments, scope)
    else:
        function = function or getattr(console.builtins, name)
        returned = watch(*arguments)
    fields = [repr(returned)]  # type: List[Any]
    for place, value, before in watched:
        if repr(value) != before:
            fields += [place, repr(value)]
    record.write(b"r", *fields)

"""The terminal as the program sees it: typed lines in, and an echo of each."""

import io
import os
import sys

from . import record

MYPY = False
if MYPY:
    from typing import Any, Callable, List  # noqa: F401

PY2 = sys.version_info[0] == 2
builtins = sys.modules["__builtin__" if PY2 else "builtins"]  # type: Any


class Keyboard(io.RawIOBase):
    """Gives one line per read, as a terminal does, so every way of reading is echoed."""

    name = "<stdin>"

    def __init__(self):
        # type: () -> None
        self.lines = []  # type: List[str]
        self.pending = b""
        self.typed = 0
        self.may_end = False
        self.before_read = lambda: None  # type: Callable[[], None]

    def readable(self):
        # type: () -> bool
        return True

    def fileno(self):
        # type: () -> int
        return 0

    def close(self):
        # type: () -> None
        pass  # Several readers share it.

    def readinto(self, buffer):
        # type: (Any) -> int
        data = self.take(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def take(self, most):
        # type: (int) -> bytes
        if not self.pending:
            self.before_read()
            if not self.lines:
                return self.starve()
            self.pending = record.encode(self.next_line()) + b"\n"
        data, self.pending = self.pending[:most], self.pending[most:]
        return data

    def next_line(self):
        # type: () -> str
        line = self.lines.pop(0)
        record.typed(line)
        self.typed += 1
        return line

    def starve(self):
        # type: () -> bytes
        record.write(b"s")
        if not self.may_end:
            record.leave(0)
        self.may_end = False
        return b""


class Asides(object):
    """Standard error, kept apart from the output but in order with it."""

    encoding = "utf-8"
    closed = False

    def __init__(self):
        # type: () -> None
        self.buffer = self

    def write(self, text):
        # type: (Any) -> int
        record.write(b"e", text)
        return len(text)

    def writelines(self, lines):
        # type: (Any) -> None
        for line in lines:
            self.write(line)

    def flush(self):
        # type: () -> None
        pass

    def reconfigure(self, **_settings):
        # type: (**Any) -> None
        pass

    def isatty(self):
        # type: () -> bool
        return False

    def fileno(self):
        # type: () -> int
        return 2


keyboard = Keyboard()
piped_stdin, piped_stdout = sys.stdin, sys.stdout


def open_keyboard(binary=False):
    # type: (bool) -> Any
    reader = io.BufferedReader(keyboard)
    return reader if PY2 or binary else io.TextIOWrapper(reader, encoding="utf-8")


def open_screen():
    # type: () -> Any
    """Line by line, as on a terminal, so that nothing is lost when the program is killed."""
    return os.fdopen(1, "w", 1) if PY2 else io.open(1, "w", 1, encoding="utf-8", closefd=False)


def reopen():
    # type: () -> None
    """A read or a write that is never returned to keeps the lock of its stream."""
    global typed_stdin, typed_stdout
    typed_stdin = open_keyboard()
    if not PY2:
        typed_stdout = open_screen()
    connect(True)


typed_stdin, typed_stdout = open_keyboard(), open_screen()


def connect(typed):
    # type: (bool) -> None
    stdin, stdout = (typed_stdin, typed_stdout) if typed else (piped_stdin, piped_stdout)
    vars(sys).update(stdin=stdin, __stdin__=stdin, stdout=stdout, __stdout__=stdout)


def shorten_input():
    # type: () -> None
    """For a program that reads in no other way, `input` can skip three layers of buffers."""
    real_input = builtins.input

    def input(*prompt):
        # type: (*Any) -> Any
        if not keyboard.lines or len(prompt) > 1 or sys.stdin is not typed_stdin:
            return real_input(*prompt)
        keyboard.before_read()
        if prompt:
            sys.stdout.write(str(prompt[0]))
        return keyboard.next_line()

    builtins.input = input


def install(source):
    # type: (bytes) -> None
    asides = Asides()
    vars(sys).update(stderr=asides, __stderr__=asides)
    real_open, real_read, real_system = builtins.open, os.read, os.system

    def open_any(file, mode="r", *args, **keywords):
        # type: (Any, str, *Any, **Any) -> Any
        if file in (0, "/dev/stdin"):
            if sys.__stdin__ is typed_stdin:
                return open_keyboard("b" in mode)
            file = file if PY2 else os.dup(0)
        return real_open(file, mode, *args, **keywords)

    def read(descriptor, most):
        # type: (int, int) -> bytes
        if descriptor == 0 and sys.__stdin__ is typed_stdin:
            return keyboard.take(most)
        return real_read(descriptor, most)

    def system(command):
        # type: (str) -> int
        return 0 if command in ("clear", "cls") else real_system(command)

    if b"open(" in source:
        builtins.open = open_any
    vars(os).update(read=read, system=system)

"""Tells the grader what happened, between the lines that the program prints.

A record is MARK, a letter, and fields joined by SEPARATOR. `records.rs` reads them.
"""

import os
import sys

MYPY = False
if MYPY:
    from typing import Any, Callable, List, NoReturn  # noqa: F401

MARK = b"\0\x1brubricate\0"
SEPARATOR = b"\0\x1f"
RESUME = MARK + b"o"

channel = os.dup(1)
last_words = []  # type: List[Callable[[], None]]
_write = os.write


def encode(value):
    # type: (Any) -> bytes
    if isinstance(value, bytes):
        return value
    text = value if isinstance(value, type(u"")) else str(value)
    return text if isinstance(text, bytes) else text.encode("utf-8", "replace")


def flush():
    # type: () -> None
    for stream in (sys.__stdout__, sys.stdout):
        try:
            stream.flush()  # type: ignore[union-attr]
        except Exception:
            pass  # The program may have closed or replaced it.


def write(letter, *fields):
    # type: (bytes, *Any) -> None
    flush()
    body = SEPARATOR.join([encode(field) for field in fields])
    _write(channel, MARK + letter + body + RESUME)


def typed(line):
    # type: (str) -> None
    flush()
    _write(channel, MARK + b"i" + (line if isinstance(line, bytes) else line.encode()) + RESUME)


def crash():
    # type: () -> None
    """Records the exception being handled, with the program's own frames."""
    error, trace = sys.exc_info()[1:]
    places = []
    while trace is not None:
        code = trace.tb_frame.f_code
        places.append((code.co_filename, trace.tb_lineno, code.co_name))
        trace = trace.tb_next
    try:
        message = str(error)
    except Exception:
        message = ""
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        places.append((error.filename, error.lineno, "<module>"))
        message = error.msg
    fields = [type(error).__name__, message]  # type: List[Any]
    for place in [place for place in places if is_own(place[0])][-8:]:
        fields.extend(place)
    write(b"x", *fields)


def out_of_time(_signal, frame):
    # type: (int, Any) -> NoReturn
    while frame is not None and not is_own(frame.f_code.co_filename):
        frame = frame.f_back
    if frame is None:
        write(b"t")
    else:
        write(b"t", frame.f_code.co_filename, frame.f_lineno, frame.f_code.co_name)
    os._exit(0)


def is_own(path):
    # type: (str) -> bool
    return not path.startswith(("/", "<")) or path.startswith(os.environ["HOME"] + "/")


def say_last_words():
    # type: () -> None
    while last_words:
        last_words.pop()()
    flush()


def leave(status):
    # type: (int) -> NoReturn
    """Ends at once: a normal shutdown costs ten times the fork, and can be caught."""
    try:
        say_last_words()
    finally:
        os._exit(status)

"""The host: compiles the program once, and forks for each request of the grader.

It starts with a socket as standard error. Requests come over it, marshalled, and each is
answered with a line. `python.rs` is the other end.
"""

import errno
import gc
import marshal
import os
import sys

from . import calls, chance, console, record, timer

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, NoReturn  # noqa: F401

# Importing one of these in every fork would cost more than the case.
WORTH_PRELOADING = frozenset(
    "collections copy csv dataclasses datetime decimal enum fractions functools itertools json "
    "math operator pathlib random re secrets statistics string textwrap typing".split()
)
SIZE_DIGITS = 10
REHEARSAL = compile("print('%d %s' % (int(input('? ')), 0.5))", "<rehearsal>", "exec")
READS_TO_THE_END = (b"EOFError", b"stdin", b"fileinput", b"open(0", b"read(0")
NEEDS_A_SHUTDOWN = (b"__del__", b"atexit", b"threading", b"multiprocessing", b"concurrent")


class Program(object):
    def __init__(self, name):
        # type: (str) -> None
        self.name = name
        self.text = read_sources()
        self.reads_to_the_end = any(word in self.text for word in READS_TO_THE_END)
        self.needs_shutdown = any(word in self.text for word in NEEDS_A_SHUTDOWN)
        self.module = type(sys)("__main__")
        self.module.__file__ = os.path.abspath(name) if sys.version_info >= (3, 9) else name
        vars(self.module).update(__builtins__=console.builtins, __package__=None)
        self.canvas = None  # type: Any

    def prepare(self):
        # type: () -> None
        """Everything that can fail through no fault of the program."""
        console.builtins.exit = console.builtins.quit = sys.exit
        console.install(self.text)
        if not console.PY2 and not self.reads_to_the_end:
            console.shorten_input()
        chance.install(self.text)
        allow_copying()
        timer.on_ring(record.out_of_time)
        console.connect(True)
        rehearse()
        imports = [line for line in self.text.splitlines() if b"import" in line]
        letters = b" ".join(imports).decode("latin-1")
        words = "".join([it if it.isalnum() or it == "_" else " " for it in letters]).split()
        for name in WORTH_PRELOADING.intersection(words):
            if not os.path.exists(name + ".py"):
                try:
                    __import__(name)
                except ImportError:
                    pass  # Not in this version of Python: the program will find that out.
        if "turtle" in words:
            from . import canvas

            canvas.install()
            self.canvas = canvas
        sys.path[0] = os.path.dirname(os.path.abspath(self.name))
        sys.argv = [self.name]
        sys.setrecursionlimit(sys.getrecursionlimit() + 5)
        self.bootstrap, sys.modules["__main__"] = sys.modules["__main__"], self.module

    def compile(self):
        # type: () -> None
        with open(self.name, "rb") as file:
            self.source = file.read()
        self.code = compile(self.source, self.name, "exec", 0, True)

    def run(self, request):
        # type: (Dict[str, Any]) -> NoReturn
        sys.argv += request["args"]
        lines = console.keyboard.lines = request["lines"]
        if lines is None:
            console.connect(False)
        chance.begin(request["seed"], request["wishes"], sys.argv + (lines or []))
        if request["calls"]:
            if not request["as_main"]:
                self.module.__name__ = os.path.basename(self.name)[:-3]
                sys.modules.setdefault(self.module.__name__, self.module)
            codes = calls.statements(self.source, self.name, self.code, request["unstarted"])
            calls.Loader(codes, vars(self.module), request).start()
        console.keyboard.may_end = self.reads_to_the_end
        if request["wishes"]:
            record.last_words.append(chance.dice.report)
        if request["drawing"] and self.canvas:
            self.canvas.begin()
        timer.start(request["seconds"])
        status = 0
        try:
            exec(self.code, vars(self.module))
        except SystemExit as request_to_exit:
            status = exit_status(request_to_exit.code)
        except BaseException:
            record.crash()
            record.leave(1)
        if self.needs_shutdown or request["writes"]:
            # Only a real shutdown joins threads and flushes files that were left open.
            record.say_last_words()
            sys.exit(status)
        record.leave(status)


def read_sources():
    # type: () -> bytes
    texts = []
    for folder, _, names in os.walk("."):
        for name in names:
            if name.endswith(".py"):
                with open(os.path.join(folder, name), "rb") as file:
                    texts.append(file.read())
    return b"\n".join(texts)


def allow_copying():
    # type: () -> None
    """Containment refuses all changes of modes and times, which would stop `shutil.copy`."""

    def lenient(change):
        # type: (Callable[..., None]) -> Callable[..., None]
        def change_if_allowed(path, *args, **keywords):
            # type: (Any, *Any, **Any) -> None
            try:
                change(path, *args, **keywords)
            except OSError as error:
                own = os.path.realpath(str(path)).startswith(os.environ["HOME"] + "/")
                if error.errno != errno.EPERM or not own:
                    raise

        return change_if_allowed

    vars(os).update(chmod=lenient(os.chmod), utime=lenient(os.utime))


def exit_status(code):
    # type: (Any) -> int
    if code is None or isinstance(code, int):
        return (code or 0) & 0xFF
    record.write(b"e", code)
    return 1


def rehearse():
    # type: () -> None
    """Holds a dialogue with nobody. What Python and the linker cache the first time is then
    cached in every fork, which would otherwise copy a page of memory for each entry."""
    output, nowhere = record.channel, os.open(os.devnull, os.O_WRONLY)
    record.channel = nowhere
    os.dup2(nowhere, 1)
    for _ in range(10):
        console.keyboard.lines = ["1"]
        exec(REHEARSAL, {})
        timer.start(0)
    console.keyboard.typed, record.channel = 0, output
    os.dup2(output, 1)
    os.close(nowhere)


def exactly(control, size):
    # type: (int, int) -> bytes
    data = os.read(control, size)
    while len(data) < size:
        data += os.read(control, size - len(data)) or os._exit(0)
    return data


def has_children():
    # type: () -> bool
    """The host adopts orphans, so this sees whatever a case left running."""
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except OSError:
        return False
    return True


def main():
    # type: () -> None
    control = os.dup(2)
    os.environ.pop("LD_BIND_NOW", None)
    setup = marshal.loads(exactly(control, int(exactly(control, SIZE_DIGITS))))
    sys.path[1:] = setup["path"]
    program = Program(setup["main"])
    real_stderr = sys.stderr
    try:
        program.prepare()
    except BaseException:
        sys.stderr = real_stderr
        raise
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    os.write(control, b"started\n")
    try:
        program.compile()
    except BaseException:
        record.crash()
        record.leave(1)
    os.write(control, b"compiled\n")
    getattr(gc, "freeze", int)()
    # Each page that this loop touches is a fault after every fork, so the child does the rest.
    while True:
        size = exactly(control, SIZE_DIGITS)
        try:
            child = os.fork()
        except OSError as error:
            os.write(control, record.encode("cannot fork: %s\n" % error))
            return
        if child == 0:
            request = marshal.loads(exactly(control, int(size)))
            os.close(control)
            program.run(request)
        _, status, usage = os.wait4(child, 0)
        reply = (status, (usage[0] + usage[1]) * 1e6, has_children())
        os.write(control, b"%d %d %d\n" % reply)

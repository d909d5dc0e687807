"""Describes this interpreter, a fact per line. Importing the host leaves its bytecode behind."""

import sys

from . import canvas, serve  # noqa: F401

version = ".".join(str(number) for number in sys.version_info[:3])
base = getattr(sys, "base_prefix", sys.prefix)
facts = [version, sys.executable, sys.prefix, base] + sys.path[1:]
sys.stdout.write("".join("rubricate: %s\n" % fact for fact in facts))
sys.stdout.flush()

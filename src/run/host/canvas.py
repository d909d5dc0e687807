"""Runs the real `turtle` on a Tk that has no window, and records what it draws."""

import sys

from . import console, record

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Optional  # noqa: F401

items = {}  # type: Dict[int, Dict[str, Any]]
window = {"width": 800, "height": 750, "items": 0}


def nothing(*_args, **_keywords):
    # type: (*Any, **Any) -> None
    pass


class Widget:
    """Not derived from `object`, because Python 2's `turtle` writes into its `__dict__`."""

    def __init__(self, *_args, **options):
        # type: (*Any, **Any) -> None
        self.options = options
        self.tk = self

    def __getattr__(self, name):
        # type: (str) -> Any
        if name.startswith("_"):
            raise AttributeError(name)
        return nothing

    def __getitem__(self, name):
        # type: (str) -> Any
        return self.options.get(name, 400)

    def __deepcopy__(self, _memo):
        # type: (Any) -> Any
        return self

    cget = __getitem__

    def config(self, **options):
        # type: (**Any) -> None
        self.options.update(options)

    def geometry(self, shape):
        # type: (str) -> None
        size = shape.replace("+", "x").replace("-", "x").split("x")
        window.update(width=int(size[0]), height=int(size[1]))

    def winfo_toplevel(self):
        # type: () -> Any
        return self

    def winfo_screenwidth(self):
        # type: () -> int
        return 1600

    def winfo_screenheight(self):
        # type: () -> int
        return 1000

    def winfo_width(self):
        # type: () -> int
        return window["width"]

    def winfo_height(self):
        # type: () -> int
        return window["height"]


class Canvas(Widget):
    def create(self, kind, coordinates, options):
        # type: (str, Any, Dict[str, Any]) -> int
        window["items"] += 1
        items[window["items"]] = dict(options, kind=kind)
        self.coords(window["items"], *coordinates)
        return window["items"]

    def create_line(self, *coordinates, **options):
        # type: (*Any, **Any) -> int
        return self.create("line", coordinates, options)

    def create_polygon(self, *coordinates, **options):
        # type: (*Any, **Any) -> int
        return self.create("polygon", coordinates, options)

    def create_text(self, *coordinates, **options):
        # type: (*Any, **Any) -> int
        return self.create("text", coordinates, options)

    def create_image(self, *coordinates, **options):
        # type: (*Any, **Any) -> int
        return self.create("image", coordinates, options)

    def coords(self, item, *coordinates):
        # type: (int, *Any) -> List[float]
        shape = items.get(item, {})
        if coordinates:
            shape["at"] = list(coordinates[0] if len(coordinates) == 1 else coordinates)
        return list(shape.get("at", []))

    def itemconfigure(self, item, **options):
        # type: (int, **Any) -> None
        items.get(item, {}).update(options)

    itemconfig = itemconfigure

    def delete(self, item):
        # type: (Any) -> None
        for number in list(items) if item == "all" else [item]:
            items.pop(number, None)

    def find_all(self):
        # type: () -> List[int]
        return sorted(items)

    def type(self, item):
        # type: (int) -> Any
        return items[item]["kind"]

    def bbox(self, item):
        # type: (int) -> Any
        shape = items[item]
        x, y = shape["at"][:2]
        size = font_size(shape)
        return x, y - 1.5 * size, x + 0.8 * size * len(shape.get("text", "")), y


def font_size(shape):
    # type: (Dict[str, Any]) -> float
    font = shape.get("font") or ()
    words = font.split() if hasattr(font, "split") else font
    sizes = [word for word in words if str(word).lstrip("-").replace(".", "").isdigit()]
    return abs(float(sizes[0])) if sizes else 8.0


def stroke_of(shape):
    # type: (Dict[str, Any]) -> Optional[Dict[str, Any]]
    """A canvas item in the turtle's own coordinates, if it can be seen."""
    at, kind = shape["at"], shape["kind"]
    colour = shape.get("outline" if kind == "polygon" else "fill") or None
    fill = (shape.get("fill") or None) if kind == "polygon" else None
    if kind == "image" or not (colour or fill):
        return None
    points = [[round(x, 2), round(-y, 2)] for x, y in zip(at[::2], at[1::2])]
    stroke = {"points": points, "colour": colour, "fill": fill}
    stroke["width"] = float(shape.get("width") or 1)
    if kind == "polygon":
        points.append(points[0])
    if kind == "text":
        align = {"sw": "left", "se": "right"}.get(shape.get("anchor", ""), "center")
        stroke.update(text=shape["text"], size=font_size(shape), align=align)
    return stroke


class Recorder(object):
    """Notes, for each stroke, how many lines had been typed when it came and went."""

    def __init__(self):
        # type: () -> None
        self.strokes = []  # type: List[Dict[str, Any]]
        self.shown = {}  # type: Dict[int, Any]
        self.on = False

    def look(self):
        # type: () -> None
        if not self.on:
            return
        turtle = sys.modules["turtle"]
        for screen in filter(None, turtle.RawTurtle.screens + [turtle.Turtle._screen]):
            screen.update()
        for number in sorted(set(items) | set(self.shown)):
            stroke = stroke_of(items[number]) if number in items else None
            before, noted = self.shown.get(number, (None, {}))
            if stroke != before:
                noted["until"] = console.keyboard.typed
                noted = dict(stroke or {}, **{"from": console.keyboard.typed})
                self.shown[number] = stroke, noted
                self.strokes += [noted] if stroke else []

    def report(self):
        # type: () -> None
        self.look()
        record.write(b"g", sys.modules["json"].dumps(self.strokes))


recorder = Recorder()


def begin():
    # type: () -> None
    recorder.on = True
    console.keyboard.before_read = recorder.look
    record.last_words.append(recorder.report)


def ask(_title, prompt, **_limits):
    # type: (str, str, **Any) -> str
    sys.stdout.write(prompt)
    return sys.stdin.readline().rstrip("\n")


def install():
    # type: () -> None
    tk = type(sys)("tkinter")  # type: Any
    tk.Tk = tk.Frame = tk.Scrollbar = tk.PhotoImage = Widget
    tk.Canvas, tk.TclError, tk.mainloop = Canvas, type("TclError", (Exception,), {}), nothing
    tk.ROUND, tk.SUNKEN, tk.HORIZONTAL, tk.BOTH = "round", "sunken", "horizontal", "both"
    # A program may import more of Tk than the turtle needs, or announce the winner in a box.
    tk.__getattr__ = Widget().__getattr__
    for name in ("simpledialog", "messagebox", "font"):
        vars(tk)[name] = sys.modules["tkinter." + name] = Widget()  # type: ignore[assignment]
    sys.modules["tkMessageBox"] = tk.messagebox
    tk.simpledialog.askstring = ask
    tk.simpledialog.askfloat = lambda *args, **limits: float(ask(*args))
    sys.modules["tkinter"] = sys.modules["Tkinter"] = tk
    __import__("json")
    turtle = __import__("turtle")

    # Nobody is watching, so nothing is animated and the window never closes.
    turtle.TurtleScreen._tracing = property(lambda _: 0, nothing)
    turtle._Screen.bye = turtle._Screen.exitonclick = nothing

    def look_before(erase):
        # type: (Any) -> Any
        def erase_later(self):
            # type: (Any) -> None
            if getattr(self, "items", None) or getattr(self, "_turtles", None):
                recorder.look()
            erase(self)

        return erase_later

    turtle.RawTurtle._clear = look_before(vars(turtle.RawTurtle)["_clear"])
    turtle.TurtleScreen.clear = look_before(vars(turtle.TurtleScreen)["clear"])
    turtle.TurtleScreen.clearscreen = turtle.TurtleScreen.clear

"""A tree as a TikZ picture, for LaTeX."""

from exactree.markup.latex import escaped
from exactree.tree.drawing.diagram import Diagram
from exactree.tree.drawing.shapes import Box, Shape, Words

MAX_SIDE = 8_000  # points; TeX has no length past twice this


def _colour(code: str) -> str:
    red, green, blue = bytes.fromhex(code[1:])
    return f"{{rgb,255:red,{red};green,{green};blue,{blue}}}"


def _command(shape: Shape, scale: float) -> str:
    def at(x: float, y: float) -> str:
        return f"({x * scale:.2f},{y * scale:.2f})"

    if isinstance(shape, Box):
        style = f"fill={_colour(shape.fill)}"
        if shape.outline:
            style += f",draw={_colour(shape.outline)},rounded corners={4 * scale:.2f}"
            style += f",line width={shape.pen * scale / 2:.2f}"
        corner = at(shape.x + shape.width, shape.y + shape.height)
        return f"\\path[{style}] {at(shape.x, shape.y)} rectangle {corner};"
    if isinstance(shape, Words):
        style = f"text={_colour(shape.colour)},scale={shape.size * scale / 11:.3f}"
        words = "\\bfseries " * shape.bold + escaped(shape.text)
        return f"\\node[{style}] at {at(shape.x, shape.y)} {{{words}}};"
    style = f"draw={_colour(shape.colour)},line width={shape.pen * scale / 2:.2f}"
    return f"\\path[{style}] {' -- '.join(at(*point) for point in shape.points)};"


def tikz_of(diagram: Diagram) -> str:
    scale = min(0.8, MAX_SIDE / max(diagram.width, diagram.height))
    opening = "[x=1pt,y=-1pt,anchor=base,inner sep=0,font=\\sffamily\\frenchspacing]"
    commands = "\n".join(_command(shape, scale) for shape in diagram.shapes())
    return f"\\begin{{tikzpicture}}{opening}\n{commands}\n\\end{{tikzpicture}}"

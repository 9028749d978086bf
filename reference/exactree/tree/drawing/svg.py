"""A tree as SVG, for notebooks and for the page. It needs no other package or program."""

from collections.abc import Iterable
from html import escape

from exactree.tree.drawing.diagram import MAX_NODES, Diagram, lay_out
from exactree.tree.drawing.palette import PAPER
from exactree.tree.drawing.shapes import Box, Shape, Words
from exactree.tree.structure import Structure


def _pen(width: float) -> str:
    return f' stroke-width="{width}"' * (width != 1.2)


def _element(shape: Shape) -> str:
    if isinstance(shape, Box):
        outline = f' rx="6" stroke="{shape.outline}"{_pen(shape.pen)}' if shape.outline else ""
        return (
            f'<rect x="{shape.x:.1f}" y="{shape.y:.1f}" width="{shape.width:.1f}" '
            f'height="{shape.height:.1f}" fill="{shape.fill}"{outline}/>'
        )
    if isinstance(shape, Words):
        weight = ' font-weight="bold"' * shape.bold
        return (
            f'<text x="{shape.x:.1f}" y="{shape.y:.1f}" font-size="{shape.size}" '
            f'fill="{shape.colour}"{weight}>{escape(shape.text)}</text>'
        )
    points = " ".join(f"{x:.1f},{y:.1f}" for x, y in shape.points)
    return f'<polyline points="{points}" fill="none" stroke="{shape.colour}"{_pen(shape.pen)}/>'


def elements(shapes: Iterable[Shape]) -> str:
    return "".join(map(_element, shapes))


def framed(across: float, down: float, content: str, label: str = "A decision tree") -> str:
    width, height = round(across), round(down)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img" aria-label="{label}" '
        'font-family="system-ui, sans-serif" text-anchor="middle" stroke-width="1.2" '
        'class="tex2jax_ignore mathjax_ignore">'
        f'<rect width="100%" height="100%" fill="{PAPER}"/>{content}</svg>\n'
    )


def svg_of(diagram: Diagram) -> str:
    return framed(diagram.width, diagram.height, elements(diagram.shapes()))


def to_svg(tree: Structure, max_nodes: int = MAX_NODES) -> str:
    return svg_of(lay_out(tree, max_nodes))

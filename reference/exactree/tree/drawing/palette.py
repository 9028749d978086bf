"""Okabe and Ito's colours, which stay apart under the common kinds of colour blindness."""

BLUE, ORANGE, GREEN, PINK = "#0072b2", "#e69f00", "#009e73", "#cc79a7"
SKY, VERMILION, YELLOW, BLACK = "#56b4e9", "#d55e00", "#f0e442", "#000000"
COLOURS = (BLUE, ORANGE, GREEN, PINK, SKY, VERMILION, YELLOW, BLACK)

INK, MUTED, RULE, PAPER = "#1f2933", "#5f6b7a", "#a9b3bf", "#ffffff"


def colour(index: int) -> str:
    """The colours repeat, so a class is always told by its name or its marker too."""
    return COLOURS[index % len(COLOURS)]


def tint(index: int) -> str:
    """The same colour, pale enough to write on."""
    channels = bytes.fromhex(colour(index)[1:])
    return "#" + bytes(255 - (255 - channel) // 5 for channel in channels).hex()

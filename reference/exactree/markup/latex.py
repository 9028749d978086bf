"""Words as LaTeX reads them, and the file around them."""

import re

STRAIGHT_QUOTE = r"\textquotesingle{}"

# An empty group or a kern also keeps TeX from joining two signs, as it does -- and <<.
_SIGNS = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    **{sign: f"{{{sign}}}" for sign in "[]*"},  # after \\, these would be read as its options
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "`": r"\textasciigrave{}",
    "<": r"\textless\kern0pt{}",
    ">": r"\textgreater\kern0pt{}",
    "|": r"\textbar{}",
    "'": STRAIGHT_QUOTE,
    '"': r"\textquotedbl{}",
    "≤": r"\ensuremath{\le}",
    "≥": r"\ensuremath{\ge}",
    "α": r"\ensuremath{\alpha}",
}
_ESCAPES = str.maketrans(_SIGNS)


def escaped(words: str) -> str:
    return re.sub(r"([-,])(?=\1)", r"\1\\kern0pt{}", words.translate(_ESCAPES))


def document(preamble: str, body: str) -> str:
    """pdfLaTeX stops at a letter that it lacks, so each is given its code point to fall back on."""
    letters = sorted({letter for letter in body if not letter.isascii()})
    fallbacks = "".join(f"\\fallback{{{letter}}}{{{ord(letter):04X}}}\n" for letter in letters)
    return f"{preamble}{fallbacks}\\begin{{document}}\n\n{body}\n\n\\end{{document}}\n"

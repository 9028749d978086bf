"""The dialects of the notes."""

from exactree.criteria import ENTROPY
from exactree.rules import Dialect

# [DIAL-2]
HUNT = Dialect("hunt", nominal_split="multiway", ordinal_split="multiway")
ID3 = Dialect("id3", nominal_split="multiway", ordinal_split="multiway", criterion=ENTROPY)

# [DIAL-3]
CART = Dialect("cart")

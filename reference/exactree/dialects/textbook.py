"""The dialects of the two documents."""

from exactree.criteria import ENTROPY
from exactree.dialect import Dialect
from exactree.directions import PCA
from exactree.pruning import ErrorBased

# [DIAL-2]
HUNT = Dialect("hunt", nominal_split="multiway", ordinal_split="multiway")
ID3 = Dialect("id3", nominal_split="multiway", ordinal_split="multiway", criterion=ENTROPY)

# [DIAL-3]
CART = Dialect("cart")

# [DIAL-4]
PAPER = Dialect("paper", directions=(PCA(),), pruning=ErrorBased())

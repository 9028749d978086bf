"""The golden vectors: small inputs with every legal answer, for implementations in any language."""

from exactree.vectors.files import SCHEMA, TOPICS, load, published, regenerated

__all__ = ["SCHEMA", "TOPICS", "load", "published", "regenerated"]

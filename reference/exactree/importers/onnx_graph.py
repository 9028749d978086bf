"""An ONNX file's one tree operator, as plain Python values. The only module that needs `onnx`."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from exactree.capacity import MAX_TREE_BYTES, require_at_most
from exactree.data import Label
from exactree.errors import ExactreeError, TreeError

CLASSIFIER, ENSEMBLE = "TreeEnsembleClassifier", "TreeEnsemble"

# The element types FLOAT, INT32, INT64 and DOUBLE, and whether each is compared as float32.
_IS_SINGLE = {1: True, 6: True, 7: True, 11: False}
# What may stand beside TreeEnsemble without changing which class a column of scores is for.
_NEUTRAL = {ENSEMBLE, "ArgMax", "Cast", "Flatten", "Identity", "LabelEncoder", "Reshape", "Squeeze"}


@dataclass(frozen=True)
class Attributes:
    """An operator's attributes, with errors that name the one at fault."""

    values: Mapping[str, Any]

    def each(self, name: str, kind: type, length: int | None = None) -> list[Any]:
        """A list, or the tensor that stands for it. One that is absent is empty."""
        items = self.values.get(f"{name}_as_tensor", self.values.get(name, []))
        if not isinstance(items, list) or (items and type(items[0]) is not kind):
            raise TreeError(f"{name} is not a list of {kind.__name__}")
        if length is not None and len(items) != length:
            raise TreeError(f"{name} has {len(items):,} entries, where {length:,} are needed")
        return items

    def labels(self, prefix: str) -> list[Label]:
        return self.each(f"{prefix}_strings", str) or self.each(f"{prefix}_int64s", int)


@dataclass(frozen=True)
class Operator:
    kind: str
    attributes: Attributes
    is_single: bool  # whether rows are cast to float32
    width: int | None  # the number of columns, if the file states it
    labels: Sequence[Label]  # of the columns of scores, if the file states them


def _parsed(source: Any) -> Any:
    """A model, from a path or from bytes. No other file is opened, whatever the model says."""
    try:
        import onnx
        from google.protobuf.message import DecodeError  # type: ignore[import-untyped]
    except ImportError:
        raise ExactreeError('reading ONNX needs the onnx package: pip install ".[onnx]"') from None
    if isinstance(source, str | os.PathLike):
        with open(source, "rb") as file:
            require_at_most(os.fstat(file.fileno()).st_size, MAX_TREE_BYTES, "bytes of ONNX")
            source = file.read(MAX_TREE_BYTES + 1)
    if not isinstance(source, bytes):
        return source
    require_at_most(len(source), MAX_TREE_BYTES, "bytes of ONNX")
    try:
        return onnx.load_model_from_string(source)
    except DecodeError:
        raise TreeError("this is not an ONNX model, or it is cut short") from None


def _value(attribute: Any) -> Any:
    import onnx

    value = onnx.helper.get_attribute_value(attribute)
    if isinstance(value, onnx.TensorProto):
        if onnx.external_data_helper.uses_external_data(value):
            raise ValueError("its numbers are in another file")
        return onnx.numpy_helper.to_array(value).ravel().tolist()
    if attribute.type == onnx.AttributeProto.STRINGS:
        return [item.decode() for item in value]
    return value.decode() if isinstance(value, bytes) else value


def _attributes(node: Any) -> Attributes:
    values = {}
    for attribute in node.attribute:
        try:
            values[attribute.name] = _value(attribute)
        except (ValueError, TypeError, KeyError) as error:
            raise TreeError(f"{attribute.name!s:.60} cannot be read: {error}") from None
    return Attributes(values)


def _input_of(node: Any, graph: Any) -> tuple[bool, int | None]:
    """The precision and the width of the rows, which must reach the trees unchanged."""
    makers = {name: maker for maker in graph.node for name in maker.output}
    name, types = next(iter(node.input), ""), []
    while (maker := makers.pop(name, None)) is not None:
        if maker.op_type not in {"Identity", "Cast"}:
            raise TreeError(
                f"the rows pass through {maker.op_type!s:.60} before they reach the trees; export "
                "the trees alone, and audit them on the transformed rows"
            )
        types += [attribute.i for attribute in maker.attribute if attribute.name == "to"]
        name = next(iter(maker.input), "")
    tensor = next((given.type.tensor_type for given in graph.input if given.name == name), None)
    if tensor is None:
        raise TreeError("the trees do not read the model's input")
    if tensor.elem_type not in _IS_SINGLE or set(types) - {1, 11}:
        raise TreeError("the rows must be float, double, int32 or int64, and cast only to floats")
    width = tensor.shape.dim[-1].dim_value if tensor.shape.dim else 0
    return any(_IS_SINGLE[each] for each in [tensor.elem_type, *types]), width or None


def _encoded_labels(graph: Any) -> list[Label]:
    """TreeEnsemble names no classes, but a LabelEncoder after it may."""
    labels: list[Label] = []
    for node in graph.node:
        if node.op_type not in _NEUTRAL or (labels and node.op_type == "LabelEncoder"):
            raise TreeError(f"{node.op_type!s:.60} hides which class each score is for")
        if node.op_type == "LabelEncoder":
            encoder = _attributes(node)
            keys, names = encoder.each("keys_int64s", int), encoder.labels("values")
            if not keys or sorted(keys) != list(range(len(names))):
                raise TreeError("the LabelEncoder must give a label to each of 0, 1, 2 and so on")
            labels = [name for _, name in sorted(zip(keys, names, strict=True))]
    return labels


def operator_in(source: Any) -> Operator:
    """The tree operator of a model, which is a path, bytes or a `ModelProto`.  [IMPORT-3]"""
    graph = _parsed(source).graph
    found = [node for node in graph.node if node.op_type in {CLASSIFIER, ENSEMBLE}]
    if len(found) != 1:
        raise TreeError(f"expected one {CLASSIFIER} or {ENSEMBLE} operator, found {len(found)}")
    node = found[0]
    attributes, (is_single, width) = _attributes(node), _input_of(node, graph)
    is_labelled = node.op_type == CLASSIFIER
    labels = attributes.labels("classlabels") if is_labelled else _encoded_labels(graph)
    if is_labelled and not labels:
        raise TreeError("the classifier has no class labels")
    return Operator(node.op_type, attributes, is_single, width, labels)

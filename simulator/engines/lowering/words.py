"""Numba's types for parts and lists, and how their words are read and written."""

from typing import Any, get_args, get_origin

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

from dialogsim.domains.parts import Word
from dialogsim.engines.lowering.layout import members_of

WORD = ir.IntType(64)
ADDRESS = ir.PointerType(WORD)

_SCALARS = {int: types.int64, float: types.float64, bool: types.boolean, Word: types.uint64}


class PartType(types.Type):
    """A part of one class, or of any of several."""

    def __init__(self, members: tuple[type, ...]) -> None:
        self.members = members
        # Numba takes types of one name for the same type.
        super().__init__("|".join(f"{cls.__module__}.{cls.__name__}" for cls in members))


class ListType(types.IterableType):
    def __init__(self, annotation: Any) -> None:
        self.annotation, self.item = annotation, numba_type(annotation)
        super().__init__(f"list[{self.item}]")

    @property
    def iterator_type(self) -> Any:
        return CursorType(self)


class CursorType(types.SimpleIteratorType):
    def __init__(self, values: ListType) -> None:
        self.values = values
        super().__init__(f"cursor[{values}]", values.item)


def numba_type(annotation: Any) -> Any:
    if annotation in _SCALARS:
        return _SCALARS[annotation]
    if get_origin(annotation) is list:
        return ListType(get_args(annotation)[0])
    if members := members_of(annotation):
        return PartType(members)
    return types.IntEnumMember(annotation, types.int64)


@extending.register_model(PartType)
class _PartModel(extending.models.PrimitiveModel):
    def __init__(self, manager: Any, typed: PartType) -> None:
        super().__init__(manager, typed, ADDRESS)


@extending.register_model(ListType)
class _ListModel(extending.models.StructModel):
    def __init__(self, manager: Any, typed: ListType) -> None:
        members = [("items", types.CPointer(types.int64)), ("length", types.int64)]
        super().__init__(manager, typed, members)


@extending.register_model(CursorType)
class _CursorModel(extending.models.StructModel):
    def __init__(self, manager: Any, typed: CursorType) -> None:
        members = [("values", typed.values), ("position", types.EphemeralPointer(types.int64))]
        super().__init__(manager, typed, members)


def load(context: Any, builder: Any, address: Any, typed: Any, owner: str) -> Any:
    """`owner` names the field, or the type of list, that the word belongs to."""
    if isinstance(typed, ListType):
        items = load(context, builder, address, types.CPointer(types.int64), owner)
        length = load(context, builder, builder.gep(address, [WORD(1)]), types.int64, owner)
        length.set_metadata("range", builder.module.add_metadata([WORD(0), WORD(2**40)]))
        return cgutils.make_anonymous_struct(builder, [items, length])
    stored = WORD if typed == types.boolean else context.get_value_type(typed)
    word = builder.load(builder.bitcast(address, ir.PointerType(stored)))
    _mark(builder, word, owner)
    return builder.trunc(word, cgutils.bool_t) if typed == types.boolean else word


def store(builder: Any, value: Any, address: Any, typed: Any, owner: str) -> None:
    words = cgutils.unpack_tuple(builder, value, 2) if isinstance(typed, ListType) else [value]
    for position, word in enumerate(words):
        word = builder.zext(word, WORD) if typed == types.boolean else word
        target = builder.bitcast(builder.gep(address, [WORD(position)]), ir.PointerType(word.type))
        _mark(builder, builder.store(word, target), owner)


def _mark(builder: Any, access: Any, owner: str) -> None:
    """Tell LLVM that words of different owners never overlap, so it can keep them in registers."""
    node = builder.module.add_metadata
    kind = node([owner, node(["dialogsim"]), WORD(0)])
    access.set_metadata("tbaa", node([kind, kind, WORD(0)]))

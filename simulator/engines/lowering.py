"""Teaches Numba to run parts. All of its quirks live here.

In compiled code a part is the address of its words (see `image`), and a list is an address and a
length. So types do not depend on the domain, one compilation serves every study, and nothing is
allocated or reference-counted. Indexes are not checked: the same code, run as Python, checks them.
"""

import functools
import inspect
import operator
from collections.abc import Callable
from enum import IntEnum
from typing import Any, get_args, get_origin

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils, imputils
from numba.core.typing import templates

from dialogsim.domains.parts import Word
from dialogsim.engines.layout import class_tag, layout_of, members_of

OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_INLINED = OPTIONS | {"forceinline": True}
_WORD = ir.IntType(64)
_ADDRESS = ir.PointerType(_WORD)
_SCALARS = {int: types.int64, float: types.float64, bool: types.boolean, Word: types.uint64}


class PartType(types.Type):
    """A part of one class, or of any of several."""

    def __init__(self, members: tuple[type, ...]) -> None:
        self.members = members
        super().__init__("|".join(cls.__name__ for cls in members))


class ListType(types.IterableType):
    def __init__(self, item: types.Type) -> None:
        self.item = item
        super().__init__(f"list[{item}]")

    @property
    def iterator_type(self) -> types.Type:
        return CursorType(self.item)


class CursorType(types.SimpleIteratorType):
    def __init__(self, item: types.Type) -> None:
        super().__init__(f"cursor[{item}]", item)


def numba_type(annotation: Any) -> types.Type:
    if annotation in _SCALARS:
        return _SCALARS[annotation]
    if get_origin(annotation) is list:
        return ListType(numba_type(get_args(annotation)[0]))
    if members := members_of(annotation):
        return _part_type(members)
    assert issubclass(annotation, IntEnum)
    return types.IntEnumMember(annotation, types.int64)


def part_at(cls: Any) -> Any:
    """A compiled function that takes an address, or another part, for a part of this class."""
    wanted = numba_type(cls)

    def convert(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        [given] = arguments
        return builder.inttoptr(given, _ADDRESS) if given.type == _WORD else given

    return extending.intrinsic(lambda typing, given: (wanted(given), convert))


# Methods


@functools.cache
def _part_type(members: tuple[type, ...]) -> PartType:
    """Numba looks methods up by the class of a type, so each type gets a class of its own."""
    own = type("PartType", (PartType,), {})
    extending.register_model(own)(
        lambda manager, typed: extending.models.PrimitiveModel(manager, typed, _ADDRESS)
    )
    for name, method in vars(members[0]).items():
        shared = all(name in vars(cls) for cls in members)
        if shared and inspect.isfunction(method) and not name.startswith("__"):
            extending.overload_method(own, name, strict=False, jit_options=_INLINED)(
                _chooser(members, name)
            )
    return own(members)


def _chooser(members: tuple[type, ...], name: str) -> Callable[..., Any]:
    if len(members) > 1:
        return lambda self, *arguments: _dispatcher(members, name)
    method = getattr(members[0], name)
    return functools.wraps(method)(lambda *arguments: method)


@functools.cache
def _dispatcher(members: tuple[type, ...], name: str) -> Callable[..., Any]:
    """Calls the method of whichever class the part turns out to have."""
    jitable = extending.register_jitable(**_INLINED)
    first, *others = members
    tag, as_first, of_first = class_tag(first), part_at(first), jitable(getattr(first, name))
    as_other = part_at(functools.reduce(operator.or_, others))
    rest = _dispatcher(tuple(others), name) if len(others) > 1 else getattr(others[0], name)
    of_other = jitable(rest)

    def dispatch(self: Any, *arguments: Any) -> Any:
        if _tag_of(self) == tag:
            return of_first(as_first(self), *arguments)
        return of_other(as_other(self), *arguments)

    return dispatch


@extending.intrinsic
def _tag_of(typing: Any, part: Any) -> Any:
    def read(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _load(context, builder, arguments[0], types.int64, "tag")

    return types.int64(part), read


# Words in memory


def _mark(builder: Any, instruction: Any, owner: str) -> Any:
    """Tell LLVM that words of different fields never overlap, so it can keep them in registers."""
    node, zero = builder.module.add_metadata, _WORD(0)
    kind = node([owner, node(["dialogsim"]), zero])
    instruction.set_metadata("tbaa", node([kind, kind, zero]))
    return instruction


def _load(context: Any, builder: Any, address: Any, typed: Any, owner: str) -> Any:
    if isinstance(typed, ListType):
        items = _load(context, builder, address, types.CPointer(types.int64), owner)
        length = _load(context, builder, builder.gep(address, [_WORD(1)]), types.int64, owner)
        return cgutils.make_anonymous_struct(builder, [items, length])
    stored = _WORD if typed == types.boolean else context.get_value_type(typed)
    word = _mark(builder, builder.load(builder.bitcast(address, ir.PointerType(stored))), owner)
    return builder.trunc(word, cgutils.bool_t) if typed == types.boolean else word


def _store(builder: Any, address: Any, value: Any, typed: Any, owner: str) -> None:
    words = cgutils.unpack_tuple(builder, value, 2) if isinstance(typed, ListType) else [value]
    for position, word in enumerate(words):
        word = builder.zext(word, _WORD) if typed == types.boolean else word
        target = builder.bitcast(builder.gep(address, [_WORD(position)]), ir.PointerType(word.type))
        _mark(builder, builder.store(word, target), owner)


# Fields


@extending.infer_getattr
class _Fields(templates.AttributeTemplate):
    key = PartType

    def generic_resolve(self, part: PartType, name: str) -> Any:
        field = layout_of(part.members[0]).fields.get(name)
        return numba_type(field.annotation) if field and len(part.members) == 1 else None


def _field(builder: Any, part: PartType, address: Any, name: str) -> tuple[Any, Any, str]:
    field = layout_of(part.members[0]).fields[name]
    return builder.gep(address, [_WORD(field.offset)]), numba_type(field.annotation), f"{part}.{name}"


@extending.lower_getattr_generic(PartType)
def _get_field(context: Any, builder: Any, part: PartType, address: Any, name: str) -> Any:
    return _load(context, builder, *_field(builder, part, address, name))


@extending.lower_setattr_generic(PartType)
def _set_field(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    address, typed, owner = _field(builder, signature.args[0], arguments[0], name)
    _store(builder, address, context.cast(builder, arguments[1], signature.args[1], typed), typed, owner)


@extending.lower_builtin(operator.is_, PartType, PartType)
def _is(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.icmp_unsigned("==", *arguments)


# Lists


@extending.register_model(ListType)
class _ListModel(extending.models.StructModel):
    def __init__(self, manager: Any, typed: ListType) -> None:
        members = [("items", types.CPointer(types.int64)), ("length", types.int64)]
        super().__init__(manager, typed, members)


@extending.register_model(CursorType)
class _CursorModel(extending.models.StructModel):
    def __init__(self, manager: Any, typed: CursorType) -> None:
        position = types.EphemeralPointer(types.int64)
        super().__init__(manager, typed, [("list", ListType(typed.yield_type)), ("at", position)])


def _item(builder: Any, values: Any, index: Any, item: Any) -> tuple[Any, Any, str]:
    words = builder.mul(index, _WORD(2 if isinstance(item, ListType) else 1))
    return builder.gep(builder.extract_value(values, 0), [words]), item, f"list[{item}]"


@extending.type_callable(len)
def _type_length(context: Any) -> Any:
    return lambda values: types.int64 if isinstance(values, ListType) else None


@extending.lower_builtin(len, ListType)
def _length(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.extract_value(arguments[0], 1)


@templates.infer_global(operator.getitem)
class _TypeGetItem(templates.AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        values, index = arguments
        if not isinstance(values, ListType):
            return None
        if index == types.slice2_type:
            return values(values, index)
        return values.item(values, types.int64)


@templates.infer_global(operator.setitem)
class _TypeSetItem(templates.AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        values = arguments[0]
        return types.none(values, types.int64, values.item) if isinstance(values, ListType) else None


@extending.lower_builtin(operator.getitem, ListType, types.Integer)
def _get_item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return _load(context, builder, *_item(builder, *arguments, signature.return_type))


@extending.lower_builtin(operator.setitem, ListType, types.Integer, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    values, index, value = arguments
    address, item, owner = _item(builder, values, index, signature.args[0].item)
    _store(builder, address, value, item, owner)
    return context.get_dummy_value()


@extending.lower_builtin(operator.getitem, ListType, types.SliceType)
def _get_slice(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """A view, where Python makes a copy: parts do not assign to the items of a slice."""
    values, bounds = arguments[0], context.make_helper(builder, signature.args[1], arguments[1])
    length = builder.extract_value(values, 1)
    stop = builder.select(builder.icmp_signed("<", bounds.stop, length), bounds.stop, length)
    first, _, _ = _item(builder, values, bounds.start, signature.return_type.item)
    return cgutils.make_anonymous_struct(builder, [first, builder.sub(stop, bounds.start)])


@extending.lower_builtin("getiter", ListType)
def _iterate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    position = cgutils.alloca_once_value(builder, _WORD(0))
    return cgutils.make_anonymous_struct(builder, [arguments[0], position])


@extending.lower_builtin("iternext", CursorType)
@imputils.iternext_impl(imputils.RefType.UNTRACKED)
def _next(context: Any, builder: Any, signature: Any, arguments: Any, result: Any) -> None:
    values, position = cgutils.unpack_tuple(builder, arguments[0], 2)
    index = builder.load(position)
    more = builder.icmp_signed("<", index, builder.extract_value(values, 1))
    result.set_valid(more)
    with builder.if_then(more):
        item = signature.args[0].yield_type
        result.yield_(_load(context, builder, *_item(builder, values, index, item)))
        builder.store(builder.add(index, _WORD(1)), position)

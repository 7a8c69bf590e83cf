"""Lists in compiled code: length, items, slices and iteration."""

import operator
from typing import Any

from numba import extending, types
from numba.core import cgutils, imputils
from numba.core.typing import templates

from dialogsim.engines.lowering.layout import is_flat, item_words
from dialogsim.engines.lowering.words import WORD, CursorType, ListType, load, store


def _address(builder: Any, typed: ListType, values: Any, index: Any) -> Any:
    offset = builder.mul(index, WORD(item_words(typed.annotation)))
    return builder.gep(builder.extract_value(values, 0), [offset])


def _item(context: Any, builder: Any, typed: ListType, values: Any, index: Any) -> Any:
    address = _address(builder, typed, values, index)
    if is_flat(typed.annotation):
        return address
    return load(context, builder, address, typed.item, typed.name)


@extending.type_callable(len)
def _type_length(context: Any) -> Any:
    return lambda values: types.int64 if isinstance(values, ListType) else None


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
        if isinstance(values, ListType) and not is_flat(values.annotation):
            return types.none(values, types.int64, values.item)
        return None


@extending.lower_builtin(len, ListType)
def _length(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.extract_value(arguments[0], 1)


@extending.lower_builtin(operator.getitem, ListType, types.Integer)
def _get_item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return _item(context, builder, signature.args[0], *arguments)


@extending.lower_builtin(operator.setitem, ListType, types.Integer, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    typed, (values, index, value) = signature.args[0], arguments
    store(builder, value, _address(builder, typed, values, index), typed.item, typed.name)
    return context.get_dummy_value()


@extending.lower_builtin(operator.getitem, ListType, types.SliceType)
def _get_slice(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """A view, where Python makes a copy."""
    values, bounds = arguments[0], context.make_helper(builder, signature.args[1], arguments[1])
    length = builder.extract_value(values, 1)
    stop = builder.select(builder.icmp_signed("<", bounds.stop, length), bounds.stop, length)
    first = _address(builder, signature.args[0], values, bounds.start)
    return cgutils.make_anonymous_struct(builder, [first, builder.sub(stop, bounds.start)])


@extending.lower_builtin("getiter", ListType)
def _iterate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    position = cgutils.alloca_once_value(builder, WORD(0))
    return cgutils.make_anonymous_struct(builder, [arguments[0], position])


@extending.lower_builtin("iternext", CursorType)
@imputils.iternext_impl(imputils.RefType.UNTRACKED)
def _next(context: Any, builder: Any, signature: Any, arguments: Any, result: Any) -> None:
    values, position = cgutils.unpack_tuple(builder, arguments[0], 2)
    index = builder.load(position)
    more = builder.icmp_signed("<", index, builder.extract_value(values, 1))
    result.set_valid(more)
    with builder.if_then(more):
        result.yield_(_item(context, builder, signature.args[0].values, values, index))
        builder.store(builder.add(index, WORD(1)), position)

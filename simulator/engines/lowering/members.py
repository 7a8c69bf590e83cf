"""Parts in compiled code: their fields and their methods."""

import functools
import inspect
import operator
from typing import Any, get_type_hints

from numba import extending, types
from numba.core import cgutils, compiler
from numba.core.typing import templates

import dialogsim.engines.lowering.lists  # noqa: F401 (importing it registers the lists)
from dialogsim.engines.lowering.layout import class_tag, layout_of, words_in
from dialogsim.engines.lowering.words import ADDRESS, WORD, PartType, load, numba_type, store

# Loops here are a few acts long. Vectorising and unrolling them costs more than it saves.
_ATTRIBUTES = ("noimplicitfloat", "optsize")
# Inlining every method makes compilation five times as slow, and the result no faster.
_INLINED_UP_TO_LINES = 14

_compiled: dict[tuple[Any, Any], Any] = {}


def method_at(cls: type, name: str) -> Any:
    """A compiled function that calls a method of the part at an address, on a tuple."""

    def call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        _compiled.clear()
        for attribute in _ATTRIBUTES:
            builder.function.attributes.add(attribute)
        own = signature.return_type(numba_type(cls), *signature.args[1])
        given = [
            builder.inttoptr(arguments[0], ADDRESS),
            *cgutils.unpack_tuple(builder, arguments[1]),
        ]
        result = _call((cls,), name, context, builder, own, given)
        # LLVM inlines a function that only one place can call. The last is called from outside.
        for method in list(_compiled.values())[:-1]:
            context.active_code_library.get_function(method.mangled_name).linkage = "internal"
        return result

    return extending.intrinsic(lambda typing, address, rest: (types.none(address, rest), call))


@extending.infer_getattr
class _TypeMembers(templates.AttributeTemplate):
    key = PartType

    def generic_resolve(self, part: PartType, name: str) -> Any:
        if inspect.isfunction(getattr(part.members[0], name, None)):
            return _method_type(part, name)
        field = layout_of(part.members[0]).fields.get(name)
        return numba_type(field.annotation) if field and len(part.members) == 1 else None


def _field(builder: Any, part: PartType, address: Any, name: str) -> tuple[Any, Any, str]:
    offset, annotation = layout_of(part.members[0]).fields[name]
    # The same word may be reached as a subclass's field and as its base's.
    bases = [base for base in part.members[0].__mro__ if name in inspect.get_annotations(base)]
    owner = f"{bases[-1].__name__}.{name}"
    return builder.gep(address, [WORD(offset)]), numba_type(annotation), owner


@extending.lower_getattr_generic(PartType)
def _get_member(context: Any, builder: Any, part: PartType, address: Any, name: str) -> Any:
    if name not in layout_of(part.members[0]).fields:
        return address  # a bound method is just its part
    return load(context, builder, *_field(builder, part, address, name))


@extending.lower_setattr_generic(PartType)
def _set_field(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    address, typed, owner = _field(builder, signature.args[0], arguments[0], name)
    value = context.cast(builder, arguments[1], signature.args[1], typed)
    store(builder, value, address, typed, owner)


@extending.lower_builtin(operator.is_, PartType, PartType)
def _is(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.icmp_unsigned("==", *arguments)


@functools.cache
def _method_type(part: PartType, name: str) -> Any:
    """A method takes the types that it declares, so it is compiled once. A protocol takes any."""
    hints = get_type_hints(getattr(part.members[0], name), include_extras=True)
    declared = hints.pop("return")
    returned = types.none if declared is type(None) else numba_type(declared)

    class Template(templates.AbstractTemplate):
        key = f"{part}.{name}"

        def generic(self, arguments: Any, keywords: Any) -> Any:
            taken = [
                numba_type(hint) if words_in(hint) else given
                for hint, given in zip(hints.values(), arguments, strict=True)
            ]
            return templates.signature(returned, *taken, recvr=part)

    extending.lower_builtin(Template.key, types.VarArg(types.Any))(
        functools.partial(_call, part.members, name)
    )
    return types.BoundFunction(Template, part)


def _call(
    members: tuple[type, ...], name: str, context: Any, builder: Any, signature: Any, arguments: Any
) -> Any:
    """Call the method of whichever class the part turns out to have."""
    first, others = members[0], members[1:]
    own = signature.return_type(PartType((first,)), *signature.args[1:])
    method = _compile(context, getattr(first, name), own)
    if not others:
        return context.call_internal(builder, method, own, arguments)
    result = cgutils.alloca_once(builder, context.get_value_type(signature.return_type))
    tag = load(context, builder, arguments[0], types.int64, "tag")
    with builder.if_else(builder.icmp_signed("==", tag, WORD(class_tag(first)))) as (yes, no):
        with yes:
            builder.store(context.call_internal(builder, method, own, arguments), result)
        with no:
            builder.store(_call(others, name, context, builder, signature, arguments), result)
    return builder.load(result)


def _compile(context: Any, method: Any, signature: Any) -> Any:
    """Add a method to its caller's library.

    Left to itself, Numba would optimise each method, with all that it calls, in a library of its
    own, and make machine code for each. That takes several times as long.
    """
    if (method, signature) not in _compiled:
        flags = compiler.Flags()
        flags.no_compile = flags.no_rewrites = True
        flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.error_model = "numpy"
        lines = {line for _, _, line in method.__code__.co_lines()}
        flags.forceinline = len(lines) <= _INLINED_UP_TO_LINES
        library, typing = context.active_code_library, context.typing_context
        described = compiler.compile_extra(
            typing, context, method, signature.args, signature.return_type, flags, {}, library
        ).fndesc
        for attribute in _ATTRIBUTES:
            library.get_function(described.mangled_name).add_function_attribute(attribute)
        _compiled[method, signature] = described
    return _compiled[method, signature]

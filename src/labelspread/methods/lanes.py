"""A vector of 16 floats for kernels. LLVM lowers it to the widest instructions that the processor has.

Independent problems (class × split × setting) sit side by side in a block of shape (nodes, LANES), so one sweep over
the graph serves sixteen of them. In a kernel, `+ - * /` work on vectors and scalars alike. A vector has the precision
of the block that it was loaded from; one made of scalars alone is float32.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

LANES = 16
AHEAD = 128  # entries between a prefetch and its use: enough to cover a trip to main memory
_INDEX = ir.IntType(32)


def new_block(rows: int, dtype: Any = np.float32) -> np.ndarray:
    """Zeros of shape (rows, LANES), each row starting a cache line."""
    memory = np.zeros((rows + 1) * LANES, dtype)
    start = -memory.ctypes.data % 64 // memory.itemsize
    return memory[start : start + rows * LANES].reshape(rows, LANES)


def lane_values(values: Any, dtype: Any = np.float32) -> np.ndarray:
    """A block of one row. Spare lanes repeat the values, so that they stay finite."""
    return np.resize(np.asarray(values, dtype), (1, LANES))


def padded(rows: np.ndarray) -> np.ndarray:
    """A list of rows in memory that goes on for AHEAD entries, so that a kernel may read that far past its end."""
    return np.concatenate([rows, np.zeros((AHEAD, *rows.shape[1:]), rows.dtype)])[: len(rows)]


class _Lanes(types.Type):
    def __init__(self, element: Any) -> None:
        self.element = element
        super().__init__(f"Lanes({element})")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Lanes) -> None:
        super().__init__(manager, kind, ir.VectorType(manager.lookup(kind.element).get_value_type(), LANES))


def _result(*kinds: Any) -> _Lanes:
    return next((kind for kind in kinds if isinstance(kind, _Lanes)), _Lanes(types.float32))


def _as_vector(context: Any, builder: Any, wanted: _Lanes, kind: Any, value: Any) -> Any:
    if kind == wanted:
        return value
    scalar = context.cast(builder, value, kind, wanted.element)
    first = builder.insert_element(context.get_value_type(wanted)(ir.Undefined), scalar, _INDEX(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, LANES)(None))


def _row_pointer(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    row = context.cast(builder, arguments[1], signature.args[1], types.intp)
    return builder.gep(
        builder.bitcast(data, context.get_value_type(_Lanes(signature.args[0].dtype)).as_pointer()), [row]
    )


def _is_block(kind: Any) -> bool:
    return isinstance(kind, types.Array) and kind.dtype in types.real_domain and (kind.ndim, kind.layout) == (2, "C")


@intrinsic
def load(_: Any, block: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_row_pointer(context, builder, signature, arguments), align=4)

    return (_Lanes(block.dtype)(block, row), generate) if _is_block(block) else None


@intrinsic
def store(_: Any, block: Any, row: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = _as_vector(context, builder, _Lanes(block.dtype), value, arguments[2])
        builder.store(vector, _row_pointer(context, builder, signature, arguments), align=4)

    return (types.none(block, row, value), generate) if _is_block(block) else None


@intrinsic
def prefetch(_: Any, block: Any, row: Any) -> Any:
    """Start loading a row that will be needed soon. Where the cache is small or shared, waiting for it dominates."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = builder.bitcast(_row_pointer(context, builder, signature, arguments), cgutils.voidptr_t)
        shape = ir.FunctionType(ir.VoidType(), [address.type, _INDEX, _INDEX, _INDEX])
        function = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        builder.call(function, [address, _INDEX(0), _INDEX(3), _INDEX(1)])

    return (types.none(block, row), generate) if _is_block(block) else None


@intrinsic
def choose(_: Any, mask: Any, if_set: Any, if_clear: Any) -> Any:
    """Lane k comes from `if_set` where bit k of the 16-bit mask is set."""
    result = _result(if_set, if_clear)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        bits = builder.bitcast(arguments[0], ir.VectorType(ir.IntType(1), LANES))
        pairs = zip((if_set, if_clear), arguments[1:], strict=True)
        return builder.select(bits, *(_as_vector(context, builder, result, *pair) for pair in pairs))

    return result(types.uint16, if_set, if_clear), generate


def _lanewise(emit: Callable[..., Any], *kinds: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pairs = zip(kinds, arguments, strict=True)
        return emit(builder, *(_as_vector(context, builder, signature.return_type, *pair) for pair in pairs))

    return _result(*kinds)(*kinds), generate


def _unary(emit: Callable[..., Any]) -> Any:
    return intrinsic(lambda _, a: _lanewise(emit, a))


def _binary(emit: Callable[..., Any]) -> Any:
    return intrinsic(lambda _, a, b: _lanewise(emit, a, b))


def _llvm(name: str) -> Callable[..., Any]:
    def emit(builder: Any, vector: Any) -> Any:
        symbol = f"llvm.{name}.v{LANES}{vector.type.element.intrinsic_name}"
        shape = ir.FunctionType(vector.type, [vector.type])
        return builder.call(cgutils.get_or_insert_function(builder.module, shape, symbol), [vector])

    return emit


def _arithmetic(instruction: str, *operators: Any) -> None:
    operation = _binary(lambda builder, a, b: getattr(builder, instruction)(a, b, flags=("contract",)))

    def implementation(a: Any, b: Any) -> Any:
        def apply(a: Any, b: Any) -> Any:
            return operation(a, b)

        return apply if isinstance(a, _Lanes) or isinstance(b, _Lanes) else None

    for symbol in operators:
        overload(symbol)(implementation)


splat = _unary(lambda builder, a: a)
sqrt, log, exp = _unary(_llvm("sqrt")), _unary(_llvm("log")), _unary(_llvm("exp"))
maximum = _binary(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
minimum = _binary(lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
# Zero where the first is below the second. Subnormal numbers would slow some processors a hundredfold.
zero_below = _binary(lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a.type(None), a))
_arithmetic("fadd", operator.add, operator.iadd)
_arithmetic("fsub", operator.sub, operator.isub)
_arithmetic("fmul", operator.mul, operator.imul)
_arithmetic("fdiv", operator.truediv, operator.itruediv)

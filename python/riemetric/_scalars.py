"""Single arguments in the types that the C++ module takes, so that a wrong one is named."""

from numbers import Integral, Real


def as_whole(value: object, name: str) -> int:
    if not isinstance(value, Integral) or abs(int(value)) >= 2**63:
        raise ValueError(f"{name} must be a whole number below 2**63, not {value!r}")
    return int(value)


def as_number(value: object, name: str) -> float:
    number = (
        value.item() if getattr(value, "shape", None) == () and hasattr(value, "item") else value
    )
    if not isinstance(number, Real) or (isinstance(number, int) and abs(number) > 1e308):
        raise ValueError(f"{name} must be a number, not {value!r}")
    return float(number)


def as_name(value: object, name: str) -> str:
    if not isinstance(value, str) or not value.isprintable():
        raise ValueError(f"{name} must be a name, not {value!r}")
    return value


def as_two(values: object, name: str) -> tuple[object, object]:
    sides = tuple(values) if hasattr(values, "__iter__") and not isinstance(values, str) else ()
    if len(sides) != 2:
        raise ValueError(f"{name} must be two numbers, not {values!r}")
    return sides[0], sides[1]

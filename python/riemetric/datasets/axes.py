"""Which axis of an array counts the sets, and which counts the frames of a set."""

from collections.abc import Sequence

import numpy as np

from riemetric._arrays import Array
from riemetric.datasets.dataset import ArrayAxes
from riemetric.datasets.options import ReadOptions


def _checked(axis: int, shape: tuple[int, ...], option: str) -> int:
    if not -len(shape) <= axis < len(shape):
        raise ValueError(f"the shape {shape} has no axis {axis}; count --{option} from 0")
    return axis % len(shape)


def _without(shape: tuple[int, ...], axis: int) -> tuple[int, ...]:
    return shape[:axis] + shape[axis + 1 :]


def set_counts(stored: Array, options: ReadOptions) -> dict[int | None, int]:
    """The number of sets under each axis that could count them. Cells have the axis None."""
    if stored.dtype == object:
        if options.set_axis is not None:
            raise ValueError("--set-axis does not apply to a cell array; leave it out")
        return {None: stored.size}
    given = options.set_axis
    axes = (0, stored.ndim - 1) if given is None else (_checked(given, stored.shape, "set-axis"),)
    return {axis: stored.shape[axis] for axis in axes}


def choose_set_axis(
    stored: Array, options: ReadOptions, label_count: int | None, known: ArrayAxes | None
) -> int | None:
    """The first or the last axis, whichever fits the labels or the frames that a model knows."""
    counts = set_counts(stored, options)
    axes = [axis for axis, count in counts.items() if label_count in (None, count)]
    if len(axes) > 1 and known:
        if known.set_axis is not None and stored.ndim == len(known.frame_shape) + 2:
            return known.set_axis
        sets = {axis: _without(stored.shape, axis or 0) for axis in axes}
        axes = [a for a in axes if _without(sets[a], known.frame_axis) == known.frame_shape] or [0]
    if len(axes) > 1 and (label_count is not None or known):
        raise ValueError(
            f"the sets could lie along the first or the last axis of {stored.shape}; pass "
            f"--set-axis 0 or --set-axis {stored.ndim - 1}"
        )
    if not axes:
        raise ValueError(
            f"there are {label_count} labels for sets of shape {stored.shape}; give one for each "
            "set, or name the axis that counts the sets with --set-axis"
        )
    return axes[0]


def split_sets(stored: Array, set_axis: int | None) -> list[Array]:
    # MATLAB numbers the cells of a matrix column by column.
    return list(stored.ravel("F") if set_axis is None else np.moveaxis(stored, set_axis, 0))


def _implied_frame_axes(shape: tuple[int, ...], set_axis: int | None) -> set[int]:
    """Frames come right after the sets, or right before them. Square frames are a further hint."""
    last = len(shape) - 1
    by_position = {0, last} if set_axis is None else {0 if set_axis == 0 else last}
    if len(shape) != 3 or len(set(shape)) != 2 or shape[0] == shape[2]:
        return by_position
    by_squareness = {last if shape[0] == shape[1] else 0}
    return by_squareness if set_axis is None else by_position | by_squareness


def choose_frame_axis(
    sets: Sequence[Array], set_axis: int | None, options: ReadOptions, known: ArrayAxes | None
) -> int:
    shape = sets[0].shape
    if len({frames.ndim for frames in sets}) > 1:
        raise ValueError("the sets differ in their number of dimensions; store them alike")
    if options.frame_axis is not None:
        return _checked(options.frame_axis, shape, "frame-axis")
    axes = set(np.flatnonzero(np.ptp([frames.shape for frames in sets], axis=0)).tolist())
    if len(axes) > 1:
        raise ValueError("the sets differ along several axes; bring their frames to one size")
    if not axes and known:
        axes = {axis for axis in range(len(shape)) if _without(shape, axis) == known.frame_shape}
        if not axes:
            raise ValueError(
                f"the model knows frames of shape {known.frame_shape}, but a set has shape "
                f"{shape}; bring the frames to that size, or pass --set-axis and --frame-axis"
            )
        axes = axes & {known.frame_axis} or axes
    axes = axes or _implied_frame_axes(shape, set_axis)
    if len(axes) > 1:
        raise ValueError(
            f"each set has shape {shape}, which does not tell the axis that counts its frames; "
            f"pass {' or '.join(f'--frame-axis {axis}' for axis in sorted(axes))}"
        )
    return axes.pop()

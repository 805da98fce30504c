"""Lets threadpoolctl see and limit the library's threads."""

import threadpoolctl

from riemetric import _riemetric


class _Controller(threadpoolctl.LibController):
    user_api = "riemetric"
    internal_api = "riemetric"
    filename_prefixes = ("_riemetric",)

    def get_num_threads(self) -> int:
        return _riemetric.thread_count()

    def set_num_threads(self, num_threads: int) -> None:
        _riemetric.set_thread_count(num_threads)

    def get_version(self) -> str:
        return _riemetric.version


def register() -> None:
    threadpoolctl.register(_Controller)

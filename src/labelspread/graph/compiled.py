"""How kernels are compiled, cached and spread over threads."""

import os
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numba
import platformdirs
from filelock import FileLock
from llvmlite.binding import get_host_cpu_name
from numba.core.compiler_lock import global_compiler_lock

from labelspread.graph.sources import source_digest

_compile_seconds = 0.0


def compile_seconds() -> float:
    """CPU time that this process has spent compiling or loading kernels, for timings to leave out."""
    return _compile_seconds


def kernel(function: Callable[..., Any]) -> Any:
    """Compile with numba on first call, without the GIL, into a cache that cannot go stale.

    numba misses edits to a kernel that is called from another file, so the cache folder is named after the digest of
    every imported source. It also writes without a lock, so one is taken here: of several cold jobs, one compiles.
    """
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("labelspread"))
    folder = root / f"{function.__module__}-{source_digest(function.__module__)}-{get_host_cpu_name()}"
    users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        dispatcher = numba.njit(cache=True, nogil=True, forceinline=True, error_model="numpy")(function)
    finally:
        numba.config.CACHE_DIR = users_folder
    compile_unlocked = dispatcher.compile

    def compile_locked(signature: Any) -> Any:
        global _compile_seconds
        # The lock is made here, because a forked process cannot use its parent's.
        with global_compiler_lock, FileLock(Path(dispatcher.stats.cache_path) / "lock", is_singleton=True):
            # Assigned from the earlier total, so that nested compilations count once.
            before, start = _compile_seconds, time.thread_time()
            compiled = compile_unlocked(signature)
            _compile_seconds = before + time.thread_time() - start
        return compiled

    dispatcher.compile = compile_locked
    return dispatcher


def threaded[Item, Result](work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`work` on each item, in order, on as many threads as numba is allowed (`NUMBA_NUM_THREADS`)."""
    items = list(items)
    threads = min(numba.get_num_threads(), len(items))
    if threads <= 1:
        return [work(item) for item in items]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, items))

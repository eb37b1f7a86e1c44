"""Compiling kernels with Numba. Importing this imports Numba, which takes half a second.

Numba optimises each function together with all that it calls, and makes machine code for it. For kernels that only
other kernels call, that work would be done again at every level above them, and never used. So those are kept as
unoptimised code for their callers to take in, which halves the time to compile.
"""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm
import numba
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher
from numba.core.typing.templates import infer_global

# With no allocation there is no need for reference counts, which would dominate in small nodes.
OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
# Numba refers to these only weakly.
_helpers: list[object] = []


class _Library(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        """Numba sets up its passes for each function that is only declared, too."""
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager()
                passes.run(function, builder)


class _HelperLibrary(_Library):
    def _optimize_final_module(self) -> None:
        """Set the code aside for callers. What is left to make machine code of is the variables that Numba fills in."""
        self._finalized = True
        code = self._get_module_for_linking()
        variables = [str(each) for each in code.global_variables if each.linkage == llvm.Linkage.common]
        self._final_module = llvm.parse_assembly("\n".join(variables))


class _EntryLibrary(_Library):
    def _optimize_final_module(self) -> None:
        """Once, where Numba would do it twice to remove reference counts. Nothing outside calls the helpers."""
        for function in self._final_module.functions:
            if function.linkage == llvm.Linkage.linkonce_odr:
                function.linkage = llvm.Linkage.internal
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class _Compiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        kind = _HelperLibrary if self.state.flags.no_cpython_wrapper else _EntryLibrary
        self.state.library = kind(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


class _Helper(CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        """Numba would compile the function again for each constant that it is called with."""
        return super().get_call_template(tuple(map(numba.types.unliteral, arguments)), keywords)


def register(helper: Callable[..., Any], source: Callable[..., Any], inlined: bool) -> None:
    """Compiled code gets `source` for the helper. `register_jitable` would compile it for each kind of caller."""
    options = OPTIONS | {"nopython": True, "forceinline": inlined, "no_cpython_wrapper": True}
    _helpers.append(_Helper(source, targetoptions=options, pipeline_class=_Compiler))
    infer_global(helper, numba.typeof(_helpers[-1]))


def compiled(function: Callable[..., Any], arguments: tuple[Any, ...], folder: Path | None) -> Callable[..., Any]:
    """Loaded from the folder, or else compiled and saved there."""
    result = numba.njit(nogil=True, pipeline_class=_Compiler, **OPTIONS)(function)
    if folder:
        theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        # Numba lets through whatever reading, unpickling or writing a file raises. Loading here, ahead of the
        # call, keeps that apart from the kernel's own errors. An error in compiling is raised again by the call.
        with suppress(Exception):
            cached = numba.njit(nogil=True, pipeline_class=_Compiler, cache=True, **OPTIONS)(function)
            cached.compile(tuple(map(numba.typeof, arguments)))
            result = cached
        numba.config.CACHE_DIR = theirs
    return result  # type: ignore[no-any-return]

"""numba, used only to turn Python into LLVM IR.

Left to itself, it links a copy of every function into each of its callers and makes machine code of
them all. That would be half of a compile, and none of it is wanted.
"""

from collections.abc import Iterable
from typing import Any

import llvmlite.binding as llvm
from numba.core.codegen import JITCodeLibrary, JITCPUCodegen


class _UnlinkedLibrary(JITCodeLibrary):  # type: ignore[misc]
    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, _name: str) -> int:
        return 0

    def gather(self, found: dict[Any, str]) -> None:
        """Its IR, and that of all that it calls."""
        if self not in found:
            found[self] = str(self._final_module)
            for library in self._linking_libraries:
                library.gather(found)


def make_no_machine_code() -> None:
    """For the rest of this process."""
    JITCPUCodegen._library_class = _UnlinkedLibrary  # noqa: SLF001
    JITCPUCodegen.set_env = lambda *_: None


def link(dispatchers: Iterable[Any]) -> Any:
    """One module of these functions and all that they call."""
    found: dict[Any, str] = {}
    for dispatcher in dispatchers:
        (compiled,) = dispatcher.overloads.values()
        compiled.library.gather(found)
    # Inlining turns each `noalias` into metadata, which tells LLVM nothing here and slows it badly.
    module, *others = (llvm.parse_assembly(ir.replace(" noalias ", " ")) for ir in found.values())
    for other in others:
        module.link_in(other)
    return module

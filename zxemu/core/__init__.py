"""Everything that is compiled. It knows no guest files, no pygame and no wall clock.

Functions take the whole machine, as a record called `z`.

The `state` modules, `records`, `native` and `cache` import no numba: they are all that a running
emulator loads. The other modules are imported only by `compiler`, in a process of its own.
"""

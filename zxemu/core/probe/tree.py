"""Growing a profile's call tree, by keeping a shadow of the CPU's stack."""

from zxemu.core.build.jit import inline, widen
from zxemu.core.probe.state import TREE_DEPTH, TREE_NODES, Activity, Node, Probe, Tree
from zxemu.core.probe.stepping import is_indirect_jump, is_return
from zxemu.core.z80.bus import locate
from zxemu.core.z80.state import Cpu

_LAST_NODE = TREE_NODES - 1
_SAME_STACK_BYTES = 0x100  # if SP is farther than this above a return address, it has been switched


@inline
def grow_tree(z: Cpu, probe: Probe, code: int, sp: int, tstates: int) -> None:
    """After a step, given the code at PC and SP from before it."""
    tree = probe.tree
    if probe.activity == Activity.INTERRUPT.value:
        _close_calls_below(tree, sp)
        _open_call(z, tree, _innermost_call(tree), Node.INTERRUPT.value)
    caller = _innermost_call(tree)
    node = _child(tree, caller, Node.INSTRUCTION.value, probe.address & 0xFFFF, probe.location)
    tree.tstates[node & _LAST_NODE] += tstates
    if node == caller:
        tree.overflow_tstates += tstates
    if probe.activity == Activity.INSTRUCTION.value:
        if _is_call(code) and z.sp == (sp - 2) & 0xFFFF:
            if _close_calls_below(tree, sp):  # they dropped their return addresses, and went on
                caller = _innermost_call(tree)
                node = _child(tree, caller, Node.INSTRUCTION.value, probe.address, probe.location)
            _open_call(z, tree, node, Node.CALL.value)
        elif (is_return(code) and z.sp != sp) or is_indirect_jump(code):
            _close_calls_below(tree, z.sp)


@inline
def _is_call(code: int) -> bool:
    """CALL, CALL cc or RST."""
    return code & 0xFF == 0xCD or code & 0xC7 == 0xC4 or code & 0xC7 == 0xC7


@inline
def _innermost_call(tree: Tree) -> int:
    return widen(tree.open_nodes[(tree.depth - 1) & (TREE_DEPTH - 1)]) if tree.depth else 0


@inline
def _open_call(z: Cpu, tree: Tree, parent: int, kind: int) -> None:
    if tree.depth < TREE_DEPTH:
        pc, level = z.pc & 0xFFFF, tree.depth & (TREE_DEPTH - 1)
        tree.open_nodes[level] = _child(tree, parent, kind, pc, locate(z, pc))
        tree.open_sps[level] = z.sp
        tree.depth += 1


@inline
def _close_calls_below(tree: Tree, sp: int) -> bool:
    """A call is over once its return address is off the stack, and so are those that it made."""
    for level in range(tree.depth):
        if 0 < (sp - widen(tree.open_sps[level & (TREE_DEPTH - 1)])) & 0xFFFF <= _SAME_STACK_BYTES:
            tree.depth = level
            return True
    return False


@inline
def _child(tree: Tree, parent: int, kind: int, address: int, location: int) -> int:
    """Found or made. It is the parent itself if the tree is full."""
    hashed = (parent * 0x9E37 + location) & _LAST_NODE
    node = widen(tree.first_with_hash[hashed]) & _LAST_NODE
    while node:
        is_same_place = tree.locations[node] == location and tree.addresses[node] == address
        if is_same_place and tree.parents[node] == parent and tree.kinds[node] == kind:
            return node
        node = widen(tree.next_with_hash[node]) & _LAST_NODE
    if tree.last_node >= _LAST_NODE:
        return parent
    tree.last_node += 1
    node = tree.last_node & _LAST_NODE
    tree.parents[node], tree.kinds[node], tree.tstates[node] = parent, kind, 0
    tree.addresses[node], tree.locations[node] = address, location
    tree.next_with_hash[node], tree.first_with_hash[hashed] = tree.first_with_hash[hashed], node
    return node

"""Debug files say where a line's code starts. It ends where something else starts."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable

from zxemu.formats.symbols.contents import Span

LONGEST_INSTRUCTION_BYTES = 4


def clipped(spans: list[Span], boundaries: Iterable[tuple[int, int | None]]) -> list[Span]:
    """Each span, cut short at the next span or boundary (an address and a bank) in its bank."""
    stops: dict[int | None, list[int]] = defaultdict(lambda: [0x10000])
    for address, bank in {*boundaries, *((span.address, span.bank) for span in spans)}:
        stops[bank].append(address)
    for addresses in stops.values():
        addresses.sort()

    def room_bytes(span: Span) -> int:
        return stops[span.bank][bisect_right(stops[span.bank], span.address)] - span.address

    return [span._replace(size_bytes=min(span.size_bytes, room_bytes(span))) for span in spans]

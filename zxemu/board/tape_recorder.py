"""Appending saved blocks to a tape file, which other machines may be saving to as well."""

import os
from pathlib import Path

from zxemu.files import write_file
from zxemu.formats.reading import read
from zxemu.formats.tape.blocks import DataBlock, RomBlock
from zxemu.formats.tape.contents import Block, Header, Tape
from zxemu.formats.writing import append_blocks, encode
from zxemu.locks import taking_turns


class TapeRecorder:
    def __init__(self, file: Path) -> None:
        self.file = file
        self._size_bytes: int | None = None  # as this recorder left the file

    def add(self, block: RomBlock, header: DataBlock | None) -> None:
        """`header` is the block's own, which was added just before."""
        with taking_turns(self.file):
            was_interrupted = self._size_bytes is not None and self._size_bytes < self._size_now()
            if not (header and was_interrupted and self._insert_after(header, block)):
                append_blocks(self.file, [block])
            self._size_bytes = self._size_now()

    def _size_now(self) -> int:
        return self.file.stat().st_size if os.path.exists(self.file) else 0

    def _insert_after(self, header: DataBlock, block: RomBlock) -> bool:
        """Data loads only from straight after its header, so later saves move down."""
        content = read(self.file).content
        blocks = list(content.blocks) if isinstance(content, Tape) else []
        for index, found in reversed(list(enumerate(blocks))):
            is_ours = isinstance(found, DataBlock) and found.data == header.data
            if is_ours and not any(_is_data(b, header) for b in blocks[index + 1 : index + 2]):
                blocks.insert(index + 1, block)
                write_file(self.file, encode(Tape(blocks), self.file))
                return True
        return False


def _is_data(block: Block, header: DataBlock) -> bool:
    """Whether it is what the header announces, with a flag and a checksum around it."""
    announced = Header.parse(header.data)
    if not announced or not isinstance(block, DataBlock) or Header.parse(block.data):
        return False
    return len(block.data) == announced.length + 2

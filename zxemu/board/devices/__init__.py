"""A module for each device. `zxemu.board.assembly` has the table of them."""

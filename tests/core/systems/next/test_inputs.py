import pytest

from tests.assembling import read_port, write_port
from tests.blank import blank


def keys_held(zx, half_row):
    return ~read_port(zx, 0xFFFE ^ 0x100 << half_row) & 0x1F


@pytest.fixture
def zx():
    return blank("next")


def test_the_first_pad_starts_as_a_kempston_on_its_port_alone(zx):
    zx.joystick(1).set("up", "fire")
    assert [read_port(zx, port) for port in (0x1F, 0x1B, 0x37)] == [0x18, 0xFF, 0xFF]
    zx.nextregs[0x82] = 0xBF
    assert read_port(zx, 0x1F) == 0xFF


@pytest.mark.parametrize(
    ("pad", "modes", "port", "value"),
    [(1, 0x40, 0x1F, 0x21), (1, 0x48, 0x1F, 0xE1), (1, 0x08, 0x37, 0x21), (2, 0x22, 0x37, 0xE1)],
)
def test_kempston_and_md_modes(zx, pad, modes, port, value):
    zx.nextregs[5] = modes
    zx.joystick(pad).set("right", "c", "a", "start", "x", "mode")
    assert read_port(zx, port) == value
    assert zx.nextregs[0xB2] == 0x09 << 4 * (pad - 1)
    assert not any(keys_held(zx, half_row) for half_row in range(8))


def test_keys_follow_the_mode_while_a_stick_is_held(zx):
    zx.joystick(1).set("left")
    for modes, held in ((0x00, (1, 0)), (0x80, (16, 0)), (0xC0, (0, 16))):  # 1, 5 and 6
        zx.nextregs[5] = modes
        assert (keys_held(zx, 3), keys_held(zx, 4)) == held
    zx.nextregs[0x0B] = 0x80
    assert keys_held(zx, 4) == 0


def test_the_chosen_kind_outlasts_a_reset_and_a_programs_outlasts_saving(tmp_path):
    zx = blank("next", joystick="cursor")
    zx.reset()
    assert zx.nextregs[5] & 0xFA == 0x80
    zx.nextregs[5] = 0xC0
    zx.joystick(1).set("left")
    zx.save(tmp_path / "a.zxstate")
    loaded = blank("next")
    loaded.load(tmp_path / "a.zxstate")
    assert (loaded.nextregs[5], keys_held(loaded, 4)) == (0xC0, 16)


def test_a_program_gives_a_pad_its_own_keys(zx):
    for number, value in ((5, 0x32), (0x28, 128), (0x29, 16), (0x2B, 0o50), (0x2B, 0o75)):
        zx.nextregs[number] = value
    zx.joystick(2).set("right", "left")  # P, and the extended key LEFT
    assert [keys_held(zx, half_row) for half_row in (5, 0, 3)] == [1, 1, 16]
    zx.nextregs[0x68] = 0x10
    assert [keys_held(zx, half_row) for half_row in (5, 0, 3)] == [1, 0, 0]
    assert zx.nextregs[0xB0] == 0x02


@pytest.mark.parametrize(
    ("key", "bits"), [("7", (0, 0)), ("UP", (0x08, 0)), (";", (0x80, 0)), ("DELETE", (0, 0x80))]
)
def test_extended_keys(zx, key, bits):
    zx.key_down(*zx.chord_for(key))
    assert (zx.nextregs[0xB0], zx.nextregs[0xB1]) == bits


@pytest.mark.parametrize("addons", [(), ("mouse",)])
def test_the_mouse_is_built_in(addons):
    zx = blank("next", addons=addons)
    zx.mouse.move(5, 2)
    zx.mouse.scroll(3)
    zx.mouse.set("left")
    assert [read_port(zx, port) for port in (0xFBDF, 0xFFDF, 0xFADF)] == [5, 0xFE, 0x3D]
    zx.nextregs[0x0A] = 0x08
    assert read_port(zx, 0xFADF) == 0x3E
    zx.nextregs[0x83] = 0x1F
    zx.joystick(1).set("down")
    assert read_port(zx, 0xFADF) == 0x04  # now the Kempston port's other address


def test_a_uart_sends_at_its_pace_and_receives_nothing(zx):
    assert [read_port(zx, port) for port in (0x133B, 0x143B, 0x153B, 0x163B)] == [0x10, 0, 0, 0x18]
    write_port(zx, 0x133B, 0x55)
    zx.run(tstates=2100)  # of the 2430 ticks that ten bits take at 115200 baud
    assert read_port(zx, 0x133B) == 0
    zx.run(tstates=300)
    assert read_port(zx, 0x133B) == 0x10


def test_a_uarts_queue_fills(zx):
    write_port(zx, 0x153B, 0x57)
    assert read_port(zx, 0x153B) == 0x47
    for count in range(1, 66):
        write_port(zx, 0x133B, 0)
        assert read_port(zx, 0x133B) == (0x02 if count == 65 else 0)


def test_i2c_reads_back_its_own_lines(zx):
    write_port(zx, 0x113B, 0)
    assert (read_port(zx, 0x103B), read_port(zx, 0x113B)) == (0xFF, 0xFE)

import pygame
import pytest

from tests.player.puppet import key_events

SHIFT, CTRL = pygame.KMOD_LSHIFT, pygame.KMOD_LCTRL


def keys_by_frame(window, frames):
    seen = []
    for _ in range(frames):
        window.run(1)
        seen.append(set(window.player.keyboard.feeder.keys_down))
    return seen


def as_a_game(window):
    """Leave the ROM for a loop that stores all eight half-rows, inverted, from 9000."""
    # di; again: ld hl,9000; ld bc,fefe; row: in a,(c); cpl; and 31; ld (hl),a; inc hl;
    # rlc b; jr c,row; jr again
    code = bytes.fromhex("f3 210090 01fefe ed78 2f e61f 77 23 cb00 38f5 18ed")
    window.machine.memory[0x8000 : 0x8000 + len(code)] = code
    window.machine.cpu.pc = 0x8000
    window.run(10)
    return lambda: bytes(window.machine.memory[0x9000:0x9008]).hex(" ")


@pytest.mark.parametrize(
    ("model", "typed", "shown"),
    [
        ("48k", 'p"Hello, 1+1=2? [aa]";1100\n', "Hello, 1+1=2? [aa]1100"),
        ("ts2068", 'p"Hello, 1+1=2?";1100\n', "Hello, 1+1=2?1100"),
        ("128k", '\nprint "Hello, 1+1=2?";1100\n', "Hello, 1+1=2?1100"),
        ("zx80", 'o"hello, 1+1=2?";1100\n', "HELLO, 1+1=2?1100"),
        ("zx81", 'p"hello, 1+1=2?";1100\n', "HELLO, 1+1=2?1100"),
    ],
)
def test_a_line_typed_within_one_frame_loses_nothing(start, model, typed, shown):
    window = start(model)
    if model == "128k":
        window.tap("DOWN")
    window.type(typed)
    window.run_until(shown)


@pytest.mark.parametrize(("model", "print_key"), [("48k", "p"), ("zx80", "o"), ("zx81", "p")])
@pytest.mark.parametrize("frames_apart", [1, 3, 5])
def test_overlapping_presses_lose_nothing(start, model, print_key, frames_apart):
    window = start(model)
    window.type(f'{print_key}"')
    held = None
    for letter in "bookkeeper":
        if held == letter:
            window.up(letter.upper())
        window.down(letter.upper(), letter)
        window.run(frames_apart)
        if held and held != letter:
            window.up(held.upper())
        held = letter
    window.up("R")
    window.type('";1+1\n')
    window.run_until("bookkeeper2" if model == "48k" else "BOOKKEEPER2")


@pytest.mark.parametrize(("model", "print_key"), [("48k", "p"), ("zx80", "o"), ("zx81", "p")])
def test_backspace_and_the_arrows_edit(start, model, print_key):
    window = start(model)
    window.type(f"{print_key}1394")
    for key in ("LEFT", "BACKSPACE", "LEFT"):
        window.tap(key)
    window.type("2\n")
    window.run_until("1234 ")


def test_a_program_that_polls_never_sees_a_key_without_its_shift(start):
    window = start()
    window.machine.basic.enter('10 LET k$=INKEY$: IF k$="5" OR k$="p" THEN STOP')
    window.machine.basic.enter('20 LET n=n+(k$<>""): GO TO 10')
    window.machine.basic.enter("LET n=0: GO TO 10")
    seen = []
    for _ in range(60):
        window.tap("LEFT")
        window.type('"')
        seen += keys_by_frame(window, 12)
    assert window.machine.basic.variables["n"] > 100
    assert "STOP" not in window.machine.screen.text()
    assert {"5"} not in seen and {"P"} not in seen


@pytest.mark.parametrize(("model", "report"), [("48k", "L BREAK"), ("zx81", "D/10")])
def test_escape_breaks_at_once_even_behind_waiting_keys(start, model, report):
    window = start(model)
    window.machine.basic.enter("10 GOTO 10")
    window.type("r\n")
    window.run(60)
    window.type("123")
    window.tap("ESCAPE")
    window.run_until(report, pictures=40)


def test_a_long_last_press_does_not_rush_the_keys_before_it(start):
    window = start("zx81")
    window.type("p1100+11")
    window.down("RETURN")
    window.run_until("1111 ")


def test_caps_lock_and_other_alphabets_do_not_interfere(start):
    window = start()
    window.type('p"')
    window.tap("A", "A", pygame.KMOD_CAPS)
    window.tap("B", "b", pygame.KMOD_CAPS | SHIFT)
    window.tap("C", "с")  # Cyrillic
    window.tap("2", "é")  # French; it must not become a 2
    window.send(pygame.Event(pygame.TEXTINPUT, text='"'))  # composed from a dead key
    window.type(";7\n")
    window.run_until("aBc7")


def test_control_and_tab_reach_the_keywords(start):
    window = start()
    window.type("p")
    window.tap("S", mod=CTRL)
    window.tap("TAB")
    window.type("m")
    window.run_until("PRINT NOT PI")


def test_the_hosts_auto_repeat_is_left_to_the_rom(start):
    window = start()
    window.down("1", "1")
    window.run(1)
    window.send(*[pygame.Event(pygame.TEXTINPUT, text="1")] * 5)
    window.up("1")
    window.run(100)
    assert window.machine.screen.text().count("1") == 1


def test_a_game_gets_keys_together_and_at_once(start):
    window = start()
    half_rows = as_a_game(window)
    window.down("Q", "q")
    window.down("P", "p")
    window.run(1)
    assert half_rows() == "00 00 01 00 00 01 00 00"


def test_positional_keys_ignore_the_layout_and_shifts_are_keys(start):
    window = start()
    half_rows = as_a_game(window)
    window.tap("F1", mod=SHIFT)
    window.down("Q", "a")  # a French keyboard
    window.down("LSHIFT")
    window.down("RCTRL")
    window.run(2)
    assert half_rows() == "01 00 01 00 00 00 00 02"


def test_losing_focus_releases_everything(start):
    window = start()
    half_rows = as_a_game(window)
    window.down("LEFT")
    window.down("PAGEDOWN")
    window.run(2)
    assert half_rows() == "01 00 00 10 00 00 00 00"
    window.send(pygame.Event(pygame.WINDOWFOCUSLOST))
    window.run(5)
    assert half_rows() == "00 00 00 00 00 00 00 00"
    assert not window.player.controls.held


def test_a_key_released_under_a_menu_does_not_stick(start):
    window = start()
    half_rows = as_a_game(window)
    window.down("Q", "q")
    window.run(5)
    window.tap("F4")
    window.send(*key_events("Q")[1])
    window.tap("ESCAPE")
    window.run(2)
    assert half_rows() == "00 00 00 00 00 00 00 00"


def test_paste_types_the_clipboard_and_escape_stops_it(start, monkeypatch):
    monkeypatch.setattr(pygame.scrap, "get_text", lambda: "PRINT 6*7\r\n" + "PAUSE 0\n" + "1" * 500)
    window = start()
    window.tap("V", mod=CTRL)
    window.run_until("42")
    window.tap("ESCAPE")
    window.run(200)
    assert window.machine.screen.text().count("1") < 5


def test_the_drawn_keyboard_takes_clicks_and_latches_shifts(start):
    window = start()
    window.tap("F1")
    window.pixels()
    for name in ("P", "6", "SYM", "B", "CAPS", "SYM", "M", "ENTER"):
        window.click(window.player.controls.overlay._key_places[name])
    window.run_until("18.849556")

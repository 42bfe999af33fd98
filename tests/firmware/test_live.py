"""`zx.basic` on every model's real ROM."""

import pickle
import re

import pytest

from tests.basic.helpers import machine, program_of, zxemu
from tests.outside import media
from zxemu import Machine
from zxemu.errors import BasicError, FormatError, Timeout
from zxemu.firmware.basic import stored_program
from zxemu.models import MODELS

every_model = pytest.mark.parametrize("model", MODELS)
with_menus = pytest.mark.parametrize("model", ["128k", "plus2", "plus2a", "plus3"])
PROGRAM = """\
10 LET T=0
20 FOR I=1 TO 10
30 LET T=T+I*I
40 NEXT I
50 LET W$="SUM, £"
60 PRINT W$;T
"""


@every_model
def test_enter_run_and_read(model):
    zx = machine(model)
    zx.basic.enter("\n".join(reversed(PROGRAM.splitlines())))
    assert zx.basic.listing() == PROGRAM
    assert stored_program(zx._board)[0] == program_of(PROGRAM, MODELS[model].dialect)
    assert zx.basic.execute("RUN") == ("0", "OK", 60)
    assert zx.basic.variables == {"t": 385, "i": 11, "w$": "SUM, £"}
    assert zx.basic.variables.loops["i"] == (10, 1)
    assert "SUM, £385" in zx.screen.text()
    assert pickle.loads(pickle.dumps(zx)).basic.variables["T"] == 385


@every_model
def test_lines_are_replaced_and_deleted(model):
    zx = machine(model)
    zx.basic.execute("10 CLS\n20 CLS\n10 STOP\n20")
    assert zx.basic.listing() == "10 STOP\n"
    assert zx.basic.execute("RUN") == ("9", "STOP statement", 10)
    zx.basic.execute("NEW")
    assert zx.basic.listing() == ""
    assert zx.basic.execute("LET A=1").line == 0


@every_model
def test_error_reports(model):
    zx = machine(model)
    zx.basic.enter("25 PRINT NOWHERE")
    for command, line in (("RUN", 25), ("PRINT Q", 0)):
        with pytest.raises(BasicError) as error:
            zx.basic.execute(command)
        assert (error.value.code, error.value.line) == ("2", line)
        assert error.value.message == "Variable not found"
    before = zx.tstates
    with pytest.raises(BasicError):
        zx.basic.wait_for_report()
    assert zx.tstates == before


@every_model
@pytest.mark.parametrize("number", ["", "10 "])
def test_refused_lines_leave_the_editor_usable(model, number):
    zx = machine(model)
    zx.basic.enter("5 STOP")
    # What zxemu cannot parse may be NextBASIC, so a Next's ROM is asked.
    complaint = "rejects" if model == "next" else f"column {7 + len(number)}, expected a value"
    with pytest.raises(BasicError, match=complaint):
        zx.basic.enter(number + "PRINT *")
    with pytest.raises(BasicError, match="the ROM's syntax check") as error:
        zx.basic.enter(number + r"\{verbatim}\{PRINT}*")
    assert error.value.code == "C"
    zx.basic.execute("LET A=7")
    assert (zx.basic.listing(), zx.basic.variables["a"]) == ("5 STOP\n", 7)


@every_model
def test_a_line_longer_than_the_screen(model):
    zx = machine(model)
    zx.basic.enter(f'10 LET A$="{"AB" * 500}"\n20 LET B=2')
    zx.basic.execute("RUN")
    assert zx.basic.variables == {"a$": "AB" * 500, "b": 2}


@every_model
def test_graphics_and_controls_in_a_line(model):
    zx, dialect = machine(model), MODELS[model].dialect
    text = r"%A%K\,,▞" if dialect.startswith("zx") else r"\a\u▞©\{i2p6}"
    line = rf'10 PRINT "{text}\{{THEN}}"'
    zx.basic.enter(line)
    assert stored_program(zx._board)[0] == program_of(line, dialect)


@pytest.mark.parametrize(
    ("model", "code"), [("48k", "0E"), ("128k", "16"), ("zx80", "48"), ("zx81", "7F")]
)
def test_bytes_that_would_crash_the_editor_are_refused(model, code):
    with pytest.raises(BasicError, match=f"byte {code}"):
        machine(model).basic.enter(f"10 REM \\{code}")


@pytest.mark.parametrize(("model", "ram"), [("16k", None), ("zx80", 1), ("zx81", 1)])
def test_filling_the_memory(model, ram):
    zx = machine(model, ram)
    entered = ""
    with pytest.raises(BasicError, match="no room"):
        for number in range(1, 100):
            line = f"{number} PRINT " + "+".join("1" * (10 if ram else 100)) + "\n"
            zx.basic.enter(line)
            entered += line
    assert zx.basic.listing() == entered
    assert len(entered) > 100


@every_model
def test_a_running_program_is_not_the_prompt(model):
    zx = machine(model)
    zx.basic.enter("10 INPUT A\n20 GO TO 20\nRUN")
    with pytest.raises(Timeout, match="did not come to its prompt"):
        zx.basic.enter("CLS", timeout=1)
    assert zx.basic.line == 10
    zx.type("42\n")
    with pytest.raises(Timeout, match="did not give its report"):
        zx.basic.wait_for_report(timeout=1)
    assert (zx.basic.line, zx.basic.variables["a"]) == (20, 42)


@every_model
def test_the_first_prompt_is_no_report(model):
    with pytest.raises(Timeout):
        machine(model).basic.wait_for_report(timeout=0.2)


@every_model
def test_half_typed_text_is_dropped(model):
    zx = machine(model)
    zx.basic.enter("10 STOP")
    zx.type("123")
    zx.basic.execute("LET A=1")
    assert zx.basic.listing() == "10 STOP\n"


@pytest.mark.parametrize("model", ["48k", "plus3", "ts2068", "zx81"])
def test_every_kind_of_variable(model):
    zx = machine(model)
    zx.basic.execute(
        'DIM m(2,3)\nLET m(2,1)=-2.25\nDIM g$(2,3)\nLET g$(2)="AB"\nDIM f$(2)\n'
        'LET high score=-1E10\nLET n=-7\nLET q$="A""B"\nFOR k=9 TO 1 STEP -2'
    )
    variables = zx.basic.variables
    assert variables == {
        "m()": [[0, 0, 0], [-2.25, 0, 0]], "g$()": ["   ", "AB "], "f$()": "  ",
        "highscore": -1e10, "n": -7, "q$": 'A"B', "k": 9,
    }  # fmt: skip
    assert (variables["F$"], variables.loops["k"]) == ("  ", (1, -2))
    assert "x" not in variables


def test_zx80_variables():
    zx = machine("zx80")
    zx.basic.execute('DIM A(2)\nLET A(0)=-5\nLET TOTAL=32767\nLET B$=""')
    assert zx.basic.variables == {"a()": [-5, 0, 0], "total": 32767, "b$": ""}


def test_zx81_in_fast_mode():
    zx = machine("zx81")
    zx.basic.execute("FAST")
    zx.basic.enter(PROGRAM)
    with pytest.raises(BasicError, match="syntax check"):
        zx.basic.enter(r"\{verbatim}\{PRINT}*")
    assert zx.basic.execute("RUN").line == 60
    assert "SUM, £385" in zx.screen.text()


def test_live_variables_settle_doubtful_names():
    zx = machine("48k")
    zx.basic.execute("LET t=0: LET cost=5")
    zx.basic.execute("LET a=cost: LET b=SINt")
    assert (zx.basic.variables["a"], zx.basic.variables["b"]) == (5, 0)


def test_enter_is_not_seen_by_the_program():
    zx = machine("48k")
    zx.basic.execute("LET k$=INKEY$")
    assert zx.basic.variables["k$"] == ""


@with_menus
def test_variables_above_the_editors_bank(model, tmp_path):
    zx = machine(model)
    zx.basic.execute("DIM a$(30000): LET z=9")
    assert zx.basic.variables["z"] == 9
    zx.save(tmp_path / "a.tap")
    zx.load(tmp_path / "a.tap")
    zx.basic.wait_for_report()
    assert zx.basic.variables["z"] == 9


@with_menus
@pytest.mark.parametrize("downs", [2, 3])
def test_from_the_calculator_and_48_basic(model, downs):
    zx = machine(model)
    for key in ["DOWN"] * downs + ["ENTER"]:
        zx.press(key)
    zx.basic.enter(PROGRAM)
    zx.basic.execute("RUN")
    assert zx.basic.variables["t"] == 385


@with_menus
def test_128k_keywords_and_reports(model):
    zx = machine(model)
    with pytest.raises(BasicError, match="k Invalid note name"):
        zx.basic.execute('PLAY "z"')
    zx.basic.execute("SPECTRUM")
    with pytest.raises(BasicError, match="Spectrum 48K BASIC"):
        zx.basic.execute('PLAY "a"')


def test_a_disk_error_has_its_message():
    zx = machine("plus3")
    with pytest.raises(BasicError, match="File not found"):
        zx.basic.execute('LOAD "m:none"')
    with pytest.raises(Timeout, match="Retry"):
        zx.basic.execute('CAT "a:"', timeout=20)
    zx.press("C")
    with pytest.raises(BasicError, match="Drive not ready"):
        zx.basic.wait_for_report()


def test_on_err_swallows_a_report():
    zx = machine("ts2068")
    zx.basic.enter("10 ON ERR GO TO 30\n20 PRINT q\n30 ON ERR RESET : LET f=FREE")
    assert zx.basic.execute("RUN").line == 30
    assert 38_000 < zx.basic.variables["f"] < 38_652


@every_model
def test_a_listing_runs_by_itself(model, tmp_path):
    zx = machine(model)
    (tmp_path / "sum.bas").write_text(PROGRAM, "utf-8")
    zx.load(tmp_path / "sum.bas")
    assert zx.basic.wait_for_report() == ("0", "OK", 60)
    assert "SUM, £385" in zx.screen.text()
    zx.basic.execute("LET T=T+1")
    assert zx.basic.variables["t"] == 386


@pytest.mark.parametrize(("model", "tape"), [("48k", "a.tap"), ("zx81", "a.p")])
def test_a_tape_that_only_loads_reports_0(model, tape, tmp_path):
    zx = machine(model)
    (tmp_path / "sum.bas").write_text(PROGRAM, "utf-8")
    zxemu("build", tmp_path / "sum.bas", "-o", tmp_path / tape)
    zx.load(tmp_path / tape)
    assert zx.basic.wait_for_report() == ("0", "OK", 0)
    assert (zx.basic.listing(), zx.basic.variables) == (PROGRAM, {})


@pytest.mark.parametrize(
    ("model", "tape", "address"),
    [
        ("48k", "a.tap", 23760),
        ("ts2068", "a.tap", 26715),
        ("zx80", "a.o", 16427),
        ("zx81", "a.p", 16514),
    ],
)
def test_machine_code_in_a_rem_runs(model, tape, address, tmp_path):
    zx = machine(model)
    (tmp_path / "a.bas").write_text(f"10 LET A=USR({address})")
    (tmp_path / "a.bin").write_bytes(bytes.fromhex("212a00 44 4d c9"))  # HL = BC = 42
    arguments = ["--model", model, "--rem", tmp_path / "a.bin"]
    zxemu("build", tmp_path / "a.bas", "-o", tmp_path / tape, *arguments)
    zx.load(tmp_path / tape, autorun=False)
    zx.basic.wait_for_prompt()
    assert "REM" not in zx.screen.text()
    zx.basic.execute("RUN")
    assert zx.basic.variables["a"] == 42


@pytest.mark.parametrize(
    ("model", "ram"),
    [
        ("16k", None),
        ("48k", None),
        ("plus3", None),
        ("ts2068", None),
        ("zx80", 1),
        ("zx81", 1),
        ("zx81", 16),
    ],
)
def test_the_largest_program_that_builds_also_runs(model, ram, tmp_path):
    zx = machine(model, ram)
    listing = tmp_path / "a.bas"
    listing.write_text(f"1 STOP\n2 REM {'X' * 50_000}")
    with pytest.raises(FormatError, match="too large") as error:
        zx.load(listing)
    spare_bytes = int(re.search(r"room for (\d+)", str(error.value))[1])
    spare_bytes -= len(program_of("1 STOP\n2 REM", MODELS[model].dialect))
    listing.write_text(f"1 STOP\n2 REM {'X' * spare_bytes}")
    zx.load(listing)
    assert zx.basic.wait_for_report() == ("9", "STOP statement", 1)


@pytest.mark.parametrize(
    ("model", "name"), [("48k", "a.z80"), ("128k", "a.szx"), ("zx81", "a.zxstate")]
)
def test_a_snapshot_lists(model, name, tmp_path):
    zx = machine(model)
    zx.basic.enter(PROGRAM)
    zx.save(tmp_path / name)
    assert zxemu("list", tmp_path / name).stdout_bytes.decode() == PROGRAM


def test_a_zx80_with_the_zx81s_rom():
    zx = Machine("zx80", rom=media("roms/zx81.edition3.rom"))
    zx.basic.execute("LET A=1/4")
    assert zx.basic.variables["a"] == 0.25

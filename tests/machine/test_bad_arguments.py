"""An argument of the wrong type is a UsageError, on every public call."""

import pytest

import zxemu
from tests.blank import blank
from zxemu.debug import disassemble

CALLS = """
    zxemu.Machine(X)  zxemu.Machine(ram=X)  zxemu.Machine(rom=X)  zxemu.Machine(joystick=X)
    zxemu.Machine(refresh_hz=X)  zxemu.Machine(sample_rate=X)  zxemu.open(X)  zxemu.open("demo",X)
    zx.load(X)  zx.save(X)  zx.save("a.z80",z80_version=X)
    zx.run(X)  zx.run(seconds=X)  zx.run(tstates=X)  next(zx.frames(X))
    zx.run_until(X)  zx.run_until(text=X)  zx.run_until(pc=X)  zx.run_until(pc=0,timeout=X)
    zx.call(X)  zx.call(0,a=X)  zx.call(0,X)
    zx.press(X)  zx.press("A",frames=X)  zx.key_down(X)  zx.key_up(X)  zx.type(X)  zx.typing(X)
    zx.chord_for(X)  zx.joystick(X)  zx.joystick().set(X)
    setattr(zx,"joystick_kind",X)  setattr(zx,"frame_tstates",X)  setattr(zx.cpu,"a",X)
    zx.memory[X]  zx.memory[X:5]  zx.memory.__setitem__(0,X)  zx.memory.__setitem__(X,0)
    zx.screen.cell(X,0)  zx.screen.save(X)  zx.printer.save(X)
    zx.tape.insert(X)  zx.tape.go_to(X)  zx.tape.record_to(X)
    zx.basic.enter(X)  zx.basic.execute(X)  zx.basic.wait_for_prompt(X)  zx.basic.wait_for_report(X)
    zx.symbols.load(X)  zx.hook(X,print)  zx.hook(0,X)  zx.open_host_port().wait_for_exit(X)
    zx.debug.break_at(X)  zx.debug.break_at(0,when=X)  zx.debug.break_at_line(X)
    zx.debug.watch(X)  zx.debug.watch(0,X)  zx.debug.watch(0,on=X)  zx.debug.watch_port(0,mask=X)
    zx.debug.step(X)  zx.debug.step_back(X)  zx.debug.resume(X)  zx.debug.disassemble(X)
    zx.debug.trace(X)  zx.debug.profile().table(X)  zx.debug.profile().lcov(X)
    zx.debug.profile().missed(X,1)  disassemble(X)  disassemble(b"x",X)  disassemble(b"x",0,X)
    cpu.run(X)  cpu.interrupt(True,X)  cpu.ports[X]
""".split()  # noqa: SIM905
NEED_SOMETHING = [call for call in CALLS if call.endswith(("load(X)", "save(X)", "type(X)"))]


def attempt(call, value):
    names = {"zxemu": zxemu, "zx": blank("48k"), "cpu": zxemu.Z80(), "disassemble": disassemble}
    with pytest.raises(zxemu.UsageError):
        eval(call, names | {"X": value})


@pytest.mark.parametrize("call", CALLS)
def test_a_value_of_no_useful_type(call, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for value in (object(), [{}], -1.5j):
        attempt(call, value)


@pytest.mark.parametrize("call", [*NEED_SOMETHING, "zx.basic.enter(X)", "zxemu.open(X)"])
def test_none_or_a_number_for_a_name_or_text(call):
    attempt(call, None)
    attempt(call, 42)

import pytest

import zxemu

BANKM = 23388


@pytest.fixture
def listing(tmp_path):
    path = tmp_path / "page.bas"
    path.write_text('10 CLEAR 32767: OUT 32765,19: PRINT "PAGED"\n')
    return path


@pytest.mark.parametrize("model", [None, "128k", "plus2", "plus2a", "plus3"])
def test_usr0_mode_is_48_basic_with_the_paging_unlocked(listing, model):
    zx = zxemu.open(listing, model, usr0=True)
    assert zx.basic.wait_for_report().code == "0"
    assert "PAGED" in zx.screen.text()
    assert zx.paging.ram == 3
    assert zx.memory[BANKM] == 0  # 128 BASIC's variable is the printer's buffer again


def test_usr0_mode_is_refused_where_there_is_none(listing):
    zx = zxemu.Machine("48k")
    with pytest.raises(zxemu.UsageError, match="Use the model 128k"):
        zx.load(listing, usr0=True)
    assert zx.tstates == 0

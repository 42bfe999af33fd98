import pytest


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The current folder, with a few listings in it."""
    monkeypatch.chdir(tmp_path)
    listings = {
        "answer": "10 PRINT 6*7\n",
        "fault": "10 PRINT 6*7\n20 PRINT Q\n",
        "echo": "10 INPUT A$\n20 PRINT A$;A$\n",
        "loop": "10 GO TO 10\n",
    }
    for name, listing in listings.items():
        (tmp_path / f"{name}.bas").write_text(listing)
    return tmp_path

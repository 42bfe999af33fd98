"""Small games to open in the window."""

from tests.player.puppet import booted

KEY_WATCHER = '10 PRINT AT 0,0;"key ";CODE INKEY$;".  ": GO TO 10'


def listing(folder, text=KEY_WATCHER, name="game.bas"):
    (folder / name).write_text(f"{text}\n")
    return folder / name


def tape_that_prints(file, word, model="48k"):
    """It does not start by itself."""
    machine = booted(model)
    machine.basic.enter(f'10 PRINT "{word}"')
    machine.save(file)
    return file

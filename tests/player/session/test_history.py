from zxemu.player.session.history import History


def lived_through(seconds):
    """A history whose states are the times at which they were taken."""
    history = History()
    for _ in range(seconds * 50):
        if history.wants_point:
            history.add(history.now_seconds)
        history.now_seconds += 0.02
    return history


def test_it_reaches_back_thirty_seconds_with_few_copies():
    history = lived_through(100)
    states = {history.go_back(0.05) for _ in range(2000)}
    assert 68.5 < min(states) < 70.1
    assert len(states) < 45


def test_the_last_seconds_are_kept_finely():
    assert 98.4 < lived_through(100).go_back(1.3) <= 98.7


def test_going_on_forgets_the_abandoned_future():
    history = lived_through(10)
    resumed_at = history.go_back(5.5)
    history.resume()
    history.now_seconds += 0.3
    history.add("new")
    assert [history.go_back(0), history.go_back(0.1)] == ["new", resumed_at]


def test_there_is_nothing_before_the_start():
    assert History().go_back(1) is None
    assert lived_through(2).go_back(60) == 0

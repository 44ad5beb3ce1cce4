import gc

from tests.gui.random_user import RandomUser


def test_a_random_user_breaks_nothing(qapp, tmp_path):
    gc.disable()
    monkey = RandomUser(tmp_path, seed=1)
    monkey.act(1200)
    gc.enable()
    assert monkey.failures == []
    assert len(monkey.done) >= 9

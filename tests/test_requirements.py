import pytest

from gui.requirements import missing_libraries


@pytest.mark.parametrize("platform", ["linux", "win32", "darwin"])
def test_only_linux_is_told_to_install_system_packages(platform):
    advice = missing_libraries("no QtCore", platform)
    assert ("no QtCore" in advice, "sudo" in advice) == (True, platform == "linux")

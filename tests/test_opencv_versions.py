"""OpenCV's calls that moved between the versions that we accept."""

from types import SimpleNamespace

import pytest

cv2 = pytest.importorskip("cv2")
pytestmark = pytest.mark.extras


@pytest.mark.parametrize("moved", [False, True], ids=["4.10", "4.13"])
def test_a_video_opens_quietly_wherever_the_log_level_is_set(moved, tmp_path, rng, monkeypatch):
    import scenes

    from tdg_runtime.camera.video import Video

    path, levels = scenes.write_video(tmp_path / "room.avi", [scenes.room(rng)] * 3), []
    monkeypatch.delattr(cv2, "setLogLevel", raising=False)
    monkeypatch.setattr(cv2, "utils", SimpleNamespace())
    if moved:
        cv2.utils.logging = SimpleNamespace(setLogLevel=levels.append)
    else:
        monkeypatch.setattr(cv2, "setLogLevel", levels.append, raising=False)
    assert len(list(Video(path))) == 3 and levels == [0]

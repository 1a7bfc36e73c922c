"""Times by a real card's own clock, with nothing of NVIDIA's but the driver and what PyTorch brings."""

from __future__ import annotations

from pathlib import Path

import breakeven
import pytest

torch = pytest.importorskip("torch", reason="These tests need PyTorch and a GPU.")
pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="There is no GPU.")


def assert_timed_by_the_card(result: breakeven.Result) -> None:
    on_gpu = [row for row in result.rows if row["device"] == "gpu"]
    assert {row["transfer"] for row in on_gpu} == {"pageable", "pinned", "resident"}
    for row in on_gpu:
        assert (row["status"], row["phase_clock"]) == ("ok", "device")
        assert 0 < row["kernel_s"] < 1.5 * row["total_s"]


def test_a_built_in_operation() -> None:
    assert_timed_by_the_card(breakeven.run("gemm", size=512))


def test_a_users_pytorch_file(tmp_path: Path) -> None:
    file = tmp_path / "product.py"
    file.write_text(
        "import torch\n"
        "def make(n, rng):\n    return (rng.random((n, n)),)\n"
        "def work(xp, a):\n    return torch.tanh(a @ a / len(a))\n"
    )
    assert_timed_by_the_card(breakeven.run(file, size=512, threads=1))


def test_a_profile_of_this_process() -> None:
    matrix = torch.rand(4096, 4096, device="cuda")
    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    torch.mm(matrix, matrix).sum().item()
    with breakeven.profile() as profile:
        start.record()
        for _ in range(50):
            torch.mm(matrix, matrix)
        end.record()
        end.synchronize()
    [process] = profile.json["processes"]
    assert process["counts"]["kernels"] >= 50
    assert process["kernel_s"] == pytest.approx(start.elapsed_time(end) / 1000, rel=0.25)

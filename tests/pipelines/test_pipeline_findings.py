"""What the report says of kernels whose warps have roles."""

import pytest


def kinds(run):
    return [(finding["key"], finding["subject"]) for finding in run.kernels[0]["findings"]]


def test_one_stage_is_too_few_and_nothing_else_is_blamed(one_stage, four_stages):
    slow, fast = one_stage.kernels[0], four_stages.kernels[0]
    assert kinds(one_stage) == [("stages", "")]
    assert slow["findings"][0]["cost"] == pytest.approx(1 - fast["cycles"] / slow["cycles"],
                                                        abs=0.15)


def test_a_waiting_producer_is_no_finding(four_stages):
    assert four_stages.kernels[0]["stall_mbarrier"] > 0.1 * four_stages.kernels[0]["warp_cycles"]
    assert kinds(four_stages) == [("unit_peak", "tensor")]
    assert "tensor cores busy for" in four_stages.stderr
    assert "bulk copies of 9.44 MB in all" in four_stages.stderr


def test_more_stages_are_no_cure_for_a_full_engine(scores):
    run = scores(4, "--set", "copy.bytes=16")
    assert kinds(run) == [("bandwidth_peak", "copy")]
    assert run.kernels[0]["findings"][0]["line"]


def test_nor_for_the_wait_for_the_first(scores):
    assert kinds(scores(4, depth=128)) == [("latency", "mbarriers")]


def test_a_wait_for_products_counts_only_while_the_tensor_cores_idle(scores):
    assert kinds(scores(4, "--set", "wgmma.latency=3000")) == [("latency", "products")]
    busy = scores(4, "--set", "wgmma.interval=6", depth=128)
    assert busy.kernels[0]["stall_tensor"] + busy.kernels[0]["stall_unit_busy"] > busy.kernels[0][
        "stall_mbarrier"]
    assert kinds(busy) == [("latency", "mbarriers")]


def test_few_warps_are_not_blamed_in_a_pipeline(scores):
    found = dict(kinds(scores(1, depth=256, shape="grid = [4, 12];")))
    assert "stages" in found and "occupancy" not in found


def test_one_thread_that_copies_is_no_divergence(other):
    run = other('kernel = "fetch"; grid = 12; block = 128; args = ("a", 32);')
    assert kinds(run) == [("stages", "")]


def test_clusters_that_do_not_fill_the_gpcs_leave_a_tail(clustered):
    first = clustered.kernels[0]["findings"][0]
    assert first["key"] == "tail"
    assert "holds 8 of the 12 CTAs" in first["evidence"] and "Clusters of 4" in first["evidence"]

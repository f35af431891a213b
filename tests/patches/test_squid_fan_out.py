import pytest

from tests.patches.squid import play


@pytest.mark.slow
def test_clients_get_the_same_packets_in_fewer_writes(tmp_path):
    stock, *others = (
        play(tmp_path, "squid_fan_out.js", "crowd", patches, 2)
        for patches in ([], ["squid-fan-out"], ["squid-memory", "squid-fan-out"])
    )
    moves = {
        name: sum(kind == "rel_entity_move" for kind, _ in packets)
        for name, packets in stock["packets"].items()
    }
    assert moves["near"] > 1000 and moves["near"] > moves["edge"] > moves["far"] == 0
    assert stock["writes"] >= sum(moves.values())
    for patched in others:
        assert patched["packets"] == stock["packets"]
        assert patched["writes"] < 4 * stock["ticks"]

import pytest

from deadpan.training.hardware import is_faster_in_bfloat16, is_faster_in_onednn


@pytest.mark.parametrize(
    ("cpu", "expected"),
    [
        ({"cpu_name": "AMD EPYC", "avx512_bf16": True}, True),
        ({"cpu_name": "AMD EPYC", "avx512_bf16": False}, False),
        ({"cpu_name": "Intel Xeon", "avx512_bf16": True, "amx_bf16": True}, True),
        ({"cpu_name": "Intel Xeon", "avx512_bf16": True, "amx_bf16": False}, False),
        ({"cpu_name": "Apple M2"}, False),
    ],
)
def test_a_cpu_trains_in_bfloat16_only_where_that_is_faster(cpu, expected):
    assert is_faster_in_bfloat16(cpu) is expected


def test_onednn_takes_over_on_amds_avx512_cores_alone():
    assert is_faster_in_onednn({"cpu_name": "AMD EPYC", "avx512_f": True})
    assert not is_faster_in_onednn({"cpu_name": "AMD EPYC", "avx512_f": False})
    assert not is_faster_in_onednn({"cpu_name": "Intel Xeon", "avx512_f": True})

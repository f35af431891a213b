"""Files that are long, or stand for long ones, are refused quickly."""

import pytest

from tickbench.base import paths
from tickbench.base.document import read_document
from tickbench.base.errors import UserError

LONG = "x" * 100_000
PADDING = f"#{LONG}\n"
MATRIX = "experiments:\n- name: e\n  kind: load\n  servers: [flying-squid]\n  matrix:\n"


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "my.yaml").write_text(text, encoding="utf-8")
        return read_document(tmp_path / "my.yaml")

    return read


@pytest.mark.parametrize(
    ("anchored", "use"),
    [(LONG, "*a"), (LONG, "{*a : 1}"), (f"{{? {LONG} : 1}}", "*a"), (f"{{k: {LONG}}}", "{<<: *a}")],
    ids=["value", "key", "mapping", "merge"],
)
def test_aliases_may_repeat_long_text_only_up_to_the_limit(read, anchored, use):
    def repeated(times):
        return f"a: &a {anchored}\nb: [{', '.join([use] * times)}]\n"

    assert len(read(repeated(8)).data["b"]) == 8
    with pytest.raises(UserError, match=r"my.yaml:2: .* 1,000,000 characters"):
        read(repeated(10))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: " + "[" * 300_000 + "]" * 300_000, "20 levels|nesting depth"),
        ("a:\n" + "- " * 400_000, "20 levels|nesting depth"),
        ("a: [" + "1," * 250_000 + "]", "100,000 values"),
        (f"{PADDING}a: &a [*a]", "20 levels"),
        (f"{PADDING}a:\n\tb: 1", "my.yaml:3: not valid YAML"),
        (f"{PADDING}a: *nowhere", "my.yaml:2: not valid YAML"),
        (f"{PADDING}a: \0", "not valid YAML"),
    ],
    ids=["flow", "block", "values", "circle", "tab", "alias", "control"],
)
def test_a_long_file_is_refused_with_a_reason(read, text, message):
    with pytest.raises(UserError, match=message):
        read(text)


def test_a_long_file_reads_as_a_short_one(read):
    texts = [file.read_text(encoding="utf-8") for file in paths.WORKFLOW.glob("config/*.yaml")]
    merges = "a: &a {x: '1', y: ~}\nb: {<<: [*a, {x: 2, z: 3}], w: 1.20}\n"
    assert read(merges).data["b"] == {"x": "1", "z": "3", "w": "1.20"}
    for text in [*texts, merges]:
        assert read(text + PADDING) == read(text)


def test_a_huge_matrix_is_refused_before_it_is_expanded(plan_of):
    axes = "".join(f"    axis{index}: {[*range(1000)]}\n" for index in range(6))
    with pytest.raises(UserError, match="the limit is 10,000"):
        plan_of(MATRIX + axes)

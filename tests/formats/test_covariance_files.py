"""Covariance matrices in files, and formats that are only named."""

import pytest
import sympy
from support.command import assert_refused, run

from indep import InputError

TETRAD = "200\nK\tL\tM\n1.0\n-0.5\t1.0\n0.25\t-0.5\t1.0\n"
SQUARE = "K,L,M\n1,-0.5,0.25\n-0.5,1,-0.5\n0.25,-0.5,1\n"
MATRIX = sympy.Matrix([[4, -2, 1], [-2, 4, -2], [1, -2, 4]]) / 4


@pytest.mark.parametrize("suffix", ["cov.txt", "cov", "csv"])
@pytest.mark.parametrize(
    "text",
    [
        *(TETRAD.replace("\t", separator) for separator in "\t ,;"),
        "/covariance\n" + TETRAD.replace("\n", "\t\r\n"),
        "/covariance\n200\n" + SQUARE,
        "200\nK L\tL\tM\n1.0\n-0.5\t1.0\n0.25\t-0.5\t1.0\n",
    ],
)
def test_tetrads_text(read, suffix, text):
    assert read(text, suffix).covariance() == MATRIX


def test_a_square_with_no_row_names_needs_its_format(read):
    with pytest.raises(InputError, match='format="covariance"'):
        read("200\n" + SQUARE, "csv")
    assert read("200\n" + SQUARE, "csv", format="covariance").covariance() == MATRIX


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TETRAD.replace("0.25\t", ""), "line 5: the covariances of M should be 3 numbers"),
        (TETRAD.replace("\tM", ""), "line 2: .* name each of the 3 rows"),
        (TETRAD.replace("0.25", "-0.9"), "positive definite"),
        (SQUARE.replace("0.25", "0.3", 1), "symmetric"),
    ],
)
def test_a_faulty_matrix(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text, "covariance")


def test_the_command_checks_a_matrix(tmp_path):
    path = tmp_path / "m.cov.txt"
    path.write_text(TETRAD)
    assert run("check", path, "K _||_ M | L").exit_code == 0
    assert run("check", path, "K _||_ M", "--gaussian").exit_code == 1
    assert "-1/2" in run("show", path).stdout
    assert_refused(run("prob", path, "P(K)"), "covariance matrix")
    assert_refused(run("check", path, "K _||_ M", "--svg", "a.svg"), "has none")
    (tmp_path / "a.proof").write_text('model "m.cov.txt"\nhave a: K _||_ M | L\n')
    assert_refused(run("proof", tmp_path / "a.proof"), "covariance matrix")


@pytest.mark.parametrize(
    ("content", "suffix", "name"),
    [
        ("graph LR;\n  K-->L;\n", "txt", "Mermaid"),
        ("```mermaid\nflowchart TD\n  K --> L\n```\n", "md", "Mermaid"),
        ("*Vertices 2\n1 a\n2 b\n*Arcs\n1 2\n", "net", "Pajek"),
        ("% iris\n@RELATION iris\n@DATA\na,b\n", "txt", "ARFF"),
        ('<?xml version="1.0"?>\n<gexf version="1.3"></gexf>', "xml", "GEXF"),
        (b"PK\x03\x04\x00\x00", "xlsx", "Excel"),
    ],
)
def test_a_format_that_is_not_read_is_named(read, content, suffix, name):
    with pytest.raises(InputError, match=name):
        read(content, suffix)

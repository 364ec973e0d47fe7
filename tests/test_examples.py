"""Each script in examples/ runs, and prints what it teaches."""

import runpy
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[1] / "examples"
# The census takes arguments and starts processes; tests/render/test_examples.py runs it.
SCRIPTS = sorted(path.name for path in EXAMPLES.glob("*.py") if path.name != "census.py")

KEY_OUTPUT = {
    "cross_validation.py": [
        "108 claims: residuals vanish False, d-separated False, refuted",
        "42 claims: residuals vanish True, d-separated True, proved",
    ],
    "gaussians.py": [
        "proved: A _||_ B, C",
        "refuted: A _||_ B, C",
        "w(A->B)*w(B->C) + w(A->C)",
    ],
    "three_nodes.py": [
        "X -> Z -> Y X _||_ Y | Z proved",
        "X -> Z <- Y X _||_ Y | Z refuted",
        "because G below it is given",
        "with equal rows, X _||_ Y is proved",
    ],
    "sprinkler.py": [
        "proved: S _||_ R | C",
        "refuted: S _||_ R | C, W",
        "P(S=1 | W=1) = 309/719",
        "9 free parameters",
    ],
    "explaining_away.py": [
        "noisy-or: proved",
        "P(A=1 | W=1) = 53/12041",
        "P(A=1 | D=1, W=1) = 8/3005",
        "P(A=1 | D=0, W=1) = 5/1004",
        "X _||_ Y, Z refuted",
        "No BayesNet is a perfect map. The only candidate",
    ],
    "medical_test.py": ["By Bayes' rule", "fix the value: P(D=1 | T=1) = 11/566", "value open"],
    "simpson.py": ["refuted: P(R=1 | T=1) > P(R=1 | T=0)", "randomized: proved"],
    "chsh.py": ["proved: P(A=0, B=0 | X=0, Y=0)", "I-map: proved", "refuted: factorizes"],
    "front_door.py": ["for Tar: [['Smoking']]", "for Smoking: none", "sum_Tar P(Tar | Smoking)"],
    "moralizing.py": [
        "FA _||_ FG | GRL is refuted",
        "blanket of FA: AS, CTL, GRL",
        "adds CTL -- FG and FA -- GRL",
        "partition function 1",
    ],
    "imaps.py": [
        "X; Y I-map: proved, factorizes: proved, minimal: proved",
        "Y -> X I-map: proved, factorizes: proved, minimal: refuted",
        "X, Y, Z gives <BayesNet: X -> Z; Y -> Z>",
        "A _||_ C | B, D and B _||_ D | A, C",
    ],
    "verma.py": [
        "separates A from D? None",
        "proved: sum_B P(D | C, B, A=0) P(B | A=0)",
        "same separations? proved",
        "with the edge A -> D: refuted",
    ],
    "hidden_markov.py": [
        "forward recursion: proved smoothing: proved",
        "the observations are a Markov chain: refuted",
        "information fades: proved",
        "P(Z_3, X_1, X_2, X_3) = P(X_3 | Z_3) sum_Z_2 P(Z_3 | Z_2) P(Z_2, X_1, X_2)",
        "P(R_2=1 | U_1=1, U_2=1) = 621/703",
    ],
    "potentials.py": [
        "proved: A _||_ C, D | B",
        "proved: Z = sum_C m_BC(C) m_DC(C)",
        "proved: P(C) = m_BC(C) m_DC(C) / Z",
        "refuted: P(A, B) ∝ psi1(A, B)",
        "A B psi1",
    ],
    "markov_networks.py": [
        "blanket of D: A, C, E, F",
        "P(X,Y) P(Y,Z) refuted",
        "proved: imap",
        "refuted: factorizes",
    ],
}


@pytest.mark.parametrize("script", SCRIPTS)
def test_example(script, capsys):
    runpy.run_path(str(EXAMPLES / script), run_name="__main__")
    printed = " ".join(capsys.readouterr().out.split())
    for words in KEY_OUTPUT[script]:
        assert words in printed


def test_no_example_has_gone_missing():
    assert KEY_OUTPUT.keys() <= set(SCRIPTS)

"""Wrong steps, each with words that a right explanation has. The labels are model-labelled."""

CHAIN, FORK, COLLIDER = "model X -> Z -> Y\n", "model X <- Z -> Y\n", "model X -> Z <- Y\n"
SPRINKLER = "model C -> S -> W; C -> R -> W\n"

MISTAKES = [
    # an independence that is silently used
    ("", "P(A, B) = P(A) P(B)", "uses A _||_ B"),
    ("", "P(A | B, C) = P(A | C)", "uses A _||_ B | C"),
    ("", "P(A, B | C) = P(A | C) P(B | C)", "uses A _||_ B | C"),
    (CHAIN, "P(X, Y) = P(X) P(Y)", "X -> Z -> Y is open"),
    (FORK, "P(Y | X) = P(Y)", "Z -> X is open"),
    (COLLIDER, "P(X, Y | Z) = P(X | Z) P(Y | Z)", "X -> Z <- Y is open"),
    (SPRINKLER, "P(S, R) = P(S) P(R)", "<- C ->"),
    ("assume a: A _||_ B\n", "P(A | B, C) = P(A | C)", "uses A _||_ B | C"),
    ("", "P(D | S, T) = P(S | D) P(T | D) P(D) / P(S, T)", "_||_"),
    # a dropped condition
    ("", "P(A, B, C) = P(A) P(B | A) P(C | B)", "should be P(C | B, A)"),
    ("", "P(A, B | C) = P(A | B, C) P(B)", "should be P(B | C)"),
    ("", "P(A | B, C) = P(B | A, C) P(A) / P(B | C)", "should be P(A | C)"),
    ("", "P(A | C) = sum_B P(A | B, C) P(B)", "should be P(B | C)"),
    ("", "P(A | B, C) = P(B | A) P(A) / P(B)", "condition C is dropped"),
    ("assume a: X _||_ Y | Z\n", "X _||_ Y", "condition Z is dropped"),
    ("assume a: X _||_ Y\n", "X _||_ Y | Z", "Conditioning on Z"),
    (COLLIDER, "X _||_ Y | Z", "Conditioning on Z"),
    # a dropped or wrong normaliser
    ("", "P(A | B) = P(B | A) P(A)", "division by P(B)"),
    ("", "P(A | B) = P(A, B)", "division by P(B)"),
    ("", "P(A | B, C) = P(B | A, C) P(A | C)", "division by P(B | C)"),
    ("", "P(A | B) = P(A, B) / P(A)", "should be P(B)"),
    (FORK, "P(Z | X, Y) = P(X | Z) P(Y | Z) P(Z)", "division by P(X, Y)"),
    ("event D, T\n", "P(D | T) = P(T | D) P(D)", "division by P(T=1)"),
    # a swapped conditional
    ("", "P(A | B) = P(B | A)", "swapped"),
    ("", "P(A, B) = P(A | B) P(A)", "swapped"),
    ("", "P(A | B) = P(A | B) P(A) / P(B)", "swapped"),
    ("", "P(A) = sum_B P(B | A) P(B)", "swapped"),
    ("event D, T\n", "P(D | T) = P(T | D)", "swapped"),
    ("", "P(A, B | C) = P(B | A, C) P(B | C)", "swapped"),
    # a factor pulled out of a sum
    ("", "sum_B P(A | B) P(B) = P(A | B) sum_B P(B)", "pulled out"),
    (CHAIN, "P(X, Y) = P(X) P(Y | Z) sum_Z P(Z | X)", "pulled out"),
    (FORK, "P(X, Y) = P(Z) sum_Z P(X | Z) P(Y | Z)", "pulled out"),
    ("", "P(A | C) = P(B | C) sum_B P(A | B, C)", "pulled out"),
    # a factorization that is not the model's
    (COLLIDER, "P(X, Y, Z) = P(X) P(Z | X) P(Y | Z)", "model's factorization"),
    (CHAIN, "P(X, Y, Z) = P(X) P(Y) P(Z | X, Y)", "model's factorization"),
    (SPRINKLER, "P(C, S, R, W) = P(C) P(S) P(R) P(W | S, R)", "model's factorization"),
    (SPRINKLER, "P(C, S, R, W) = P(C) P(S | C) P(R | C) P(W | S)", "model's factorization"),
    # sums and weights
    ("", "P(A) = sum_B P(A | B)", "weight P(B)"),
    ("", "P(A) = P(A | B) P(B)", "sum over B is dropped"),
    ("", "P(A, B) = P(A | B)", "P(B)"),
]

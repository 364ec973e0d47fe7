// The examples. Each is plain JSON, so that the tests can read them too.

export const CLAIMS = {
  "Common cause": { "graph": "C -> S -> W; C -> R -> W", "claim": "S _||_ R | C" },
  "Explaining away": { "graph": "Burglary -> Alarm <- Quake; Alarm -> Call", "claim": "Burglary _||_ Quake | Call" },
  "An equation": { "graph": "X -> Y -> Z", "claim": "P(Z | X) = sum_Y P(Z | Y) P(Y | X)" },
  "Markov network": { "graph": "A -- B -- C -- D -- A", "claim": "A _||_ C | B, D" },
  "Causal effect": { "graph": "Smoking -> Tar -> Cancer; Smoking <-> Cancer", "claim": "identifiable: P(Cancer | do(Smoking))" },
  "From premises": { "premises": "X _||_ Y | Z\nX _||_ Z", "claim": "X _||_ Y" },
  "Zeros matter": { "premises": "X _||_ Y | Z\nX _||_ Z | Y\n# Remove the # to rule out zeros:\n# positive", "claim": "X _||_ Y, Z" },
  "Information": { "premises": "X _||_ Z | Y", "claim": "I(X; Z) <= I(X; Y)" },
  "Every size": { "premises": "X_i _||_ X_{1:i-2} | X_{i-1} for i = 3..N", "claim": "P(X_{1:N}) = P(X_1) \\prod_{i=2}^N P(X_i | X_{i-1})" },
  "Densities": { "premises": "continuous X, Y, Z\nX _||_ Z | Y", "claim": "p(z | x) = \\int p(z | y) p(y | x) dy" }
};

export const PROOFS = {
  "A chain": "# The middle of a chain screens off its ends.\nmodel X -> Z -> Y\nhave a: P(X, Y | Z)\n  = P(X, Y, Z) / P(Z)               by definition\n  = P(X) P(Z | X) P(Y | Z) / P(Z)   by factorization\n  = P(X | Z) P(Y | Z)               by bayes\nhave b: X _||_ Y | Z                by definition a\n",
  "Find the mistake": "# Are the two ends of a chain independent?\nmodel X -> Z -> Y\nhave a: P(X, Y)\n  = P(X) P(Y | X)   by product_rule\n  = P(X) P(Y)\nhave b: X _||_ Y | Z   by d_separation\n",
  "By the axioms": "assume a: X _||_ Y | Z\nassume b: X _||_ W | Y, Z\nhave c: X _||_ Y, W | Z   by contraction a, b\nhave d: X _||_ W | Z      by decomposition c\nhave e: W _||_ X | Z      by symmetry d\n",
  "Do-calculus": "# Adjusting for a common cause.\nmodel Z -> X -> Y; Z -> Y\nhave effect: P(Y | do(X))\n  = sum_Z P(Y, Z | do(X))                by marginalize\n  = sum_Z P(Y | do(X), Z) P(Z | do(X))   by product_rule\n  = sum_Z P(Y | do(X), Z) P(Z)           by rule_3\n  = sum_Z P(Y | X, Z) P(Z)               by rule_2\n"
};

export const DOCUMENTS = {
  "Lecture notes": "\\section{Conditioning}\nBayes' rule turns a conditional round:\n\\[ P(A \\mid B) = \\frac{P(B \\mid A) P(A)}{P(B)}. \\]\nTo predict $A$ from $B$, average over $C$:\n\\begin{align}\n  P(A \\mid B) &= \\sum_C P(A, C \\mid B) \\\\\n    &= \\sum_C P(A \\mid B, C) P(B \\mid C).\n\\end{align}\n\n\\section{Chains}\nSuppose that $X \\perp Z \\mid Y$. Then\n\\[ P(X, Y, Z) = P(X) P(Y \\mid X) P(Z \\mid Y). \\]\n",
  "Markdown": "# Entropy\n\nThe chain rule says that\n\n$$H(X, Y) = H(X) + H(Y \\mid X).$$\n\nConditioning never adds entropy: $H(X \\mid Y) \\le H(X)$.\n\nInformation is what it takes away:\n\n$$I(X; Y) = H(X) + H(X \\mid Y).$$\n"
};

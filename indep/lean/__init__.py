"""Verdicts as theorems of Lean 4. Nothing here is trusted: Lean checks what it writes.

`statement` writes what a reader must compare with the question. `proofs` and `witness` write its
proof, from the lemmas in `library/`. `project` puts the files together, and `checking` runs Lean.
"""

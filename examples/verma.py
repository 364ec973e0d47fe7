"""The Verma constraint: an equality that no separation shows.

A hidden variable, with any number of states, is a common cause of B and D.
"""

from indep import BayesNet

net = BayesNet("A -> B -> C -> D; B <-> D")

print("What separates A from D?", net.minimum_separator("A", "D"))
print("Is D independent of A given C?", net.check("D _||_ A | C").status)
print("And given B and C?", net.check("D _||_ A | B, C").status)

# Even so, one average is the same for each state of A.
(verma,) = net.constraints()
print(f"\n{net.check(verma)}\n")

# The equality is a real constraint: it can tell this graph from one with the same separations.
rival = BayesNet("A -> B -> C -> D; B <-> D; A -> D")
print("Do the two graphs have the same separations?", net.equivalent(rival).status)
print("The equality, with the edge A -> D:", rival.check(verma).status)

-- From indep. This compiles only if `Claim` is proved from Lean's three standard axioms alone.
import Claim
import Proof

-- The excluded middle uses all three, so that the list below is the same for every proof.
theorem checked : Claim := (fun _ => proof) Classical.em

/-- info: 'checked' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms checked

#print axioms checked

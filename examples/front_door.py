"""From a dagitty file to an adjustment set, a formula and a checked derivation."""

from pathlib import Path

from indep import check_proof, load

HERE = Path(__file__).parent
net = load(HERE / "smoking.dagitty")

for exposure in ("Tar", "Smoking"):
    sets = [sorted(names) for names in net.adjustment_sets(exposure, "Cancer")]
    print(f"adjustment sets for {exposure}: {sets or 'none'}")

print(net.check("P(Cancer | do(Smoking)) = P(Cancer | Smoking)"))
print(net.identify("P(Cancer | do(Smoking))"))
print(check_proof(HERE / "proofs/front_door.proof"))

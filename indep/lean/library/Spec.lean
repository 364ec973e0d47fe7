-- From indep. All that a reader must trust, beside Lean, Claim.lean and Check.lean.
open Lean.Grind Std

/-- Any ordered field, from Lean's own classes. The reals are one, and so are the rationals. -/
class OrderedField (K : Type) extends
  Field K, LE K, LT K, LawfulOrderLT K, IsLinearOrder K, OrderedRing K
instance : OrderedField Rat := {}
attribute [instance] Semiring.natCast
variable {K : Type} [OrderedField K]
def sum (l : List α) (f : α → K) : K := l.foldr (fun x s => f x + s) 0
def prod (l : List α) (f : α → K) : K := l.foldr (fun x s => f x * s) 1

/-- Variables and their states are numbered. An outcome gives each variable a state. -/
abbrev Outcome := Nat → Nat
def put (a : Outcome) (v i : Nat) : Outcome := fun u => if u = v then i else a u
def DependsOn (f : Outcome → K) (S : List Nat) := ∀ a b, (∀ v ∈ S, a v = b v) → f a = f b
/-- A table of numbers. Each row has states for the scope, and a numerator. Other entries are 0. -/
structure Table where (scope : List Nat) (denominator : Nat) (rows : List (List Nat × Nat))
def Table.entry (t : Table) (a : Outcome) : K :=
  (sum t.rows fun r => if r.1 = t.scope.map a then (r.2 : K) else 0) / (t.denominator : K)

/-- Finitely many weighted outcomes. Variable `v` has the states `0 .. states v - 1`. -/
structure Dist (K : Type) [OrderedField K] where
  states : Nat → Nat
  rows : List (K × Outcome)
  inRange : ∀ r ∈ rows, ∀ v, r.2 v < states v
  nonneg : ∀ r ∈ rows, 0 ≤ r.1
  total : sum rows (·.1) = 1

namespace Dist
variable (d : Dist K) (X Y Z : List Nat)
def Valid (a : Outcome) := ∀ v, a v < d.states v
/-- The probability that the variables `X` are as in `a`. -/
def P (a : Outcome) : K := sum d.rows fun r => if ∀ v ∈ X, r.2 v = a v then r.1 else 0
def Positive := ∀ a, d.Valid a → 0 < d.P X a
abbrev IndepAt (a : Outcome) := d.P (X ++ Y ++ Z) a * d.P Z a = d.P (X ++ Z) a * d.P (Y ++ Z) a
/-- X is independent of Y given Z; and given also a context, which pairs variables with states. -/
def Indep := ∀ a, d.Valid a → d.IndepAt X Y Z a
def IndepIn (context : List (Nat × Nat)) := ∀ a, d.Valid a → (∀ c ∈ context, a c.1 = c.2) →
  d.IndepAt X Y (Z ++ context.map (·.1)) a
/-- `G` lists variables with their parents: P(variables) = ∏ P(v | parents), where defined. -/
def Factorizes (G : List (Nat × List Nat)) := ∀ a, d.Valid a → (∀ e ∈ G, d.P e.2 a ≠ 0) →
  d.P (G.map (·.1)) a = prod G fun e => d.P (e.1 :: e.2) a / d.P e.2 a
/-- A product of conditional tables, one for each variable of `G`. Some of them may be fixed. -/
def BayesNet (G : List (Nat × List Nat)) (fixed : List (Nat × Table)) := ∃ t : Nat → Outcome → K,
  (∀ e ∈ G, DependsOn (t e.1) (e.1 :: e.2) ∧ ∀ a, d.Valid a →
    0 ≤ t e.1 a ∧ sum (.range (d.states e.1)) (fun i => t e.1 (put a e.1 i)) = 1) ∧
  (∀ f ∈ fixed, t f.1 = f.2.entry) ∧ ∀ a, d.Valid a → d.P (G.map (·.1)) a = prod G (t ·.1 a)
/-- Proportional to a product of free potentials, whose values are `allowed`, and fixed tables. -/
def MarkovNet (free : List (List Nat)) (allowed : K → Prop) (fixed : List Table) :=
  ∃ (c : K) (t : List Nat → Outcome → K),
    (∀ S ∈ free, DependsOn (t S) S ∧ ∀ a, d.Valid a → allowed (t S a)) ∧
    ∀ a, d.Valid a → d.P X a = c * (prod free (t · a) * prod fixed (·.entry a))
end Dist

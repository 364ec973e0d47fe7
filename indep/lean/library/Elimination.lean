-- From indep. Not trusted: independences in a product of tables, decided by variable elimination.
import Packed
import Support
open Lean.Grind Std
variable {K : Type} [OrderedField K] {d : Dist K}
noncomputable section

def joinAll (F : List Packed) : Packed := F.rec ⟨[], .cons 0 1 .nil⟩ fun T _ rest => rest.join T
def onesOf (s v : Nat) : Packed := .ones (sizes s v) v
def sumOut (s : Nat) (F : List Packed) (v : Nat) : List Packed :=
  (joinAll (F.filter (·.scope.contains v))).sumOut (sizes s v) v :: F.filter (!·.scope.contains v)
/-- A variable that is in no table only changes the constant. -/
def eliminate (s : Nat) (F : List Packed) (v : Nat) : List Packed :=
  Bool.rec F (sumOut s F v) ((joinAll (F.filter (·.scope.contains v))).scope.contains v)
/-- The table of `S` that is left when the variables in `order` are summed out. -/
def marginal (s : Nat) (F : List Packed) (order S : List Nat) : Packed :=
  joinAll (S.map (onesOf s) ++ order.foldl (eliminate s) F)
def distinct (S : List Nat) : Bool := S.rec true fun v S rest => !(bits S).testBit v && rest
def marginalFits (s : Nat) (V : List Nat) (F : List Packed) (order S : List Nat) : Bool :=
  distinct (order ++ S) && Nat.beq (bits V) (bits (order ++ S)) &&
  Nat.beq (bits S) (bits (marginal s F order S).scope) &&
  S.all fun v => (marginal s F order S).rows.all fun c => Nat.ble (Nat.succ (digit c v)) (sizes s v)
/-- The equation of an independence at one outcome. -/
def balanced (X Y Z : List Nat) (R : Rows) (code : Nat) : Bool :=
  Nat.beq (Nat.mul (R.massAt (X ++ Y ++ Z) code) (R.massAt Z code))
    (Nat.mul (R.massAt (X ++ Z) code) (R.massAt (Y ++ Z) code))
/-- A code as an outcome, which is valid whatever the code. -/
def outcome (s code : Nat) : Outcome := fun v => digit code v % sizes s v
def isValid (s code : Nat) (S : List Nat) : Bool := S.all fun v => Nat.blt (digit code v) (sizes s v)

theorem distinct_cons {v S} (h : distinct (v :: S)) : v ∉ S ∧ distinct S := by
  obtain ⟨out, h⟩ := Bool.and_eq_true_iff.1 h
  exact ⟨fun k => by simp [(testBit_bits _ _).2 k] at out, h⟩
theorem outcome_valid {s} (states : d.states = sizes s) (code) : d.Valid (outcome s code) :=
  fun _ => states ▸ Nat.mod_lt _ (Nat.succ_pos _)
theorem outcome_eq {s code S} (h : isValid s code S) : ∀ v ∈ S, digit code v = outcome s code v :=
  fun v hv => (Nat.mod_eq_of_lt (Nat.blt_eq ▸ List.all_eq_true.1 h v hv)).symm
theorem value_joinAll (F a) : ((joinAll F).value a : K) = prod F fun T => (T.value a : K) := by
  induction F with
  | nil => simp [joinAll, Packed.value, Rows.mass, Rows.weigh_cons, Semiring.natCast_one]
  | cons T F ih =>
    show (((joinAll F).join T).value a : K) = _
    rw [Packed.value_join, Semiring.natCast_mul, ih, prod_cons, CommSemiring.mul_comm]
theorem value_onesOf {s a} (states : d.states = sizes s) (ha : d.Valid a) (v) :
    ((onesOf s v).value a : K) = 1 := by
  rw [onesOf, Packed.value_ones (n := sizes s v) (Nat.mod_lt _ (by decide)), if_pos (states ▸ ha v),
    Semiring.natCast_one]

namespace Dist
/-- The marginal of `V` is proportional to the product of the tables `F`. -/
def Product (d : Dist K) (s : Nat) (V : List Nat) (F : List Packed) : Prop := d.states = sizes s ∧
  ∃ c : K, 0 < c ∧ ∀ a, d.Valid a → d.P V a = c * prod F fun T => (T.value a : K)

theorem Product.as {s V W F} (h : d.Product s V F) (same : Same V W) : d.Product s W F := by
  simpa only [Product, P_set same] using h

theorem Product.sum_out {s v V F} (h : d.Product s (v :: V) F) (out : v ∉ V) :
    d.Product s V (eliminate s F v) := by
  obtain ⟨states, c, pos, h⟩ := h
  have others a i : prod (F.filter (!·.scope.contains v)) (fun T => (T.value (put a v i) : K)) =
      prod (F.filter (!·.scope.contains v)) fun T => (T.value a : K) :=
    prod_congr fun T hT => T.value_depends.put (by simpa using (List.mem_filter.1 hT).2) a i
  have summed a (ha : d.Valid a) : d.P V a = c * (sum (.range (sizes s v))
      (fun i => ((joinAll (F.filter (·.scope.contains v))).value (put a v i) : K)) *
      prod (F.filter (!·.scope.contains v)) fun T => (T.value a : K)) := by
    rw [P_sum out, CommSemiring.mul_left_comm, sum_mul, ← states]
    refine sum_congr fun i hi => ?_
    rw [h _ (ha.put (List.mem_range.1 hi)), value_joinAll, prod_filter F (·.scope.contains v), others,
      CommSemiring.mul_left_comm]
  rw [eliminate, branch_eq]; split <;> rename_i inside <;> rw [List.contains_iff_mem] at inside
  · exact ⟨states, c, pos, fun a ha => by rw [summed a ha, Packed.value_sumOut inside]; rfl⟩
  refine ⟨states, c * (sizes s v : K),
    OrderedRing.mul_pos pos (OrderedRing.pos_natCast_of_pos _ (Nat.succ_pos _)), fun a ha => ?_⟩
  have constant (n : Nat) (x : K) : sum (.range n) (fun _ => x) = n * x := by
    induction n with
    | zero => rw [Semiring.natCast_zero, Semiring.zero_mul]; rfl
    | succ n ih =>
      rw [List.range_succ, sum_append, ih, sum_cons, sum_nil, Semiring.natCast_succ,
        Semiring.right_distrib, Semiring.one_mul, Semiring.add_zero]
  rw [summed a ha, sum_congr fun i _ => (Packed.value_depends _).put inside a i, constant,
    value_joinAll, Semiring.mul_assoc, ← prod_filter, Semiring.mul_assoc]

theorem Product.sum_all {s order S F} (h : d.Product s (order ++ S) F) (ok : distinct (order ++ S)) :
    d.Product s S (order.foldl (eliminate s) F) := by
  induction order generalizing F with
  | nil => exact h
  | cons v order ih =>
    obtain ⟨out, ok⟩ := distinct_cons ok
    exact ih (h.sum_out out) ok

theorem Product.marginals {s V F order S} (h : d.Product s V F) (ok : marginalFits s V F order S) :
    ∃ c : K, 0 < c ∧ ∀ T, Within T S → ∀ a, d.Valid a →
      d.P T a = c * ((marginal s F order S).rows.mass T a : K) := by
  simp only [marginalFits, Bool.and_eq_true, Nat.beq_eq, List.all_eq_true] at ok
  obtain ⟨⟨⟨different, variables⟩, scope⟩, inRange⟩ := ok
  obtain ⟨states, c, pos, h⟩ := (h.as (same_of_bits variables)).sum_all different
  have whole a (ha : d.Valid a) : d.P S a = c * ((marginal s F order S).rows.mass S a : K) := by
    have ones : prod (S.map (onesOf s)) (fun T => (T.value a : K)) = 1 := by
      rw [prod_map, prod_congr fun v _ => value_onesOf states ha v]
      clear h inRange scope variables different
      induction S <;> simp only [prod_nil, prod_cons, Semiring.one_mul, *]
    rw [Rows.mass_eq (same_of_bits scope) fun _ _ => rfl, ← Packed.value, marginal, value_joinAll,
      prod_append, ones, Semiring.one_mul, h a ha]
  generalize (marginal s F order S).rows = R at whole inRange
  refine ⟨c, pos, fun T part => ?_⟩
  suffices ∀ W, Within W S → (∀ a, d.Valid a → d.P (W ++ T) a = c * (R.mass (W ++ T) a : K)) →
      ∀ a, d.Valid a → d.P T a = c * (R.mass T a : K) from
    have same : Same (S ++ T) S := ⟨List.forall_mem_append.2 ⟨fun _ k => k, part⟩, by sets⟩
    this S (by sets) fun a ha => by rw [P_set same, Rows.mass_eq same fun _ _ => rfl, whole a ha]
  intro W inside h
  induction W with
  | nil => exact h
  | cons v W ih =>
    obtain ⟨first, rest⟩ := List.forall_mem_cons.1 inside
    refine ih rest fun a ha => ?_
    by_cases k : v ∈ W ++ T
    · have same : Same (W ++ T) (v :: W ++ T) := ⟨by sets, List.forall_mem_cons.2 ⟨k, fun _ m => m⟩⟩
      rw [P_set same, Rows.mass_eq same fun _ _ => rfl, h a ha]
    · have := Rows.mass_sum (K := K) k (sizes s v) a R
      rw [Rows.inRange, Rows.only_all (inRange v first)] at this
      rw [P_sum k, ← this, CommSemiring.mul_comm, sum_mul, ← states]
      exact sum_congr fun i hi => (h _ (ha.put (List.mem_range.1 hi))).trans (CommSemiring.mul_comm ..)

theorem indepAt_iff_balanced {X Y Z a code} {R : Rows} {c : K} (pos : 0 < c)
    (law : ∀ T, Within T (X ++ Y ++ Z) → d.P T a = c * (R.mass T a : K))
    (e : ∀ v ∈ X ++ Y ++ Z, digit code v = a v) : d.IndepAt X Y Z a ↔ balanced X Y Z R code := by
  have k T (s : Within T (X ++ Y ++ Z)) : d.P T a = c * (R.massAt T code : K) := by
    rw [law T s, Rows.massAt_eq fun v hv => e v (s v hv)]
  have cast (m n : Nat) : m = n ↔ (m : K) = (n : K) := ⟨congrArg _, fun h => Nat.le_antisymm
    (OrderedRing.le_of_natCast_le_natCast _ _ (le_of_eq h))
    (OrderedRing.le_of_natCast_le_natCast _ _ (le_of_eq h.symm))⟩
  rw [IndepAt, k _ (by sets), k Z (by sets), k (X ++ Z) (by sets), k (Y ++ Z) (by sets), balanced,
    Nat.beq_eq, cast, Nat.mul_eq, Nat.mul_eq, Semiring.natCast_mul, Semiring.natCast_mul]
  generalize (R.massAt (X ++ Y ++ Z) code : K) = p, (R.massAt Z code : K) = q,
    (R.massAt (X ++ Z) code : K) = r, (R.massAt (Y ++ Z) code : K) = t
  have := Preorder.ne_of_gt pos; clear law e k cast pos; constructor <;> grind only

def inContext (C : List (Nat × Nat)) (code : Nat) : Bool := C.all fun x => Nat.beq (digit code x.1) x.2

theorem Product.holds {s V F} (h : d.Product s V F) (order X Y Z C)
    (ok : let Z := Z ++ C.map (·.1); let R := (marginal s F order (X ++ Y ++ Z)).rows
      (Apart Y (X ++ Z) ∧ Y.Nodup) ∧ marginalFits s V F order (X ++ Y ++ Z) ∧
        R.all fun code => !inContext C code || balanced X Y Z R code) : d.IndepIn X Y Z C := by
  obtain ⟨c, pos, law⟩ := h.marginals ok.2.1
  refine fun a ha context => of_possible ok.1 ha fun b hb given possible => ?_
  obtain ⟨code, test, agrees⟩ := Rows.exists_row ok.2.2 fun zero => possible <| by
    rw [law _ (by sets) b hb, Rows.mass, zero, Semiring.natCast_zero, Semiring.mul_zero]
  have : inContext C code = true := List.all_eq_true.2 fun x hx => by
    have k : x.1 ∈ Z ++ C.map (·.1) := List.mem_append_right _ (List.mem_map_of_mem hx)
    rw [Nat.beq_eq, agrees _ (List.mem_append_right _ k), given _ k, context x hx]
  rw [this] at test
  exact (indepAt_iff_balanced pos (law · · b hb) agrees).2 test

theorem Product.fails {s V F} (h : d.Product s V F) (order X Y Z C) (code : Nat)
    (ok : let Z := Z ++ C.map (·.1); let R := (marginal s F order (X ++ Y ++ Z)).rows
      marginalFits s V F order (X ++ Y ++ Z) ∧ isValid s code (X ++ Y ++ Z) ∧ inContext C code ∧
        balanced X Y Z R code = false) : ¬d.IndepIn X Y Z C := fun holds => by
  obtain ⟨c, pos, law⟩ := h.marginals ok.1
  have valid := outcome_valid h.1 code
  have agrees := outcome_eq ok.2.1
  refine Bool.false_ne_true (ok.2.2.2.symm.trans
    ((indepAt_iff_balanced pos (law · · _ valid) agrees).1 (holds _ valid fun x hx => ?_)))
  rw [← agrees _ (List.mem_append_right _ (List.mem_append_right _ (List.mem_map_of_mem hx)))]
  exact Nat.eq_of_beq_eq_true (List.all_eq_true.1 ok.2.2.1 x hx)

theorem no_context {X Y Z} : d.IndepIn X Y Z [] ↔ d.Indep X Y Z := by simp [IndepIn, Indep]

def _root_.Packed.isFull (s : Nat) (T : Packed) : Bool := T.rows.everyCell (sizes s) (Nat.blt 0) T.scope
theorem _root_.Packed.value_pos {s a} {T : Packed} (h : T.isFull s) (ha : ∀ v, a v < sizes s v) :
    0 < (T.value a : K) :=
  OrderedRing.pos_natCast_of_pos _ (Nat.blt_eq ▸ Rows.everyCell_spec h ha)
theorem _root_.prod_pos {l : List α} {f : α → K} (h : ∀ x ∈ l, 0 < f x) : 0 < prod l f := by
  induction l with
  | nil => exact OrderedRing.zero_lt_one
  | cons x l ih => rw [List.forall_mem_cons] at h; exact OrderedRing.mul_pos h.1 (ih h.2)

theorem Product.positive {s V F} (h : d.Product s V F) (S)
    (ok : bits (S ++ V) = bits V ∧ F.all (·.isFull s)) : d.Positive S := fun a ha => by
  obtain ⟨states, c, pos, h⟩ := h
  refine lt_of_lt_of_le ?_ (P_mono (List.forall_mem_append.1 (same_of_bits ok.1).1).1 a)
  rw [h a ha]
  exact OrderedRing.mul_pos pos
    (prod_pos fun T hT => Packed.value_pos (List.all_eq_true.1 ok.2 T hT) (states ▸ ha))
end Dist

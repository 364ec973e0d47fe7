-- From indep. Not trusted: the `inequality` rule for independences, with no logarithm.
-- I(x; y | z) becomes the ratio P(xz) P(yz) / (P(xyz) P(z)), whose mean is at most 1. The certificate
-- makes the ratios multiply to 1 at each outcome, so by AM-GM each of them is 1.
import Support
open Lean.Grind Std
variable {K : Type} [OrderedField K] {d : Dist K}
abbrev Triple := List Nat × List Nat × List Nat

theorem take_out {l : List α} {x} (h : x ∈ l) : ∃ m : List α, m.length < l.length ∧
    (∀ y ∈ m, y ∈ l) ∧ ∀ f : α → K, sum l f = f x + sum m f ∧ prod l f = f x * prod m f := by
  obtain ⟨s, t, rfl⟩ := List.append_of_mem h
  refine ⟨s ++ t, by simp, by sets, fun f => ?_⟩
  simp only [sum_append, prod_append, sum_cons, prod_cons]
  exact ⟨AddCommMonoid.add_left_comm .., CommSemiring.mul_left_comm ..⟩
theorem one_le_prod {l : List α} {f : α → K} (p : ∀ y ∈ l, 1 ≤ f y) : 1 ≤ prod l f := by
  induction l with
  | nil => simp
  | cons x l ih =>
    obtain ⟨first, rest⟩ := List.forall_mem_cons.1 p; replace rest := ih rest; clear p ih
    have := OrderedRing.mul_nonneg (a := f x - 1) (b := prod l f - 1) (by grind only) (by grind only)
    rw [prod_cons]; grind only
theorem prod_le_one {l : List α} {f : α → K} (p : ∀ y ∈ l, 0 < f y ∧ f y ≤ 1) : prod l f ≤ 1 := by
  induction l with
  | nil => simp
  | cons x l ih =>
    obtain ⟨first, rest⟩ := List.forall_mem_cons.1 p; replace rest := ih rest; clear p ih
    have := OrderedRing.mul_nonneg (a := f x) (b := 1 - prod l f) (by grind only) (by grind only)
    rw [prod_cons]; grind only
theorem am_gm (f : α → K) (l : List α) (c : K) (p : ∀ y ∈ l, 0 < f y) (hc : 0 < c)
    (h : c * prod l f = 1) :
    0 ≤ c - 1 + sum l (f · - 1) ∧ (c ≠ 1 → 0 < c - 1 + sum l (f · - 1)) := by
  by_cases e : ∃ x ∈ l, 0 ≤ (1 - c) * (f x - 1) ∧ (c ≠ 1 → 0 < (1 - c) * (f x - 1))
  · obtain ⟨x, hx, s⟩ := e
    obtain ⟨m, short, sub, e⟩ := take_out (K := K) hx
    have := (am_gm f m (c * f x) (fun y hy => p y (sub y hy)) (OrderedRing.mul_pos hc (p x hx))
      (by rw [Semiring.mul_assoc, ← (e f).2, h])).1
    rw [(e _).1]; clear e p sub h; grind only
  · have no x (hx : x ∈ l) : ¬0 < (1 - c) * (f x - 1) := fun k => e ⟨x, hx, le_of_lt k, fun _ => k⟩
    by_cases c1 : c = 1
    · cases l with
      | nil => simp; grind only
      | cons x l => exact (e ⟨x, by simp, by clear e no; subst c1; grind only⟩).elim
    clear e; exfalso; by_cases lt : c < 1
    · have := prod_le_one (l := l) (f := f) fun x hx => ⟨p x hx, by
        have := no x hx; have := @OrderedRing.mul_pos K _ _ _ _ _ (1 - c) (f x - 1); grind only⟩
      have := OrderedRing.mul_nonneg (a := c) (b := 1 - prod l f) (by grind only) (by grind only)
      grind only
    · have := one_le_prod (l := l) (f := f) fun x hx => by
        have := no x hx; have := OrderedRing.mul_pos (a := c - 1) (b := 1 - f x); grind only
      have := OrderedRing.mul_nonneg (a := c) (b := prod l f - 1) (by grind only) (by grind only)
      grind only
termination_by l.length

def ups (l : List Triple) := l.flatMap fun t => [t.1 ++ t.2.2, t.2.1 ++ t.2.2]
def downs (l : List Triple) := l.flatMap fun t => [t.1 ++ t.2.1 ++ t.2.2, t.2.2]
/-- Each triple, as many times as its weight. -/
def repeated (l : List (Nat × Triple)) := l.flatMap fun w => List.replicate w.1 w.2
/-- The two marginals that are above the line in each ratio, or the two below, with weights. -/
noncomputable def weighted (sets : List Triple → List (List Nat)) (l : List (Nat × Triple)) :=
  l.flatMap fun w => (sets [w.2]).map fun S => (w.1, bits S)
noncomputable def tally (l : List (Nat × Nat)) (set : Nat) : Nat :=
  List.rec 0 (fun w _ rest => Bool.rec rest (Nat.add w.1 rest) (Nat.beq w.2 set)) l
noncomputable def cancels (l m : List (Nat × Nat)) : Bool :=
  (l ++ m).all fun w => Nat.beq (tally l w.2) (tally m w.2)
def spread (l : List (Nat × Nat)) := l.flatMap fun w => List.replicate w.1 w.2
theorem tally_eq (l set) : tally l set = (spread l).count set := by
  induction l with
  | nil => rfl
  | cons w l ih =>
    show Bool.rec (motive := fun _ => Nat) (tally l set) (w.1 + tally l set) (Nat.beq w.2 set) = _
    rw [ih]; cases k : Nat.beq w.2 set
    · simp [spread, List.count_replicate, Nat.ne_of_beq_eq_false k]
    · simp [spread, Nat.eq_of_beq_eq_true k]
theorem perm_of_cancels {l m} (h : cancels l m) : (spread l).Perm (spread m) := by
  refine List.perm_iff_count.2 fun set => ?_
  by_cases k : set ∈ spread (l ++ m)
  · obtain ⟨w, hw, k⟩ := List.mem_flatMap.1 k
    rw [List.eq_of_mem_replicate k, ← tally_eq, ← tally_eq]
    exact Nat.eq_of_beq_eq_true (List.all_eq_true.1 h w hw)
  · rw [spread, List.flatMap_append, List.mem_append, _root_.not_or] at k
    exact (List.count_eq_zero.2 k.1).trans (List.count_eq_zero.2 k.2).symm
theorem prod_spread (p q : Triple → List Nat) (f : Nat → K) (l) :
    prod (spread (weighted (·.flatMap fun t => [p t, q t]) l)) f =
      prod ((repeated l).flatMap fun t => [p t, q t]) (f <| bits ·) := by
  induction l with
  | nil => rfl
  | cons w l ih =>
    simp only [spread, weighted, repeated, List.flatMap_cons, List.flatMap_append, prod_append,
      List.flatMap_nil, List.map_cons, List.map_nil, List.append_nil] at ih ⊢
    rw [ih]; congr 1; clear ih
    induction w.1 with
    | zero => exact Semiring.one_mul _
    | succ n ih =>
      simp only [List.replicate_succ, List.flatMap_cons, prod_append, prod_cons, prod_nil, ← ih]
      clear ih; grind only
theorem prod_perm {l m : List α} (h : l.Perm m) (f : α → K) : prod l f = prod m f := by
  induction h <;> (try simp only [prod_cons, *]); exact CommSemiring.mul_left_comm ..

namespace Dist
def ratio (d : Dist K) (a : Outcome) (t : Triple) : K :=
  d.P (t.1 ++ t.2.2) a * d.P (t.2.1 ++ t.2.2) a * (d.P (t.1 ++ t.2.1 ++ t.2.2) a * d.P t.2.2 a)⁻¹
/-- The weight of the row `r`, if it agrees with `b` on `S`. -/
def on (S : List Nat) (b : Outcome) (r : K × Outcome) : K := if ∀ v ∈ S, r.2 v = b v then r.1 else 0
theorem sum_on (S b) : sum d.rows (on S b) = d.P S b := rfl

/-- The rows that take x and z from `p`, and y and z from `q`, are those of one cell. -/
theorem pair_le (X Y Z) (p q : K × Outcome) (hp : 0 ≤ p.1) (hq : 0 ≤ q.1) :
    sum d.rows (fun r => on (Y ++ Z) r.2 q * (on (X ++ Z) r.2 p *
      (r.1 * (d.P (X ++ Y ++ Z) r.2 * d.P Z r.2)⁻¹))) ≤ on Z p.2 q * (p.1 * (d.P Z p.2)⁻¹) := by
  have nonneg : 0 ≤ on Z p.2 q * (p.1 * (d.P Z p.2)⁻¹) :=
    OrderedRing.mul_nonneg (by unfold on; split; exact hq; exact le_refl _)
      (OrderedRing.mul_nonneg hp (Field.IsOrdered.inv_nonneg_iff.2 (P_nonneg ..)))
  have vanishes (b : Outcome) (x : K)
      (no : ¬((∀ v ∈ X ++ Z, p.2 v = b v) ∧ ∀ v ∈ Y ++ Z, q.2 v = b v)) :
      on (Y ++ Z) b q * (on (X ++ Z) b p * x) = 0 := by
    rcases Decidable.not_and_iff_not_or_not.1 no with k | k <;>
      simp only [on, if_neg k, Semiring.zero_mul, Semiring.mul_zero]
  by_cases e : ∃ b : Outcome, (∀ v ∈ X ++ Z, p.2 v = b v) ∧ ∀ v ∈ Y ++ Z, q.2 v = b v
  case neg => rw [sum_congr fun r _ => vanishes _ _ fun k => e ⟨_, k⟩, sum_zero]; exact nonneg
  obtain ⟨b, b1, b2⟩ := e
  have pZ v (hv : v ∈ Z) := b1 v (List.mem_append_right _ hv)
  have qZ v (hv : v ∈ Z) := b2 v (List.mem_append_right _ hv)
  rw [sum_congr (g := fun r => on (X ++ Y ++ Z) b r * (q.1 * p.1 * (d.P (X ++ Y ++ Z) b * d.P Z b)⁻¹)),
    ← sum_mul, sum_on]
  · rw [show on Z p.2 q = q.1 from if_pos fun v hv => (qZ v hv).trans (pZ v hv).symm, P_at pZ] at nonneg ⊢
    rw [Field.inv_mul]; by_cases k : d.P (X ++ Y ++ Z) b = 0
    · rw [k, Semiring.zero_mul]; exact nonneg
    · have := Field.mul_inv_cancel k
      generalize (d.P Z b)⁻¹ = u; generalize (d.P (X ++ Y ++ Z) b)⁻¹ = w at this ⊢
      exact le_of_eq (by clear nonneg vanishes b1 b2 pZ qZ hp hq; grind only)
  intro r _
  have cell : (∀ v ∈ X ++ Y ++ Z, r.2 v = b v) ↔
      (∀ v ∈ X ++ Z, p.2 v = r.2 v) ∧ ∀ v ∈ Y ++ Z, q.2 v = r.2 v := by
    rw [forall₂_congr fun v hv => (by rw [b1 v hv, eq_comm] : p.2 v = r.2 v ↔ r.2 v = b v),
      forall₂_congr fun v hv => (by rw [b2 v hv, eq_comm] : q.2 v = r.2 v ↔ r.2 v = b v)]
    simp only [List.forall_mem_append]
    exact ⟨fun k => ⟨⟨k.1.1, k.2⟩, k.1.2, k.2⟩, fun k => ⟨⟨k.1.1, k.2.1⟩, k.1.2⟩⟩
  by_cases c : ∀ v ∈ X ++ Y ++ Z, r.2 v = b v
  · rw [on, on, on, if_pos c, if_pos (cell.1 c).1, if_pos (cell.1 c).2, P_at c,
      P_at (S := Z) fun v hv => c v (List.mem_append_right _ hv)]
    generalize (d.P (X ++ Y ++ Z) b * d.P Z b)⁻¹ = u
    clear nonneg vanishes b1 b2 pZ qZ hp hq cell c; grind only
  · rw [vanishes _ _ (mt cell.2 c), on, if_neg c, Semiring.zero_mul]

theorem mean_le (t : Triple) : sum d.rows (fun r => r.1 * d.ratio r.2 t) ≤ 1 := by
  obtain ⟨X, Y, Z⟩ := t
  calc sum d.rows (fun r => r.1 * d.ratio r.2 (X, Y, Z))
      = sum d.rows fun r => sum d.rows fun p => sum d.rows fun q => on (Y ++ Z) r.2 q *
          (on (X ++ Z) r.2 p * (r.1 * (d.P (X ++ Y ++ Z) r.2 * d.P Z r.2)⁻¹)) :=
        sum_congr fun r _ => by
          simp only [← sum_mul, sum_on, CommSemiring.mul_comm (d.P (Y ++ Z) r.2), ratio]
          generalize (d.P (X ++ Y ++ Z) r.2 * d.P Z r.2)⁻¹ = u; grind only
    _ ≤ sum d.rows (·.1) := by
        rw [sum_comm]; refine sum_le fun p hp => ?_; rw [sum_comm]
        refine le_trans (sum_le fun q hq => pair_le X Y Z p q (d.nonneg p hp) (d.nonneg q hq)) ?_
        rw [← sum_mul, sum_on]; by_cases k : d.P Z p.2 = 0
        · rw [k, Semiring.zero_mul]; exact d.nonneg p hp
        · rw [CommSemiring.mul_left_comm, Field.mul_inv_cancel k, Semiring.mul_one]; exact le_refl _
    _ = 1 := d.total

theorem mean_excess (l : List Triple) : sum d.rows (fun r => r.1 * sum l (d.ratio r.2 · - 1)) ≤ 0 := by
  induction l with
  | nil => simp [Semiring.mul_zero, sum_zero]
  | cons t l ih =>
    rw [sum_congr (g := fun r => r.1 * d.ratio r.2 t + r.1 * -1 + r.1 * sum l (d.ratio r.2 · - 1))
      (fun r _ => by rw [sum_cons]; clear ih; grind only), sum_add, sum_add, ← sum_mul, d.total]
    have := mean_le (d := d) t; grind only

theorem prod_ratio {a} (p : ∀ S, 0 < d.P S a) (l : List Triple) :
    prod l (d.ratio a) * prod (downs l) (d.P · a) = prod (ups l) (d.P · a) := by
  induction l with
  | nil => exact Semiring.one_mul _
  | cons t l ih =>
    have := Field.mul_inv_cancel
      (Preorder.ne_of_gt (OrderedRing.mul_pos (p (t.1 ++ t.2.1 ++ t.2.2)) (p t.2.2)))
    simp only [ups, downs, List.flatMap_cons, prod_append, prod_cons, prod_nil] at ih ⊢; rw [ratio]
    generalize (d.P (t.1 ++ t.2.1 ++ t.2.2) a * d.P t.2.2 a)⁻¹ = u at this ⊢; clear p; grind only
theorem prod_given {a} (l : List Triple) (h : ∀ t ∈ l, d.IndepAt t.1 t.2.1 t.2.2 a) :
    prod (downs l) (d.P · a) = prod (ups l) (d.P · a) := by
  induction l with
  | nil => rfl
  | cons t l ih =>
    obtain ⟨first, rest⟩ := List.forall_mem_cons.1 h
    simp only [ups, downs, List.flatMap_cons, prod_append, prod_cons, prod_nil, Semiring.mul_one] at ih ⊢
    rw [first, ih rest]

/-- The certificate makes the ratios multiply to 1 at each outcome that is possible. -/
theorem ratios_cancel {a terms given} (p : ∀ S, 0 < d.P S a)
    (hg : ∀ w ∈ given, d.IndepAt w.2.1 w.2.2.1 w.2.2.2 a)
    (ok : cancels (weighted ups terms ++ weighted downs given)
      (weighted downs terms ++ weighted ups given)) : prod (repeated terms) (d.ratio a) = 1 := by
  have marginal : ∃ f : Nat → K, ∀ S, f (bits S) = d.P S a :=
    ⟨fun set => d.P (Classical.epsilon (bits · = set)) a, fun S =>
      P_set (same_of_bits (Classical.epsilon_spec (p := (bits · = bits S)) ⟨S, rfl⟩)) a⟩
  obtain ⟨f, marginal⟩ := marginal
  have above l : prod (spread (weighted ups l)) f = prod (ups (repeated l)) (d.P · a) :=
    (prod_spread _ _ f l).trans (prod_congr fun S _ => marginal S)
  have below l : prod (spread (weighted downs l)) f = prod (downs (repeated l)) (d.P · a) :=
    (prod_spread _ _ f l).trans (prod_congr fun S _ => marginal S)
  have split l m : spread (l ++ m) = spread l ++ spread m := List.flatMap_append
  have balance := prod_perm (perm_of_cancels ok) f
  simp only [split, prod_append, above, below] at balance
  rw [← prod_ratio p (repeated terms), prod_given (repeated given) fun t ht => by
    obtain ⟨w, hw, k⟩ := List.mem_flatMap.1 ht; rw [List.eq_of_mem_replicate k]; exact hg w hw] at balance
  have pos (l : List (List Nat)) : 0 < prod l (d.P · a) := by
    induction l with
    | nil => exact OrderedRing.zero_lt_one
    | cons S l ih => exact OrderedRing.mul_pos (p _) ih
  have := Preorder.ne_of_gt (pos (ups (repeated given)))
  have := Preorder.ne_of_gt (pos (downs (repeated terms)))
  clear p hg ok marginal above below split pos; grind only

theorem shannon (X Y Z) (terms given : List (Nat × Triple))
    (hg : ∀ w ∈ given, d.Indep w.2.1 w.2.2.1 w.2.2.2)
    (ok : (Apart Y (X ++ Z) ∧ Y.Nodup) ∧
      cancels (weighted ups ((1, X, Y, Z) :: terms) ++ weighted downs given)
        (weighted downs ((1, X, Y, Z) :: terms) ++ weighted ups given)) : d.Indep X Y Z := by
  have weight_pos r (hr : r ∈ d.rows) (w : r.1 ≠ 0) := lt_of_le_of_ne (d.nonneg r hr) (Ne.symm w)
  have pos r (hr : r ∈ d.rows) (w : r.1 ≠ 0) S : 0 < d.P S r.2 := by
    have := le_sum (f := on S r.2) hr fun q hq => by
      unfold on; split; exact d.nonneg q hq; exact le_refl _
    rw [on, if_pos fun _ _ => rfl] at this; exact lt_of_lt_of_le (weight_pos r hr w) this
  have gap r (hr : r ∈ d.rows) (w : r.1 ≠ 0) :=
    have p := pos r hr w
    have positive t : 0 < d.ratio r.2 t := OrderedRing.mul_pos (OrderedRing.mul_pos (p _) (p _))
      (Field.IsOrdered.inv_pos_iff.2 (OrderedRing.mul_pos (p _) (p _)))
    am_gm (d.ratio r.2) (repeated terms) (d.ratio r.2 (X, Y, Z)) (fun t _ => positive t) (positive _)
      (ratios_cancel p (fun w hw => hg w hw _ (d.inRange r hr)) ok.2)
  refine fun a ha => of_possible ok.1 ha fun b _ _ possible => ?_
  obtain ⟨r, hr, w, agrees⟩ : ∃ r ∈ d.rows, r.1 ≠ 0 ∧ ∀ v ∈ X ++ Y ++ Z, r.2 v = b v :=
    Classical.byContradiction fun no => possible <| Eq.trans (sum_congr fun r hr =>
      ite_eq_right_iff.2 fun k => Classical.byContradiction fun w => no ⟨r, hr, w, k⟩) (sum_zero _)
  refine IndepAt.at ?_ agrees
  have one : d.ratio r.2 (X, Y, Z) = 1 := Classical.byContradiction fun k => by
    have := le_trans (le_sum hr fun q hq => by
      by_cases w : q.1 = 0
      · simp [w, Semiring.zero_mul]
      · exact OrderedRing.mul_nonneg (d.nonneg q hq) (gap q hq w).1)
      (mean_excess ((X, Y, Z) :: repeated terms))
    exact not_le.2 (OrderedRing.mul_pos (weight_pos r hr w) ((gap r hr w).2 k)) this
  have := Field.mul_inv_cancel
    (Preorder.ne_of_gt (OrderedRing.mul_pos (pos r hr w (X ++ Y ++ Z)) (pos r hr w Z)))
  simp only [ratio] at one; generalize (d.P (X ++ Y ++ Z) r.2 * d.P Z r.2)⁻¹ = u at this one
  clear ok hg pos gap weight_pos agrees possible; grind only
end Dist

-- From indep. Not trusted: sums, marginals, and independence from a product of two functions.
import Spec
open Lean.Grind Std
variable {K : Type} [OrderedField K] {d : Dist K}

@[simp] theorem sum_nil (f : α → K) : sum [] f = 0 := rfl
@[simp] theorem sum_cons (x : α) (l) (f : α → K) : sum (x :: l) f = f x + sum l f := rfl
@[simp] theorem prod_nil (f : α → K) : prod [] f = 1 := rfl
@[simp] theorem prod_cons (x : α) (l) (f : α → K) : prod (x :: l) f = f x * prod l f := rfl

theorem sum_congr {l : List α} {f g : α → K} (h : ∀ x ∈ l, f x = g x) : sum l f = sum l g := by
  induction l with
  | nil => rfl
  | cons x l ih => rw [List.forall_mem_cons] at h; rw [sum_cons, sum_cons, h.1, ih h.2]
theorem prod_congr {l : List α} {f g : α → K} (h : ∀ x ∈ l, f x = g x) : prod l f = prod l g := by
  induction l with
  | nil => rfl
  | cons x l ih => rw [List.forall_mem_cons] at h; rw [prod_cons, prod_cons, h.1, ih h.2]
theorem sum_zero (l : List α) : sum l (fun _ => (0 : K)) = 0 := by
  induction l <;> simp only [sum_nil, sum_cons, Semiring.add_zero, *]
theorem sum_mul (l : List α) (f : α → K) (c : K) : sum l f * c = sum l (fun x => f x * c) := by
  induction l <;> simp only [sum_nil, sum_cons, Semiring.zero_mul, Semiring.right_distrib, *]
theorem sum_add (l : List α) (f g : α → K) : sum l (fun x => f x + g x) = sum l f + sum l g := by
  induction l <;> simp only [sum_nil, sum_cons, Semiring.add_zero, *]; grind only
theorem sum_append (l m : List α) (f : α → K) : sum (l ++ m) f = sum l f + sum m f := by
  induction l with
  | nil => exact (AddCommMonoid.zero_add _).symm
  | cons x l ih => simp only [List.cons_append, sum_cons, Semiring.add_assoc, ih]
theorem prod_append (l m : List α) (f : α → K) : prod (l ++ m) f = prod l f * prod m f := by
  induction l with
  | nil => exact (Semiring.one_mul _).symm
  | cons x l ih => simp only [List.cons_append, prod_cons, Semiring.mul_assoc, ih]
theorem sum_map (l : List α) (g : α → β) (f : β → K) : sum (l.map g) f = sum l (f <| g ·) :=
  List.foldr_map
theorem prod_map (l : List α) (g : α → β) (f : β → K) : prod (l.map g) f = prod l (f <| g ·) :=
  List.foldr_map
theorem prod_filter (l : List α) (p : α → Bool) (f : α → K) :
    prod l f = prod (l.filter p) f * prod (l.filter (!p ·)) f := by
  induction l with
  | nil => exact (Semiring.one_mul _).symm
  | cons x l ih =>
    cases h : p x <;> simp [h, ih, Semiring.mul_assoc, CommSemiring.mul_left_comm (f x)]
theorem sum_comm (l : List α) (m : List β) (f : α → β → K) :
    sum l (fun x => sum m (f x)) = sum m (fun y => sum l (f · y)) := by
  induction l <;> simp only [sum_nil, sum_cons, sum_zero, sum_add, *]
theorem sum_le {l : List α} {f g : α → K} (h : ∀ x ∈ l, f x ≤ g x) : sum l f ≤ sum l g := by
  induction l with
  | nil => exact le_refl _
  | cons x l ih => rw [List.forall_mem_cons] at h; exact OrderedAdd.add_le_add h.1 (ih h.2)
theorem sum_nonneg {l : List α} {f : α → K} (h : ∀ x ∈ l, 0 ≤ f x) : 0 ≤ sum l f :=
  sum_zero (K := K) l ▸ sum_le h
theorem sum_pick (n j : Nat) (x : K) :
    sum (.range n) (fun i => if j = i then x else 0) = if j < n then x else 0 := by
  induction n with
  | zero => rfl
  | succ n ih =>
    rw [List.range_succ, sum_append, ih, sum_cons, sum_nil, Semiring.add_zero]
    by_cases h : j = n
    · simp [h, AddCommMonoid.zero_add]
    · simp only [h, if_false, Semiring.add_zero, show j < n + 1 ↔ j < n by omega]

/-- `y` on `W`, and `a` elsewhere. -/
def mix (W : List Nat) (y a : Outcome) : Outcome := fun v => if v ∈ W then y v else a v
abbrev Apart (S T : List Nat) : Prop := ∀ v ∈ S, v ∉ T
abbrev Within (S T : List Nat) : Prop := ∀ v ∈ S, v ∈ T
abbrev Same (S T : List Nat) : Prop := Within S T ∧ Within T S

/-- Proves a relation between sets that needs no hypothesis. -/
macro "sets" : tactic => `(tactic| (
  simp +contextual only [Same, Within, List.mem_append, List.mem_cons, or_imp, true_or, or_true,
    implies_true, and_self]))

theorem put_other {a : Outcome} {u v i} (h : u ≠ v) : put a v i u = a u := if_neg h
theorem put_self {a : Outcome} {v i} : put a v i v = i := if_pos rfl
omit [OrderedField K] in
theorem DependsOn.put {f : Outcome → K} {S v} (h : DependsOn f S) (out : v ∉ S) (a i) :
    f (put a v i) = f a := h _ _ fun _ hu => put_other fun e => out (e ▸ hu)
theorem agree_put {b a : Outcome} {S : List Nat} {v i} (out : v ∉ S) :
    (∀ u ∈ v :: S, b u = put a v i u) ↔ b v = i ∧ ∀ u ∈ S, b u = a u := by
  rw [List.forall_mem_cons, put_self]
  exact and_congr_right fun _ => forall₂_congr fun u hu => by
    rw [put_other fun e : u = v => out (e ▸ hu)]

/-- A set as one number, which Lean's kernel compares at once. -/
noncomputable def bits (S : List Nat) : Nat :=
  List.rec 0 (fun v _ rest => Nat.lor (Nat.pow 2 v) rest) S
theorem testBit_bits (S v) : (bits S).testBit v = true ↔ v ∈ S := by
  induction S with
  | nil => simp [bits]
  | cons u S ih =>
    show (2 ^ u ||| bits S).testBit v = true ↔ _
    simp [Nat.testBit_two_pow, ih, eq_comm (a := u)]
theorem same_of_bits {S T} (h : bits S = bits T) : Same S T := by
  simp only [Same, Within, ← testBit_bits, h, imp_self, implies_true, and_self]

namespace Dist
theorem Valid.put {a v i} (h : d.Valid a) (hi : i < d.states v) : d.Valid (put a v i) := by
  intro u; unfold _root_.put; split
  · subst u; exact hi
  · exact h u
theorem Valid.mix {a y} (h : d.Valid a) (hy : d.Valid y) (W) : d.Valid (mix W y a) := by
  intro u; unfold _root_.mix; split
  · exact hy u
  · exact h u

theorem P_eq {S T a b} (h : Same S T) (e : ∀ v ∈ S, a v = b v) : d.P S a = d.P T b :=
  sum_congr fun r _ => by
    have : (∀ v ∈ S, r.2 v = a v) ↔ (∀ v ∈ T, r.2 v = b v) :=
      ⟨fun k v hv => (k v (h.2 v hv)).trans (e v (h.2 v hv)),
        fun k v hv => (k v (h.1 v hv)).trans (e v hv).symm⟩
    simp only [this]
theorem P_set {S T} (h : Same S T) (a) : d.P S a = d.P T a := P_eq h fun _ _ => rfl
theorem P_at {S a b} (e : ∀ v ∈ S, a v = b v) : d.P S a = d.P S b := P_eq (by sets) e
theorem P_mix {S W y a} (h : Apart W S) : d.P S (mix W y a) = d.P S a :=
  P_at fun v hv => if_neg fun hw => h v hw hv
theorem P_nil (a) : d.P [] a = 1 := by simpa [P] using d.total
theorem P_nonneg (S a) : 0 ≤ d.P S a :=
  sum_nonneg fun r hr => by split; exact d.nonneg r hr; exact le_refl _
theorem P_mono {S T} (h : Within S T) (a) : d.P T a ≤ d.P S a :=
  sum_le fun r hr => by
    split
    · rename_i k; rw [if_pos fun v hv => k v (h v hv)]; exact le_refl _
    · split; exact d.nonneg r hr; exact le_refl _
theorem P_zero {S T} (h : Within S T) (a) (z : d.P S a = 0) : d.P T a = 0 :=
  le_antisymm (z ▸ P_mono h a) (P_nonneg T a)
theorem P_sum {v S} (h : v ∉ S) (a) :
    d.P S a = sum (.range (d.states v)) fun i => d.P (v :: S) (put a v i) := by
  unfold P; rw [sum_comm]; refine sum_congr fun r hr => ?_
  have := sum_pick (d.states v) (r.2 v) (if ∀ v ∈ S, r.2 v = a v then r.1 else 0)
  rw [if_pos (d.inRange r hr v)] at this; rw [← this]; refine sum_congr fun i _ => ?_
  simp only [agree_put h]; by_cases e : r.2 v = i <;> simp only [e, true_and, false_and, ↓reduceIte]

/-- A linear relation between two marginals survives summing out `W`. -/
theorem sum_out {S T a b} {c e : K} (ha : d.Valid a) (W) (hS : Apart W S) (hT : Apart W T)
    (h : ∀ y, d.Valid y → d.P (W ++ S) (mix W y a) * c = d.P (W ++ T) (mix W y b) * e) :
    d.P S a * c = d.P T b * e := by
  induction W with
  | nil => exact h a ha
  | cons v W ih =>
    obtain ⟨outS, hS⟩ := List.forall_mem_cons.1 hS
    obtain ⟨outT, hT⟩ := List.forall_mem_cons.1 hT
    refine ih hS hT fun y hy => ?_
    by_cases hv : v ∈ W
    · have again u : u ∈ v :: W ↔ u ∈ W := by simp +contextual [hv]
      have k S a : d.P (W ++ S) (mix W y a) = d.P (v :: W ++ S) (mix (v :: W) y a) :=
        P_eq (by simp only [Same, Within, List.mem_append, again]; simp +contextual)
          (by simp only [mix, again, implies_true])
      rw [k, k]; exact h y hy
    · rw [P_sum (v := v) (S := W ++ S) (by simp [hv, outS]),
        P_sum (v := v) (S := W ++ T) (by simp [hv, outT]), sum_mul, sum_mul]
      refine sum_congr fun i hi => ?_
      have k a : put (mix W y a) v i = mix (v :: W) (put y v i) a := by
        funext u; by_cases e : u = v <;> simp [mix, put, e]
      rw [k, k]; exact h _ (hy.put (List.mem_range.1 hi))

/-- An independence at one outcome, with the four sets written as the caller likes. -/
theorem IndepAt.sets {X Y Z a} (h : d.IndepAt X Y Z a) (A B C D)
    (s : Same (X ++ Y ++ Z) A ∧ Same Z B ∧ Same (X ++ Z) C ∧ Same (Y ++ Z) D) :
    d.P A a * d.P B a = d.P C a * d.P D a := by
  rw [← P_set s.1, ← P_set s.2.1, ← P_set s.2.2.1, ← P_set s.2.2.2]; exact h
theorem same_append {S T S' T'} (s : Same S S') (t : Same T T') : Same (S ++ T) (S' ++ T') := by
  simp only [Same, Within, List.mem_append]
  exact ⟨fun v => Or.imp (s.1 v) (t.1 v), fun v => Or.imp (s.2 v) (t.2 v)⟩
theorem IndepAt.as {X Y Z X' Y' Z' a} (h : d.IndepAt X Y Z a)
    (s : Same X X' ∧ Same Y Y' ∧ Same Z Z') : d.IndepAt X' Y' Z' a :=
  h.sets _ _ _ _ ⟨same_append (same_append s.1 s.2.1) s.2.2, s.2.2, same_append s.1 s.2.2,
    same_append s.2.1 s.2.2⟩
theorem IndepAt.symmetry {X Y Z a} (h : d.IndepAt X Y Z a) : d.IndepAt Y X Z a :=
  (h.sets (Y ++ X ++ Z) Z (X ++ Z) (Y ++ Z) (by sets)).trans (CommSemiring.mul_comm ..)

theorem Indep.as {X Y Z} (h : d.Indep X Y Z) (X' Y' Z') (s : Same X X' ∧ Same Y Y' ∧ Same Z Z') :
    d.Indep X' Y' Z' := fun a ha => (h a ha).as s
theorem Indep.empty (X Z) : d.Indep X [] Z := fun a _ => by simp [IndepAt]
theorem Indep.symmetry {X Y Z} (h : d.Indep X Y Z) : d.Indep Y X Z := fun a ha => (h a ha).symmetry
theorem Indep.decomposition {X Y Z Y'} (h : d.Indep X Y Z) (part : Within Y' Y)
    (s : Apart Y (X ++ Z)) : d.Indep X Y' Z := fun a ha => by
  have mem v : v ∈ Y.filter (· ∉ Y') ↔ v ∈ Y ∧ v ∉ Y' := by simp
  generalize Y.filter (· ∉ Y') = W at mem
  have out v (hv : v ∈ W) : v ∉ X ∧ v ∉ Y' ∧ v ∉ Z := by
    have k := (mem v).1 hv; simpa [k.2] using s v k.1
  have h := h.as X (W ++ Y') Z ⟨by sets, ⟨fun v hv => by simp [mem, hv, Decidable.em, or_comm],
    fun v hv => (List.mem_append.1 hv).elim (fun k => ((mem v).1 k).1) (part v)⟩, by sets⟩
  rw [IndepAt, CommSemiring.mul_comm (d.P (X ++ Z) a)]
  refine sum_out ha W (fun v hv => by simp [out v hv]) (fun v hv => by simp [out v hv]) fun y hy => ?_
  have := (h _ (ha.mix hy W)).sets (W ++ (X ++ Y' ++ Z)) Z (X ++ Z) (W ++ (Y' ++ Z)) (by sets)
  rw [P_mix (S := Z) fun v hv => (out v hv).2.2,
    P_mix (S := X ++ Z) fun v hv => by simp [out v hv]] at this
  exact this.trans (CommSemiring.mul_comm ..)

def Ignores (d : Dist K) (f : Outcome → K) (W : List Nat) : Prop :=
  ∀ a y, d.Valid a → d.Valid y → f (mix W y a) = f a
/-- P(x,y,z) = f(x,z) g(y,z) is the independence. -/
theorem split {X Y Z} {f g : Outcome → K} (hX : Apart X (Y ++ Z)) (hY : Apart Y Z)
    (hf : d.Ignores f Y) (hg : d.Ignores g X)
    (h : ∀ a, d.Valid a → d.P (X ++ Y ++ Z) a = f a * g a) : d.Indep X Y Z := fun a ha => by
  have out v (hv : v ∈ X) : v ∉ Y ∧ v ∉ Z := by simpa using hX v hv
  rw [IndepAt, CommSemiring.mul_comm, CommSemiring.mul_comm (d.P (X ++ Z) a)]
  refine sum_out ha X (fun v hv => (out v hv).2) hX fun x hx => ?_
  rw [CommSemiring.mul_comm _ (d.P (X ++ Z) a), ← List.append_assoc]
  have apart : Apart Y (X ++ Z) := fun v hv k =>
    (List.mem_append.1 k).elim (fun k => (out v k).1 hv) (hY v hv)
  refine sum_out (ha.mix hx X) Y apart apart fun y hy => ?_
  have e : mix Y y (mix X x a) = mix X x (mix Y y a) := by
    funext v; by_cases k : v ∈ X <;> simp [mix, k, out v]
  have s := P_set (d := d) (S := Y ++ (X ++ Z)) (T := X ++ Y ++ Z) (by sets)
  rw [s, s, h _ ((ha.mix hx X).mix hy Y), h _ ha, h _ (ha.mix hx X), h _ (ha.mix hy Y),
    hf _ y (ha.mix hx X) hy, e, hg _ x (ha.mix hy Y) hx, hf _ y ha hy, hg _ x ha hx]
  clear h s e apart out hf hg hX hY; grind only
end Dist

-- From indep. Not trusted: tables of whole numbers, multiplied and summed by Lean's kernel.
-- An outcome is packed into one number, with 16 bits for each variable. The functions use bare
-- recursors and the operations on `Nat` that the kernel has built in, since nothing else is fast.
import Basic
open Lean.Grind Std
variable {K : Type} [OrderedField K]
noncomputable section

def digit (code v : Nat) : Nat := Nat.mod (Nat.shiftRight code (Nat.mul 16 v)) 65536
def maskOf (S : List Nat) : Nat :=
  List.rec 0 (fun v _ rest => Nat.lor (Nat.shiftLeft 65535 (Nat.mul 16 v)) rest) S
/-- Variable `v` has at least one state, and at most 65,536. -/
def sizes (code : Nat) (v : Nat) : Nat := Nat.succ (digit code v)

theorem testBit_digit (c v j) : (digit c v).testBit j = (j < 16 && c.testBit (16 * v + j)) := by
  show (c >>> (16 * v) % 2 ^ 16).testBit j = _
  rw [Nat.testBit_mod_two_pow, Nat.testBit_shiftRight]
theorem testBit_maskOf (S j) : (maskOf S).testBit j = decide (j / 16 ∈ S) := by
  induction S with
  | nil => simp [maskOf]
  | cons v S ih =>
    show ((2 ^ 16 - 1) <<< (16 * v) ||| maskOf S).testBit j = _
    rw [Nat.testBit_or, Nat.testBit_shiftLeft, Nat.testBit_two_pow_sub_one, ih]
    simp only [List.mem_cons, Bool.decide_or, ← Bool.decide_and]; congr 2; exact propext (by omega)
theorem digit_or (x y v) : digit (Nat.lor x y) v = digit x v ||| digit y v :=
  Nat.eq_of_testBit_eq fun j => by simp [testBit_digit, Bool.and_or_distrib_left]
theorem digit_mask (c S v) : digit (Nat.land c (maskOf S)) v = if v ∈ S then digit c v else 0 :=
  Nat.eq_of_testBit_eq fun j => by
    by_cases k : j < 16
    · have : (16 * v + j) / 16 = v := by omega
      by_cases m : v ∈ S <;> simp [testBit_digit, testBit_maskOf, this, m]
    · split <;> simp [testBit_digit, k]
theorem masked_eq (x y S) : Nat.beq (Nat.land x (maskOf S)) (Nat.land y (maskOf S)) = true ↔
    ∀ v ∈ S, digit x v = digit y v := by
  rw [Nat.beq_eq]
  refine ⟨fun h v hv => by simpa only [digit_mask, hv, if_true] using congrArg (digit · v) h,
    fun h => Nat.eq_of_testBit_eq fun j => ?_⟩
  by_cases m : j / 16 ∈ S
  · simpa [testBit_digit, testBit_maskOf, m, Nat.div_add_mod, Nat.mod_lt]
      using congrArg (·.testBit (j % 16)) (h _ m)
  · simp [testBit_maskOf, m]

/-- The kernel's caches hash a number by its lowest bits, in which most codes agree. -/
def tagged (predecessor _tag : Nat) : Nat := Nat.succ predecessor
/-- The kernel is lazy. This has it work out `n` once, before `use` copies it. -/
def evaluated (n : Nat) (use : Nat → α) : α := Nat.rec (use 0) (fun m _ =>
  Nat.rec (use n) (fun tag _ => use (tagged m tag)) (Nat.mod n 1000000007)) n
@[simp] theorem evaluated_eq (n) (use : Nat → α) : evaluated n use = use n := by
  unfold evaluated; generalize Nat.mod n 1000000007 = tag; cases n <;> cases tag <;> rfl
theorem branch_eq (no yes : α) (b : Bool) :
    Bool.rec (motive := fun _ => α) no yes b = if b = true then yes else no := by cases b <;> rfl

inductive Rows where
  | nil
  | cons (code weight : Nat) (rest : Rows)

namespace Rows
open Classical in
/-- The weight of the rows whose codes have the property. -/
def weigh (p : Nat → Prop) (R : Rows) : Nat := R.rec 0 fun c w _ rest => (if p c then w else 0) + rest
def all (p : Nat → Bool) (R : Rows) : Bool := R.rec true fun c _ _ rest => Bool.rec false rest (p c)
def only (p : Nat → Bool) (R : Rows) : Rows :=
  R.rec nil fun c w _ rest => Bool.rec rest (cons c w rest) (p c)
def total (mask key : Nat) (R : Rows) : Nat :=
  R.rec 0 fun c w _ rest => Bool.rec rest (Nat.add w rest) (Nat.beq (Nat.land c mask) key)
def add (key weight : Nat) (R : Rows) : Rows := R.rec (cons key weight nil) fun c w tail rest =>
  Bool.rec (cons c w rest) (evaluated (Nat.add weight w) (cons c · tail)) (Nat.beq c key)
/-- The rows that agree under the mask become one. -/
def merge (mask : Nat) (R : Rows) : Rows :=
  R.rec nil fun c w _ rest => evaluated (Nat.land c mask) fun key => add key w rest
/-- One row times those of `R` that fit it, in front of `others`. -/
def pair (shared key mask code weight : Nat) (others R : Rows) : Rows :=
  R.rec others fun c w _ rest => Bool.rec rest
    (evaluated (Nat.lor code (Nat.land c mask)) (cons · (Nat.mul weight w) rest))
    (Nat.beq (Nat.land c shared) key)

@[simp] theorem weigh_nil (p) : weigh p nil = 0 := rfl
theorem weigh_cons (p c w R) [Decidable (p c)] :
    weigh p (cons c w R) = (if p c then w else 0) + weigh p R := by
  by_cases k : p c <;> simp [weigh, k]
theorem all_cons (p c w R) : all p (cons c w R) = true ↔ p c = true ∧ all p R = true := by
  cases k : p c <;> simp [all, k]
theorem weigh_iff {p q : Nat → Prop} (h : ∀ c, p c ↔ q c) (R) : weigh p R = weigh q R :=
  congrArg (weigh · R) (funext fun c => propext (h c))

open Classical
theorem weigh_only (p q R) : weigh p (only q R) = weigh (fun c => q c = true ∧ p c) R := by
  induction R with
  | nil => rfl
  | cons c w R ih =>
    show weigh p (Bool.rec (only q R) (cons c w (only q R)) (q c)) = _
    cases k : q c <;> simp [weigh_cons, ih, k]
theorem only_all {q R} (h : all q R) : only q R = R := by
  induction R with
  | nil => rfl
  | cons c w R ih =>
    show Bool.rec (motive := fun _ => Rows) (only q R) (cons c w (only q R)) (q c) = _
    rw [all_cons] at h; rw [h.1, ih h.2]
theorem exists_row {p q R} (h : all q R) (ne : weigh p R ≠ 0) : ∃ c, q c = true ∧ p c := by
  induction R with
  | nil => exact (ne rfl).elim
  | cons c w R ih =>
    rw [all_cons] at h; by_cases k : p c
    · exact ⟨c, h.1, k⟩
    · exact ih h.2 (by simpa [weigh_cons, k] using ne)
theorem total_eq (mask key R) : total mask key R = weigh (fun c => Nat.beq (Nat.land c mask) key) R := by
  induction R with
  | nil => rfl
  | cons c w R ih =>
    refine (branch_eq (total mask key R) (w + total mask key R) _).trans ?_
    rw [weigh_cons, ih]; split <;> simp
theorem weigh_add (p key weight R) : weigh p (add key weight R) = weigh p (cons key weight R) := by
  induction R with
  | nil => rfl
  | cons c w R ih =>
    show weigh p (Bool.rec (cons c w (add key weight R)) (evaluated (weight + w) (cons c · R)) _) = _
    rw [branch_eq]; split
    · rename_i k; rw [Nat.eq_of_beq_eq_true k]; by_cases k : p key <;> simp [weigh_cons, k, Nat.add_assoc]
    · simp only [weigh_cons, ih, Nat.add_left_comm]
theorem weigh_merge (p mask R) : weigh p (merge mask R) = weigh (fun c => p (Nat.land c mask)) R := by
  induction R with
  | nil => rfl
  | cons c w R ih =>
    show weigh p (evaluated _ fun key => add key w (merge mask R)) = _
    rw [evaluated_eq, weigh_add, weigh_cons, weigh_cons, ih]
theorem weigh_pair {p q : Nat → Prop} {first : Prop} [Decidable first] {shared key mask code}
    (weight others R)
    (h : ∀ c, Nat.beq (Nat.land c shared) key ∧ p (Nat.lor code (Nat.land c mask)) ↔ first ∧ q c) :
    weigh p (pair shared key mask code weight others R) =
      (if first then weight else 0) * weigh q R + weigh p others := by
  induction R with
  | nil => exact (Nat.zero_add _).symm
  | cons c w R ih =>
    show weigh p (Bool.rec (pair shared key mask code weight others R)
      (evaluated _ (cons · (weight * w) (pair shared key mask code weight others R))) _) = _
    have both : (if first then weight else 0) * (if q c then w else 0) =
        if first ∧ q c then weight * w else 0 := by
      by_cases first <;> by_cases q c <;> simp only [*, ↓reduceIte, and_self, and_true, and_false,
        Nat.mul_zero, Nat.zero_mul]
    rw [branch_eq, evaluated_eq, weigh_cons, Nat.mul_add, Nat.add_assoc, ← ih, both]
    simp only [← h c]; cases Nat.beq (Nat.land c shared) key <;> simp [weigh_cons, -Nat.land_eq]

/-- The weight of the rows that agree with `a` on `S`. -/
def mass (S : List Nat) (a : Outcome) (R : Rows) : Nat := weigh (fun c => ∀ v ∈ S, digit c v = a v) R
def massAt (S : List Nat) (code : Nat) (R : Rows) : Nat :=
  evaluated (maskOf S) fun mask => evaluated (Nat.land code mask) fun key => total mask key R
def inRange (n v : Nat) (R : Rows) : Rows := only (fun c => Nat.ble (Nat.succ (digit c v)) n) R

theorem mass_eq {S T a b} (h : Same S T) (e : ∀ v ∈ S, a v = b v) (R) : mass S a R = mass T b R :=
  weigh_iff (fun _ => ⟨fun k v hv => (k v (h.2 v hv)).trans (e v (h.2 v hv)),
    fun k v hv => (k v (h.1 v hv)).trans (e v hv).symm⟩) R
theorem massAt_eq {S code a} (e : ∀ v ∈ S, digit code v = a v) (R) : massAt S code R = mass S a R := by
  rw [massAt, evaluated_eq, evaluated_eq, total_eq]
  exact weigh_iff (fun c => (masked_eq ..).trans (forall₂_congr fun v hv => by rw [e v hv])) R
theorem mass_sum {v S} (out : v ∉ S) (n a R) :
    sum (.range n) (fun i => (mass (v :: S) (put a v i) R : K)) = (mass S a (inRange n v R) : K) := by
  simp only [mass, inRange, weigh_only, agree_put (b := digit _) out]
  induction R with
  | nil => simp only [weigh_nil, Semiring.natCast_zero, sum_zero]
  | cons c w R ih =>
    simp only [weigh_cons, Semiring.natCast_add, sum_add, ih]; congr 1
    by_cases k : ∀ u ∈ S, digit c u = a u
    · simp only [eq_true k, and_true, apply_ite (Nat.cast (R := K)), Semiring.natCast_zero, sum_pick,
        Nat.ble_eq, Nat.succ_le_iff]
    · simp only [eq_false k, and_false, if_false, Semiring.natCast_zero, sum_zero]

/-- Whether the weight at each way of giving states to `S` passes the test. -/
def everyCell (s : Nat → Nat) (test : Nat → Bool) (S : List Nat) : Rows → Bool :=
  S.rec (fun R => test (total 0 0 R)) fun v _ rest R =>
    (List.range (s v)).all fun i => rest (only (fun c => Nat.beq (digit c v) i) R)
theorem everyCell_spec {s test S R} (h : everyCell s test S R) {a : Outcome} (ha : ∀ v, a v < s v) :
    test (mass S a R) := by
  induction S generalizing R with
  | nil => simpa [everyCell, total_eq, mass] using h
  | cons v S ih =>
    simpa [mass, weigh_only] using ih (List.all_eq_true.1 h (a v) (List.mem_range.2 (ha v)))
end Rows

structure Packed where (scope : List Nat) (rows : Rows)

namespace Packed
def value (T : Packed) (a : Outcome) : Nat := T.rows.mass T.scope a
def join (T U : Packed) : Packed := ⟨T.scope ++ U.scope.filter (!T.scope.contains ·),
  evaluated (maskOf (T.scope.filter U.scope.contains)) fun shared =>
  evaluated (maskOf T.scope) fun first => evaluated (maskOf U.scope) fun second =>
  T.rows.rec .nil fun c w _ rest => evaluated (Nat.land c shared) fun key =>
    Rows.pair shared key second (Nat.land c first) w rest U.rows⟩
/-- The table is 1 at the first `n` states of `v`. -/
def ones (n v : Nat) : Packed :=
  ⟨[v], n.rec .nil fun i rest => .cons (Nat.shiftLeft i (Nat.mul 16 v)) 1 rest⟩
def sumOut (n v : Nat) (T : Packed) : Packed := ⟨T.scope.filter (· != v),
  evaluated (maskOf (T.scope.filter (· != v))) fun mask => (T.rows.inRange n v).merge mask⟩

theorem value_join (T U a) : (join T U).value a = T.value a * U.value a := by
  obtain ⟨S, R⟩ := T; obtain ⟨S', R'⟩ := U
  refine (Rows.mass_eq (T := S ++ S') ⟨by simp +contextual [join, Within, or_imp],
    fun v hv => by by_cases k : v ∈ S <;> simp_all [join]⟩ (fun _ _ => rfl) _).trans ?_
  simp only [value, join, evaluated_eq, Rows.mass]
  induction R with
  | nil => exact (Nat.zero_mul _).symm
  | cons c w R ih =>
    rw [Rows.weigh_cons, Nat.add_mul, ← ih]
    dsimp only
    rw [Rows.weigh_pair (first := ∀ v ∈ S, digit c v = a v) (q := fun c => ∀ v ∈ S', digit c v = a v)]
    intro c'
    simp only [masked_eq, digit_or, digit_mask, ← _root_.forall_and]
    refine forall_congr' fun v => ?_
    by_cases k : v ∈ S <;> by_cases m : v ∈ S' <;> simp [k, m]
    exact ⟨fun ⟨e, h⟩ => by simpa [e] using h, fun ⟨e, h⟩ => by simp [e, h]⟩
theorem value_ones {n v} (small : n ≤ 65536) (a : Outcome) :
    (ones n v).value a = if a v < n then 1 else 0 := by
  induction n with
  | zero => rfl
  | succ n ih =>
    have : digit (Nat.shiftLeft n (Nat.mul 16 v)) v = n := by
      show n <<< (16 * v) >>> (16 * v) % 65536 = n
      rw [Nat.shiftLeft_shiftRight, Nat.mod_eq_of_lt small]
    show Rows.mass [v] a (.cons _ 1 (ones n v).rows) = _
    replace ih : Rows.mass [v] a (ones n v).rows = _ := ih (Nat.le_of_succ_le small)
    rw [Rows.mass, Rows.weigh_cons, ← Rows.mass, ih]
    simp only [List.forall_mem_singleton, this]; clear ih this; repeat' split
    all_goals omega
theorem sum_value {v} {T : Packed} (inside : v ∈ T.scope) (n a) :
    sum (.range n) (fun i => (T.value (put a v i) : K)) =
      ((T.rows.inRange n v).mass (T.scope.filter (· != v)) a : K) := by
  rw [← Rows.mass_sum (by simp)]
  exact sum_congr fun i _ => congrArg _ (Rows.mass_eq
    ⟨fun u hu => by simp [hu, Decidable.em], by simp +contextual [Within, inside]⟩ (fun _ _ => rfl) _)
theorem value_sumOut {v} {T : Packed} (inside : v ∈ T.scope) (n a) :
    sum (.range n) (fun i => (T.value (put a v i) : K)) = ((sumOut n v T).value a : K) := by
  rw [sum_value inside]; simp only [value, sumOut, evaluated_eq, Rows.mass, Rows.weigh_merge]
  exact congrArg _ (Rows.weigh_iff (fun c => forall₂_congr fun u hu => by rw [digit_mask, if_pos hu]) _)
theorem value_depends (T : Packed) : DependsOn (fun a => (T.value a : K)) T.scope :=
  fun _ _ e => congrArg _ (Rows.mass_eq (by sets) e _)
end Packed

namespace Table
def codeOf (scope : List Nat) : List Nat → Nat := scope.rec (fun _ => 0) fun v _ rest cell =>
  cell.casesOn 0 fun i cell => Nat.lor (Nat.shiftLeft i (Nat.mul 16 v)) (rest cell)
def packed (t : Table) : Packed :=
  ⟨t.scope, t.rows.rec .nil fun r _ rest => evaluated (codeOf t.scope r.1) (.cons · r.2 rest)⟩
def unpacks (code : Nat) (scope : List Nat) : List Nat → Bool :=
  scope.rec List.isEmpty fun v _ rest cell =>
    cell.casesOn false fun i cell => Bool.rec false (rest cell) (Nat.beq (digit code v) i)
/-- Nothing is lost in packing it, and its denominator is not 0. -/
def sound (t : Table) : Bool :=
  Nat.blt 0 t.denominator && t.rows.all fun r => unpacks (codeOf t.scope r.1) t.scope r.1

theorem unpacks_spec {code scope cell} (h : unpacks code scope cell) : cell = scope.map (digit code) := by
  induction scope generalizing cell with
  | nil => exact List.isEmpty_iff.1 h
  | cons v scope ih =>
    cases cell with
    | nil => cases h
    | cons i cell =>
      have h := (branch_eq false (unpacks code scope cell) _).symm.trans h
      simp at h; rw [List.map_cons, h.1, ← ih h.2]
theorem entry_eq {t : Table} (h : t.sound) (a) :
    t.entry a = (t.packed.value a : K) * (t.denominator : K)⁻¹ := by
  obtain ⟨scope, denominator, rows⟩ := t
  have h := List.all_eq_true.1 (Bool.and_eq_true_iff.1 h).2
  rw [entry, Field.div_eq_mul_inv]; congr 1
  simp only [packed, Packed.value, Rows.mass, evaluated_eq] at h ⊢
  rename_i unused; clear unused
  induction rows with
  | nil => exact Semiring.natCast_zero.symm
  | cons r rows ih =>
    obtain ⟨first, rest⟩ := List.forall_mem_cons.1 h
    have : r.1 = scope.map a ↔ ∀ v ∈ scope, digit (codeOf scope r.1) v = a v := by
      rw [← List.map_inj_left, ← unpacks_spec first]
    simp only [sum_cons, ih rest, Rows.weigh_cons, Semiring.natCast_add, this,
      apply_ite (Nat.cast (R := K)), Semiring.natCast_zero]
theorem scale_pos {t : Table} (h : t.sound) : 0 < (t.denominator : K)⁻¹ :=
  Field.IsOrdered.inv_pos_iff.2
    (OrderedRing.pos_natCast_of_pos _ (Nat.blt_eq ▸ (Bool.and_eq_true_iff.1 h).1))
theorem entry_nonneg {t : Table} (h : t.sound) (a) : (0 : K) ≤ t.entry a :=
  entry_eq (K := K) h a ▸ OrderedRing.mul_nonneg OrderedRing.natCast_nonneg (le_of_lt (scale_pos h))
theorem entry_depends (t : Table) {S} (h : Within t.scope S) : DependsOn (t.entry (K := K)) S :=
  fun a b e => by rw [entry, entry, List.map_congr_left fun v hv => e v (h v hv)]
end Table

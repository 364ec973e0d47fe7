-- From indep. Not trusted: the `factor` rule as a Boolean test, proved sound once.
import Basic
open Lean.Grind Std
variable {K : Type} [OrderedField K] {d : Dist K}
abbrev Graph := List (Nat × List Nat)

/-- `List.all` by the bare recursor, which Lean's kernel runs several times faster. -/
noncomputable def each (l : List α) (p : α → Bool) : Bool :=
  List.rec true (fun x _ rest => Bool.rec false rest (p x)) l
@[simp] theorem each_iff {l : List α} {p} : each l p = true ↔ ∀ x ∈ l, p x = true := by
  induction l with
  | nil => simp [each]
  | cons x l ih =>
    show Bool.rec (motive := fun _ => Bool) false (each l p) (p x) = true ↔ _
    cases h : p x <;> simp [h, ih]

/-- The variables are n - 1, ..., 0, and each parent has a smaller number than its child. -/
noncomputable def ordered (G : Graph) : Nat → Bool :=
  List.rec (Nat.beq 0) (fun e _ rest n => Nat.beq (e.1 + 1) n && each e.2 (Nat.blt · e.1) && rest e.1) G
theorem ordered_cons {e G n} :
    ordered (e :: G) n = true ↔ e.1 + 1 = n ∧ (∀ u ∈ e.2, u < e.1) ∧ ordered G e.1 = true := by
  show (_ && _ && ordered G e.1) = true ↔ _
  simp [and_assoc]
theorem ordered_spec {G : Graph} {n} (h : ordered G n) :
    (∀ v, v ∈ G.map (·.1) ↔ v < n) ∧ ∀ e ∈ G, ∀ u ∈ e.1 :: e.2, u < n := by
  induction G generalizing n with
  | nil => simp [← Nat.eq_of_beq_eq_true h]
  | cons e G ih =>
    obtain ⟨rfl, above, o⟩ := ordered_cons.1 h
    refine ⟨fun v => by rw [List.map_cons, List.mem_cons, (ih o).1]; omega, ?_⟩
    exact List.forall_mem_cons.2
      ⟨List.forall_mem_cons.2 ⟨Nat.lt_succ_self _, fun u hu => Nat.lt_succ_of_lt (above u hu)⟩,
        fun f hf u hu => Nat.lt_succ_of_lt ((ih o).2 f hf u hu)⟩
/-- No later table holds the first variable. -/
theorem prod_put {t : Nat → Outcome → K} {G v} (o : ordered G v)
    (h : ∀ e ∈ G, DependsOn (t e.1) (e.1 :: e.2)) (a i) :
    prod G (t ·.1 (put a v i)) = prod G (t ·.1 a) :=
  prod_congr fun e he => (h e he).put (fun k => Nat.lt_irrefl _ ((ordered_spec o).2 e he v k)) a i

namespace Dist
def Conditionals (d : Dist K) (G : Graph) (t : Nat → Outcome → K) : Prop :=
  ∀ e ∈ G, DependsOn (t e.1) (e.1 :: e.2) ∧ ∀ a, d.Valid a →
    0 ≤ t e.1 a ∧ sum (.range (d.states e.1)) (fun i => t e.1 (put a e.1 i)) = 1

/-- The table of a variable with no child sums to 1. -/
theorem drop_first {t e G S} {F : Outcome → K} (c : d.Conditionals (e :: G) t) (o : ordered G e.1)
    (out : e.1 ∉ S) (hF : ∀ a i, F (put a e.1 i) = F a)
    (h : ∀ a, d.Valid a → d.P (S ++ (e :: G).map (·.1)) a = F a * prod (e :: G) (t ·.1 a))
    (a) (ha : d.Valid a) : d.P (S ++ G.map (·.1)) a = F a * prod G (t ·.1 a) := by
  obtain ⟨first, rest⟩ := List.forall_mem_cons.1 c
  have : e.1 ∉ S ++ G.map (·.1) := by rw [List.mem_append, (ordered_spec o).1]; simp [out]
  rw [P_sum this, sum_congr (g := fun i => t e.1 (put a e.1 i) * (F a * prod G (t ·.1 a))),
    ← sum_mul, (first.2 a ha).2, Semiring.one_mul]
  intro i hi
  rw [P_set (T := S ++ (e :: G).map (·.1)) (by rw [List.map_cons]; sets),
    h _ (ha.put (List.mem_range.1 hi)), hF, prod_cons, prod_put o fun e he => (rest e he).1]
  exact CommSemiring.mul_left_comm ..

/-- The tables outside `kept` sum to 1, children first. -/
theorem prune {t : Nat → Outcome → K} (kept : Nat → Bool) (G : Graph) (n) (S : List Nat)
    (F : Outcome → K) (c : d.Conditionals G t) (o : ordered G n)
    (closed : ∀ e ∈ G, kept e.1 → ∀ v, kept v = false → ∀ a i, t e.1 (put a v i) = t e.1 a)
    (hS : ∀ v ∈ S, kept v) (hF : ∀ v, kept v = false → ∀ a i, F (put a v i) = F a)
    (h : ∀ a, d.Valid a → d.P (S ++ G.map (·.1)) a = F a * prod G (t ·.1 a)) (a) (ha : d.Valid a) :
    d.P (S ++ (G.filter (kept ·.1)).map (·.1)) a = F a * prod (G.filter (kept ·.1)) (t ·.1 a) := by
  induction G generalizing n S F with
  | nil => exact h a ha
  | cons e G ih =>
    have o := (ordered_cons.1 o).2.2
    have rest := (List.forall_mem_cons.1 c).2
    rw [List.forall_mem_cons] at closed
    cases k : kept e.1 <;> simp only [List.filter_cons, k, if_true, Bool.false_eq_true, if_false]
    · exact ih e.1 S F rest o closed.2 hS hF
        (drop_first c o (fun m => by simpa [k] using hS _ m) (hF _ k) h)
    · have := ih e.1 (S ++ [e.1]) (fun a => F a * t e.1 a) rest o closed.2
        (List.forall_mem_append.2 ⟨hS, by simp [k]⟩)
        (fun v hv a i => by rw [hF v hv, closed.1 k v hv])
        (fun a ha => by simpa [Semiring.mul_assoc] using h a ha)
      simpa [Semiring.mul_assoc] using this

/-- The marginal of a set that holds all on which its tables depend. -/
theorem ancestral {t G n} (kept : Nat → Bool) (c : d.Conditionals G t) (o : ordered G n)
    (closed : ∀ e ∈ G, kept e.1 → ∃ S, DependsOn (t e.1) S ∧ ∀ v ∈ S, kept v)
    (h : ∀ a, d.Valid a → d.P (G.map (·.1)) a = prod G (t ·.1 a)) (a) (ha : d.Valid a) :
    d.P ((G.filter (kept ·.1)).map (·.1)) a = prod (G.filter (kept ·.1)) (t ·.1 a) := by
  refine (prune kept G n [] (fun _ => 1) c o (fun e he k v hv => ?_) (by simp) (by simp)
    (fun a ha => (h a ha).trans (Semiring.one_mul _).symm) a ha).trans (Semiring.one_mul _)
  obtain ⟨S, depends, inside⟩ := closed e he k
  exact depends.put fun m => by simpa [hv] using inside v m

/-- `left` holds `X` and nothing of `Y` or `Z`, and all three are among the variables. -/
noncomputable def sides (X Y Z : List Nat) (left isVariable : Nat → Bool) : Bool :=
  each (X ++ Y ++ Z) isVariable && each X left && each (Y ++ Z) (!left ·) && each Y (!Z.contains ·)
/-- A scope that touches `left` holds only `left` and `Z`. -/
noncomputable def oneSided (Z : List Nat) (left : Nat → Bool) (S : List Nat) : Bool :=
  each S (!left ·) || each S fun u => left u || Z.contains u

theorem of_two_groups {X Y Z V left isVariable} (H : List α) (scope : α → List Nat)
    (f : α → Outcome → K) (c : K) (mem : ∀ v, isVariable v = true → v ∈ V)
    (ok : sides X Y Z left isVariable)
    (tables : ∀ e ∈ H, DependsOn (f e) (scope e) ∧ oneSided Z left (scope e))
    (h : ∀ a, d.Valid a → d.P V a = c * prod H (f · a)) : d.Indep X Y Z := by
  simp only [sides, Bool.and_eq_true, each_iff, List.forall_mem_append, Bool.not_eq_true',
    List.contains_eq_mem, decide_eq_false_iff_not] at ok
  obtain ⟨⟨⟨⟨⟨inX, inY⟩, inZ⟩, hX⟩, hY, hZ⟩, apart⟩ := ok
  have memL v : v ∈ V.filter left ↔ v ∈ V ∧ left v := List.mem_filter
  have memR v : v ∈ V.filter (fun v => !left v && v ∉ Z) ↔ v ∈ V ∧ left v = false ∧ v ∉ Z := by simp
  generalize V.filter left = L, V.filter (fun v => !left v && v ∉ Z) = R at memL memR
  have outL v (hv : v ∈ L) : v ∉ R ∧ v ∉ Z := by
    have k := ((memL v).1 hv).2
    exact ⟨by simp [memR, k], fun m => by simpa [k] using hZ v m⟩
  have both : d.Indep L R Z := by
    let away e := each (scope e) (!left ·)
    refine split (f := fun a => prod (H.filter (!away ·)) (f · a))
      (g := fun a => c * prod (H.filter away) (f · a)) (fun v hv => by simp [outL v hv])
      (fun v hv => ((memR v).1 hv).2.2) (fun a y _ _ => prod_congr fun e he => ?_)
      (fun a y _ _ => congrArg _ (prod_congr fun e he => ?_)) fun a ha => ?_
    · obtain ⟨he, touches⟩ := List.mem_filter.1 he
      refine (tables e he).1 _ _ fun u hu => if_neg fun k => ?_
      have := each_iff.1 ((Bool.or_eq_true_iff.1 (tables e he).2).resolve_left
        (by simpa only [Bool.not_eq_true', Bool.not_eq_true] using touches)) u hu
      simp [(memR u).1 k] at this
    · obtain ⟨he, isAway⟩ := List.mem_filter.1 he
      refine (tables e he).1 _ _ fun u hu => if_neg fun k => ?_
      simpa [(memL u).1 k] using each_iff.1 isAway u hu
    · have same : Same (L ++ R ++ Z) V := by
        refine ⟨?_, fun v hv => ?_⟩
        · simp only [Within, List.forall_mem_append]
          exact ⟨⟨fun v k => ((memL v).1 k).1, fun v k => ((memR v).1 k).1⟩, fun v k => mem v (inZ v k)⟩
        · cases k : left v <;> by_cases m : v ∈ Z <;> simp [memL, memR, hv, k, m]
      rw [P_set same, h a ha, prod_filter H away, ← Semiring.mul_assoc, CommSemiring.mul_comm]
  have right v (hv : v ∈ Y) : v ∈ R := (memR v).2 ⟨mem v (inY v hv), hY v hv, apart v hv⟩
  refine ((both.symmetry.decomposition (fun v hv => (memL v).2 ⟨mem v (inX v hv), hX v hv⟩)
    fun v hv => by simp [outL v hv]).symmetry.decomposition right fun v hv k => ?_)
  have r := (memR v).1 hv
  exact (List.mem_append.1 k).elim (fun k => by simpa [r.2.1] using hX v k) r.2.2

theorem BayesNet.factor {G fixed} (h : d.BayesNet G fixed) (X Y Z n) (kept left : Nat → Bool)
    (ok : (ordered G n && sides X Y Z left (fun v => Nat.blt v n && kept v) &&
      each G fun e => !kept e.1 || (each e.2 kept && oneSided Z left (e.1 :: e.2))) = true) :
    d.Indep X Y Z := by
  obtain ⟨t, c, -, h⟩ := h
  simp only [Bool.and_eq_true, each_iff] at ok
  obtain ⟨⟨o, s⟩, tables⟩ := ok
  have table e (he : e ∈ G) (k : kept e.1) : (∀ v ∈ e.2, kept v) ∧ oneSided Z left (e.1 :: e.2) := by
    simpa [k] using tables e he
  have marginal := ancestral kept c o
    (fun e he k => ⟨_, (c e he).1, List.forall_mem_cons.2 ⟨k, (table e he k).1⟩⟩) h
  refine of_two_groups (G.filter (kept ·.1)) (fun e => e.1 :: e.2) (t ·.1) 1 (fun v hv => ?_) s
    (fun e he => ?_) fun a ha => (marginal a ha).trans (Semiring.one_mul _).symm
  · simp only [Bool.and_eq_true, Nat.blt_eq] at hv
    obtain ⟨e, he, rfl⟩ := List.mem_map.1 (((ordered_spec o).1 v).2 hv.1)
    exact List.mem_map_of_mem (List.mem_filter.2 ⟨he, hv.2⟩)
  · obtain ⟨he, k⟩ := List.mem_filter.1 he
    exact ⟨(c e he).1, (table e he k).2⟩

theorem MarkovNet.factor {V free allowed} (h : d.MarkovNet V free allowed []) (X Y Z)
    (left : Nat → Bool) (ok : (sides X Y Z left V.contains && each free (oneSided Z left)) = true) :
    d.Indep X Y Z := by
  obtain ⟨c, t, potentials, h⟩ := h
  simp only [Bool.and_eq_true, each_iff] at ok
  exact of_two_groups (V := V) free id t c (by simp) ok.1
    (fun S hS => ⟨(potentials S hS).1, ok.2 S hS⟩)
    fun a ha => by rw [h a ha, prod_nil, Semiring.mul_one]
end Dist

-- From indep. Not trusted: tables of numbers give a distribution, whose outcomes are never listed.
import Elimination
import Factor
open Lean.Grind Std
variable {K : Type} [OrderedField K] {d : Dist K}
noncomputable section

/-- Any weights on the states of `V` can be listed as rows. -/
theorem exists_rows (s : Nat) (V : List Nat) (f : Outcome → K) (depends : DependsOn f V)
    (nonneg : ∀ a, 0 ≤ f a) : ∃ rows : List (K × Outcome),
    (∀ r ∈ rows, 0 ≤ r.1 ∧ ∀ v, r.2 v < sizes s v) ∧ ∀ a : Outcome, (∀ v, a v < sizes s v) →
      sum rows (fun r => if ∀ v ∈ V, r.2 v = a v then r.1 else 0) = f a := by
  induction V generalizing f with
  | nil =>
    exact ⟨[(f fun _ => 0, fun _ => 0)], by simp [nonneg, sizes],
      fun a _ => by simpa [Semiring.add_zero] using depends _ a (by simp)⟩
  | cons v V ih =>
    by_cases again : v ∈ V
    · have same u : u ∈ v :: V ↔ u ∈ V := by simp +contextual [again]
      simpa only [same] using ih f (by simpa only [DependsOn, same] using depends) nonneg
    have ⟨parts, spec⟩ := Classical.axiomOfChoice fun i => ih (f <| put · v i)
      (fun a b e => depends _ _ ((agree_put again).2
        ⟨put_self, fun u hu => (put_other fun k : u = v => again (k ▸ hu)).trans (e u hu)⟩))
      fun _ => nonneg _
    refine ⟨(List.range (sizes s v)).flatMap fun i => (parts i).map fun r => (r.1, put r.2 v i),
      ?_, fun a ha => ?_⟩
    · simp only [List.forall_mem_flatMap, List.forall_mem_map, List.mem_range]
      refine fun i hi r hr => ⟨((spec i).1 r hr).1, fun u => ?_⟩
      unfold put; split; subst u; exact hi; exact ((spec i).1 r hr).2 u
    have flat (l : List Nat) (g : Nat → List (K × Outcome)) (w : K × Outcome → K) :
        sum (l.flatMap g) w = sum l fun i => sum (g i) w := by
      induction l <;> simp only [List.flatMap_nil, List.flatMap_cons, sum_nil, sum_cons, sum_append, *]
    rw [flat, ← (sum_pick (sizes s v) (a v) (f a)).trans (if_pos (ha v))]
    refine sum_congr fun i _ => List.foldr_map.trans ?_
    have agree (b : Outcome) : (∀ u ∈ v :: V, put b v i u = a u) ↔ a v = i ∧ ∀ u ∈ V, b u = a u := by
      simpa only [eq_comm] using agree_put (b := a) (a := b) (i := i) again
    simp only [agree]; by_cases k : a v = i
    · simp only [k, true_and, if_true]
      exact ((spec i).2 a ha).trans (congrArg f (funext fun u => by by_cases e : u = v <;> simp [put, e, k]))
    · simp only [k, false_and, if_false]; exact sum_zero _

theorem exists_dist (s : Nat) (V : List Nat) (f : Outcome → K) (depends : DependsOn f V)
    (nonneg : ∀ a, 0 ≤ f a) (b : Outcome) (hb : ∀ v, b v < sizes s v) (possible : 0 < f b) :
    ∃ d : Dist K, d.states = sizes s ∧ ∃ c : K, 0 < c ∧ ∀ a, d.Valid a → d.P V a = c * f a := by
  obtain ⟨rows, valid, law⟩ := exists_rows s V f depends nonneg
  have total : 0 < sum rows (·.1) := lt_of_lt_of_le possible <| law b hb ▸
    sum_le fun r hr => by split; exact le_refl _; exact (valid r hr).1
  have pos := Field.IsOrdered.inv_pos_iff.2 total
  refine ⟨⟨sizes s, rows.map fun r => (r.1 * (sum rows (·.1))⁻¹, r.2),
    List.forall_mem_map.2 fun r hr => (valid r hr).2,
    List.forall_mem_map.2 fun r hr => OrderedRing.mul_nonneg (valid r hr).1 (le_of_lt pos),
    (sum_map ..).trans ((sum_mul rows (·.1) _).symm.trans
      (Field.mul_inv_cancel (Preorder.ne_of_gt total)))⟩, rfl, _, pos, fun a ha => ?_⟩
  refine (sum_map ..).trans ?_
  rw [← law a ha, CommSemiring.mul_comm, sum_mul]
  refine sum_congr fun r _ => ?_
  dsimp only; split; rfl; exact (Semiring.zero_mul _).symm

theorem prod_nonneg {l : List α} {f : α → K} (h : ∀ x ∈ l, 0 ≤ f x) : 0 ≤ prod l f := by
  induction l with
  | nil => exact le_of_lt OrderedRing.zero_lt_one
  | cons x l ih => rw [List.forall_mem_cons] at h; exact OrderedRing.mul_nonneg h.1 (ih h.2)
theorem prod_entries {T : List Table} (sound : ∀ t ∈ T, t.sound) : ∃ c : K, 0 < c ∧
    ∀ a, prod T (·.entry a) = c * prod (T.map (·.packed)) fun t => (t.value a : K) := by
  refine ⟨prod T fun t => (t.denominator : K)⁻¹, prod_pos fun t ht => Table.scale_pos (sound t ht),
    fun a => ?_⟩
  induction T with
  | nil => exact (Semiring.one_mul _).symm
  | cons t T ih =>
    rw [List.forall_mem_cons] at sound
    simp only [List.map_cons, prod_cons]; rw [ih sound.2, Table.entry_eq sound.1]
    generalize (t.denominator : K)⁻¹ = u; clear ih sound; grind only

/-- The free potential on `S` is the product of the tables that are listed under `S`. -/
def hosted (tables : List (List Nat × Table)) (S : List Nat) : List Table :=
  (tables.filter (·.1 == S)).map (·.2)

theorem Dist.exists_markov (K : Type) [OrderedField K] (s V free fixed tables) (code : Nat)
    (ok : isValid s code V ∧ (∀ S ∈ free, ∀ t ∈ hosted tables S, Within t.scope S ∧ t.packed.isFull s) ∧
      each (free.flatMap (hosted tables) ++ fixed) fun t => t.sound &&
        each t.scope (bits V).testBit && Nat.blt 0 (t.packed.rows.massAt t.scope code)) :
    ∃ d : Dist K, d.MarkovNet V free (0 < ·) fixed ∧
      d.Product s V ((free.flatMap (hosted tables) ++ fixed).map (·.packed)) := by
  obtain ⟨valid, potentials, ok⟩ := ok
  simp only [each_iff, Bool.and_eq_true, testBit_bits, Nat.blt_eq] at ok
  obtain ⟨d, states, c, pos, law⟩ := exists_dist (K := K) s V
    (fun a => prod (free.flatMap (hosted tables) ++ fixed) (·.entry a))
    (fun a b e => prod_congr fun t ht => t.entry_depends (ok t ht).1.2 a b e)
    (fun a => prod_nonneg fun t ht => Table.entry_nonneg (ok t ht).1.1 a)
    (outcome s code) (fun _ => Nat.mod_lt _ (Nat.succ_pos _)) (prod_pos fun t ht => by
      obtain ⟨⟨sound, inside⟩, possible⟩ := ok t ht
      rw [Rows.massAt_eq fun v hv => outcome_eq valid v (inside v hv)] at possible
      rw [Table.entry_eq sound]
      exact OrderedRing.mul_pos (OrderedRing.pos_natCast_of_pos _ possible) (Table.scale_pos sound))
  obtain ⟨scale, scale_pos, scaled⟩ := prod_entries (K := K) fun t ht => (ok t ht).1.1
  refine ⟨d, ⟨c, fun S a => prod (hosted tables S) (·.entry a), fun S hS => ⟨?_, ?_⟩, fun a ha => ?_⟩,
    states, c * scale, OrderedRing.mul_pos pos scale_pos,
    fun a ha => by rw [law a ha, scaled, Semiring.mul_assoc]⟩
  · exact fun a b e => prod_congr fun t ht => t.entry_depends (potentials S hS t ht).1 a b e
  · refine fun a ha => prod_pos fun t ht => ?_
    have sound := (ok t (List.mem_append_left _ (List.mem_flatMap.2 ⟨S, hS, ht⟩))).1.1
    rw [Table.entry_eq sound]
    exact OrderedRing.mul_pos (Packed.value_pos (potentials S hS t ht).2 (states ▸ ha))
      (Table.scale_pos sound)
  · have flat l : prod (List.flatMap (hosted tables) l) (·.entry (K := K) a) =
        prod l fun S => prod (hosted tables S) (·.entry a) := by
      induction l with
      | nil => rfl
      | cons S l ih => rw [List.flatMap_cons, prod_append, ih, prod_cons]
    rw [law a ha, prod_append, flat]

/-- A variable with no listed table is always in its first state. -/
def tableOf (tables : List (Nat × Table)) (v : Nat) : Table :=
  tables.rec ⟨[v], 1, [([0], 1)]⟩ fun f _ rest => Bool.rec rest f.2 (Nat.beq f.1 v)
def isConditional (s : Nat) (e : Nat × List Nat) (t : Table) : Bool :=
  t.sound && each t.scope (e.1 :: e.2).contains && t.scope.contains e.1 &&
  (t.packed.rows.inRange (sizes s e.1) e.1).everyCell (sizes s) (Nat.beq t.denominator)
    (t.scope.filter (· != e.1))
abbrev IsConditional (s : Nat) (e : Nat × List Nat) (f : Outcome → K) : Prop :=
  DependsOn f (e.1 :: e.2) ∧ ∀ a : Outcome, (∀ v, a v < sizes s v) →
    0 ≤ f a ∧ sum (.range (sizes s e.1)) (fun i => f (put a e.1 i)) = 1

theorem conditional_spec {s e t} (h : isConditional s e t) : IsConditional (K := K) s e t.entry := by
  simp only [isConditional, Bool.and_eq_true, each_iff, List.contains_iff_mem] at h
  obtain ⟨⟨⟨sound, inside⟩, child⟩, sums⟩ := h
  refine ⟨t.entry_depends inside, fun a ha => ⟨Table.entry_nonneg sound a, ?_⟩⟩
  simp only [Table.entry_eq sound]
  rw [← sum_mul, Packed.sum_value (T := t.packed) child]
  refine (congrArg (fun n : Nat => (n : K) * _)
    (Nat.eq_of_beq_eq_true (Rows.everyCell_spec sums ha))).symm.trans ?_
  exact Field.mul_inv_cancel
    (Preorder.ne_of_gt (Field.IsOrdered.inv_pos_iff.1 (Table.scale_pos sound)))
theorem constant_spec (s e) : IsConditional (K := K) s e (tableOf [] e.1).entry := by
  have value a : (tableOf [] e.1).entry a = if 0 = a e.1 then (1 : K) else 0 := by
    simp [tableOf, Table.entry, Semiring.natCast_one, Semiring.add_zero, Field.div_eq_mul_inv,
      Field.inv_one, Semiring.mul_one]
  refine ⟨Table.entry_depends _ (by simp [tableOf, Within]), fun a _ => ⟨?_, ?_⟩⟩
  · rw [value]; split; exact le_of_lt OrderedRing.zero_lt_one; exact le_refl _
  · simp only [value, put_self, sum_pick]; exact if_pos (Nat.succ_pos _)
theorem tableOf_cons (f tables v) :
    tableOf (f :: tables) v = if f.1 = v then f.2 else tableOf tables v :=
  (branch_eq (tableOf tables v) f.2 _).trans (by simp only [Nat.beq_eq])
theorem tableOf_unlisted {tables v} (h : v ∉ tables.map (·.1)) : tableOf tables v = tableOf [] v := by
  induction tables with
  | nil => rfl
  | cons f tables ih =>
    rw [List.map_cons, List.mem_cons, _root_.not_or] at h
    rw [tableOf_cons, if_neg (Ne.symm h.1), ih h.2]
theorem tableOf_listed {tables} (h : distinct (tables.map (·.1))) :
    ∀ f ∈ tables, tableOf tables f.1 = f.2 := by
  induction tables with
  | nil => simp
  | cons g tables ih =>
    obtain ⟨out, h⟩ := distinct_cons h
    refine List.forall_mem_cons.2 ⟨by rw [tableOf_cons, if_pos rfl], fun f hf => ?_⟩
    rw [tableOf_cons, if_neg fun k => out (List.mem_map.2 ⟨f, hf, k.symm⟩), ih h f hf]

/-- Each row has a state of positive probability, so some outcome has. -/
theorem exists_possible {s G n} {t : Nat → Outcome → K} (o : ordered G n)
    (c : ∀ e ∈ G, IsConditional s e (t e.1)) :
    ∃ b : Outcome, (∀ v, b v < sizes s v) ∧ 0 < prod G (t ·.1 b) := by
  induction G generalizing n with
  | nil => exact ⟨fun _ => 0, fun _ => Nat.succ_pos _, OrderedRing.zero_lt_one⟩
  | cons e G ih =>
    have o := (ordered_cons.1 o).2.2
    obtain ⟨first, rest⟩ := List.forall_mem_cons.1 c
    obtain ⟨b, hb, possible⟩ := ih o rest
    obtain ⟨i, hi, pos⟩ : ∃ i ∈ List.range (sizes s e.1), 0 < t e.1 (put b e.1 i) :=
      Classical.byContradiction fun no => by
        have := sum_le (l := .range (sizes s e.1)) (f := fun i => t e.1 (put b e.1 i))
          (g := fun _ => 0) fun i hi => not_lt.1 fun k => no ⟨i, hi, k⟩
        rw [(first.2 b hb).2, sum_zero] at this; exact not_le.2 OrderedRing.zero_lt_one this
    refine ⟨put b e.1 i, fun u => ?_, ?_⟩
    · unfold put; split; subst u; exact List.mem_range.1 hi; exact hb u
    · rw [prod_cons, prod_put o fun e he => (rest e he).1]; exact OrderedRing.mul_pos pos possible

namespace Dist
/-- The network with these tables. -/
structure Filled (d : Dist K) (s : Nat) (G : Graph) (tables : List (Nat × Table)) : Prop where
  states : d.states = sizes s
  isOrdered : ∃ n, ordered G n
  conditionals : d.Conditionals G fun v => (tableOf tables v).entry
  law : ∀ a, d.Valid a → d.P (G.map (·.1)) a = prod G fun e => (tableOf tables e.1).entry a

theorem exists_bayes (K : Type) [OrderedField K] (s G n fixed free)
    (ok : let tables := fixed ++ free; (ordered G n && distinct (tables.map (·.1)) &&
      evaluated (bits (tables.map (·.1))) fun listed =>
        each G fun e => !listed.testBit e.1 || isConditional s e (tableOf tables e.1)) = true) :
    ∃ d : Dist K, d.BayesNet G fixed ∧ d.Filled s G (fixed ++ free) := by
  simp only [evaluated_eq, Bool.and_eq_true, each_iff] at ok
  obtain ⟨⟨o, different⟩, tests⟩ := ok
  let t v : Outcome → K := (tableOf (fixed ++ free) v).entry
  have spec e (he : e ∈ G) : IsConditional s e (t e.1) ∧ ∀ a, 0 ≤ t e.1 a := by
    by_cases k : e.1 ∈ (fixed ++ free).map (·.1)
    · have test := tests e he; rw [(testBit_bits _ _).2 k] at test
      exact ⟨conditional_spec test, Table.entry_nonneg (by simp [isConditional] at test; simp [test])⟩
    · simp only [t, tableOf_unlisted k]
      refine ⟨constant_spec s e, fun a => ?_⟩
      simp [tableOf, Table.entry, Semiring.natCast_one, Semiring.add_zero, Field.div_eq_mul_inv,
        Field.inv_one, Semiring.mul_one]
      split; exact le_of_lt OrderedRing.zero_lt_one; exact le_refl _
  obtain ⟨b, hb, possible⟩ := exists_possible o fun e he => (spec e he).1
  obtain ⟨d, states, c, -, law⟩ := exists_dist s (G.map (·.1)) (fun a => prod G (t ·.1 a))
    (fun a b same => prod_congr fun e he => (spec e he).1.1 a b fun u hu =>
      same u (((ordered_spec o).1 u).2 ((ordered_spec o).2 e he u hu)))
    (fun a => prod_nonneg fun e he => (spec e he).2 a) b hb possible
  have conditionals : d.Conditionals G t := by
    simp only [Conditionals, Valid, states]; exact fun e he => (spec e he).1
  have one := prune (fun _ => false) G n [] (fun _ => c) conditionals o (by simp) (by simp) (by simp)
    law b fun v => states ▸ hb v
  rw [List.filter_eq_nil_iff.2 (by simp), prod_nil, Semiring.mul_one] at one
  replace one : c = 1 := one.symm.trans (P_nil b)
  simp only [one, Semiring.one_mul] at law
  exact ⟨d, ⟨t, conditionals, fun f hf =>
    congrArg (Table.entry (K := K)) (tableOf_listed different f (List.mem_append_left _ hf)), law⟩,
    states, ⟨n, o⟩, conditionals, law⟩

/-- Only the tables of `kept` matter to its marginal, if they hold no other variable. -/
theorem Filled.product {s G tables} (h : d.Filled s G tables) (kept : Nat) (V)
    (ok : (G.filter (kept.testBit ·.1)).map (·.1) = V ∧
      each V fun v => (tableOf tables v).sound && each (tableOf tables v).scope kept.testBit) :
    d.Product s V ((V.map (tableOf tables)).map (·.packed)) := by
  obtain ⟨n, o⟩ := h.isOrdered
  simp only [each_iff, Bool.and_eq_true] at ok
  obtain ⟨c, pos, scaled⟩ := prod_entries (K := K) (T := V.map (tableOf tables))
    (List.forall_mem_map.2 fun v hv => (ok.2 v hv).1)
  obtain ⟨rfl, ok⟩ := ok
  refine ⟨h.states, c, pos, fun a ha => ?_⟩
  rw [← scaled, prod_map, prod_map]
  exact ancestral kept.testBit h.conditionals o (fun e he k => ⟨_, Table.entry_depends _ fun _ m => m,
    (ok _ (List.mem_map_of_mem (List.mem_filter.2 ⟨he, k⟩))).2⟩) h.law a ha
end Dist

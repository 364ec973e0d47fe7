-- From indep. Not trusted: an independence in a context is one in the conditional distribution.
import Axioms
open Lean.Grind Std
variable {K : Type} [OrderedField K] {d e : Dist K}

namespace Dist
theorem Indep.everywhere {X Y Z} (h : d.Indep X Y Z) : d.IndepIn X Y Z [] :=
  fun a ha _ => by simpa using h a ha
theorem IndepIn.symmetry {X Y Z C} (h : d.IndepIn X Y Z C) : d.IndepIn Y X Z C :=
  fun a ha hc => (h a ha hc).symmetry
/-- The sets may be written in another order, and given variables may be fixed. -/
theorem IndepIn.as {X Y Z C} (h : d.IndepIn X Y Z C) (X' Y' Z' C')
    (s : (Same X X' ∧ Same Y Y' ∧ Same (Z ++ C.map (·.1)) (Z' ++ C'.map (·.1))) ∧ C.all (· ∈ C')) :
    d.IndepIn X' Y' Z' C' := fun a ha hc =>
  (h a ha fun c k => hc c (of_decide_eq_true (List.all_eq_true.1 s.2 c k))).as s.1

/-- `e` is `d` given the context `C`. -/
def Given (d e : Dist K) (C : List (Nat × Nat)) : Prop :=
  e.states = d.states ∧ ∃ b c, d.Valid b ∧ (∀ x ∈ C, b x.1 = x.2) ∧ 0 < c ∧ ∀ S a,
    Apart S (C.map (·.1)) → e.P S a = d.P (S ++ C.map (·.1)) (mix (C.map (·.1)) b a) * c

theorem exists_conditional (W b) (ne : d.P W b ≠ 0) : ∃ e : Dist K, e.states = d.states ∧
    ∀ S a, Apart S W → e.P S a = d.P (S ++ W) (mix W b a) * (d.P W b)⁻¹ := by
  let weight (r : K × Outcome) := (if ∀ v ∈ W, r.2 v = b v then r.1 else 0) * (d.P W b)⁻¹
  refine ⟨⟨d.states, d.rows.map fun r => (weight r, r.2), List.forall_mem_map.2 d.inRange,
    List.forall_mem_map.2 fun r hr => ?_, ?_⟩, rfl, fun S a s => ?_⟩
  · refine OrderedRing.mul_nonneg ?_ (Field.IsOrdered.inv_nonneg_iff.2 (P_nonneg ..))
    split; exact d.nonneg r hr; exact le_refl _
  · rw [sum_map]; exact (sum_mul ..).symm.trans (Field.mul_inv_cancel ne)
  · rw [P, sum_map, P.eq_1 d (S ++ W), sum_mul]; refine sum_congr fun r _ => ?_
    have : (∀ v ∈ S ++ W, r.2 v = mix W b a v) ↔ (∀ v ∈ S, r.2 v = a v) ∧ ∀ v ∈ W, r.2 v = b v := by
      rw [List.forall_mem_append]
      exact and_congr (forall₂_congr fun v hv => by rw [mix, if_neg (s v hv)])
        (forall₂_congr fun v hv => by rw [mix, if_pos hv])
    simp only [this, weight]
    by_cases k : ∀ v ∈ S, r.2 v = a v
    · simp only [eq_true k, true_and, if_true]
    · simp only [eq_false k, false_and, if_false, Semiring.zero_mul]

theorem indepAt_iff {X Y Z W a b} {c : K} (hc : 0 < c) (s : Apart (X ++ Y ++ Z) W)
    (law : ∀ S, Apart S W → e.P S a = d.P (S ++ W) b * c) :
    e.IndepAt X Y Z a ↔ d.IndepAt X Y (Z ++ W) b := by
  have part S (k : Within S (X ++ Y ++ Z)) := law S fun v hv => s v (k v hv)
  rw [IndepAt, IndepAt, law _ s, part Z (by sets), part (X ++ Z) (by sets), part (Y ++ Z) (by sets)]
  simp only [List.append_assoc]
  have := Preorder.ne_of_gt hc; clear part law s hc; constructor <;> grind only

theorem in_context (X Y Z C) (s : Apart (X ++ Y ++ Z) (C.map (·.1)))
    (h : ∀ e, Given d e C → e.Indep X Y Z) : d.IndepIn X Y Z C := fun a ha hc => by
  by_cases z : d.P (C.map (·.1)) a = 0
  · rw [IndepAt, P_zero (T := Z ++ _) (by sets) a z, P_zero (T := X ++ (Z ++ _)) (by sets) a z,
      Semiring.mul_zero, Semiring.zero_mul]
  obtain ⟨e, states, law⟩ := exists_conditional _ a z
  have pos : 0 < (d.P (C.map (·.1)) a)⁻¹ :=
    Field.IsOrdered.inv_pos_iff.2 (lt_of_le_of_ne (P_nonneg ..) (Ne.symm z))
  have := (indepAt_iff pos s (law · a)).1
    (h e ⟨states, a, _, ha, hc, pos, law⟩ a fun v => states ▸ ha v)
  rwa [show mix (C.map (·.1)) a a = a from funext fun _ => ite_self _] at this

theorem Given.indep {X Y Z C} (g : Given d e C) (h : d.IndepIn X Y Z C)
    (s : Apart (X ++ Y ++ Z) (C.map (·.1))) : e.Indep X Y Z := fun a ha => by
  obtain ⟨states, b, c, hb, hc, pos, law⟩ := g
  refine (indepAt_iff pos s (law · a)).2 (h _ (Valid.mix (fun v => states ▸ ha v) hb _) fun x hx => ?_)
  rw [mix, if_pos (List.mem_map_of_mem hx), hc x hx]

theorem Given.positive {C V} (g : Given d e C) (p : d.Positive V) (V')
    (s : Apart V' (C.map (·.1)) ∧ Within (V' ++ C.map (·.1)) V) : e.Positive V' := fun a ha => by
  obtain ⟨states, b, c, hb, -, pos, law⟩ := g
  rw [law _ _ s.1]
  exact OrderedRing.mul_pos
    (lt_of_lt_of_le (p _ (Valid.mix (fun v => states ▸ ha v) hb _)) (P_mono s.2 _)) pos

theorem IndepIn.weaken {X Y Z C} (h : d.IndepIn X Y Z C) (Y' Z') (s : Weaker X Y Z Y' Z' ∧
    Apart (X ++ Y ++ Z) (C.map (·.1)) ∧ Apart (X ++ Y' ++ Z') (C.map (·.1))) :
    d.IndepIn X Y' Z' C :=
  in_context _ _ _ _ s.2.2 fun _ g => (g.indep h s.2.1).weaken _ _ s.1
end Dist

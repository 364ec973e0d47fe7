-- From indep. Not trusted: weak union, contraction and intersection.
import Basic
open Lean.Grind Std
variable {K : Type} [OrderedField K] {d : Dist K}

namespace Dist
theorem Indep.weak_union {X Y W Z} (h : d.Indep X (Y ++ W) Z) (k : d.Indep X W Z) :
    d.Indep X Y (W ++ Z) := fun a ha => by
  have h1 := (h a ha).sets (X ++ Y ++ (W ++ Z)) Z (X ++ Z) (Y ++ (W ++ Z)) (by sets)
  have h2 := (k a ha).sets (X ++ (W ++ Z)) Z (X ++ Z) (W ++ Z) (by sets)
  have z1 := P_zero (d := d) (S := Z) (T := W ++ Z) (by sets) a
  have z2 := P_zero (d := d) (S := Z) (T := X ++ (W ++ Z)) (by sets) a
  clear h k; by_cases d.P Z a = 0 <;> grind only

/-- Part of the second side stays, and part of it becomes given. -/
abbrev Weaker (X Y Z Y' Z' : List Nat) : Prop :=
  Apart Y (X ++ Z) ∧ Within (Y' ++ Z'.filter (· ∉ Z)) Y ∧ Same (Z'.filter (· ∉ Z) ++ Z) Z'
/-- Decomposition and weak union in one step. -/
theorem Indep.weaken {X Y Z} (h : d.Indep X Y Z) (Y' Z') (s : Weaker X Y Z Y' Z') :
    d.Indep X Y' Z' :=
  ((h.decomposition s.2.1 s.1).weak_union
    (h.decomposition (fun v hv => s.2.1 v (List.mem_append_right _ hv)) s.1)).as _ _ _
      ⟨by sets, by sets, s.2.2⟩

theorem Indep.contraction {X Y W Z} (h : d.Indep X Y Z) (k : d.Indep X W (Y ++ Z)) :
    d.Indep X (Y ++ W) Z := fun a ha => by
  have h1 := h a ha
  have h2 := (k a ha).sets (X ++ (Y ++ W) ++ Z) (Y ++ Z) (X ++ Y ++ Z) (Y ++ W ++ Z) (by sets)
  have z1 := P_zero (d := d) (S := Y ++ Z) (T := X ++ (Y ++ W) ++ Z) (by sets) a
  have z2 := P_zero (d := d) (S := Y ++ Z) (T := Y ++ W ++ Z) (by sets) a
  clear h k; by_cases d.P (Y ++ Z) a = 0 <;> grind only

theorem Positive.ne {V a} (p : d.Positive V) (ha : d.Valid a) (S) (s : Within S V) :
    d.P S a ≠ 0 := fun z => lt_irrefl (P_zero s a z ▸ p a ha)
theorem div_eq_div {x y z w : K} : x * w = z * y → y ≠ 0 → w ≠ 0 → x / y = z / w := by grind only

/-- P(x | y, w, z) is free of y, and also of w. -/
theorem Indep.intersection {X Y W Z V} (h : d.Indep X Y (W ++ Z)) (k : d.Indep X W (Y ++ Z))
    (p : d.Positive V) (s : Within (Y ++ W ++ Z) V ∧ Apart X (Y ++ W ++ Z) ∧ Apart (Y ++ W) Z ∧
      Apart Y (X ++ (W ++ Z)) ∧ Apart W (X ++ (Y ++ Z))) : d.Indep X (Y ++ W) Z := by
  obtain ⟨inside, hX, hZ, hY, hW⟩ := s
  let r a := d.P (X ++ (Y ++ W) ++ Z) a / d.P (Y ++ W ++ Z) a
  have ne {a} (ha : d.Valid a) S (s : Within S (Y ++ W ++ Z)) :=
    p.ne ha S fun v hv => inside v (s v hv)
  have r1 a (ha : d.Valid a) : r a = d.P (X ++ (W ++ Z)) a / d.P (W ++ Z) a :=
    div_eq_div ((h a ha).sets _ _ _ _ (by sets)) (ne ha _ (by sets)) (ne ha _ (by sets))
  have r2 a (ha : d.Valid a) : r a = d.P (X ++ (Y ++ Z)) a / d.P (Y ++ Z) a :=
    div_eq_div ((k a ha).sets _ _ _ _ (by sets)) (ne ha _ (by sets)) (ne ha _ (by sets))
  refine split (f := r) (g := d.P (Y ++ W ++ Z)) hX hZ (fun a y ha hy => ?_)
    (fun a y _ _ => P_mix hX) fun a ha => (Field.div_mul_cancel (p.ne ha _ inside)).symm
  have e : mix (Y ++ W) y a = mix Y y (mix W y a) := by
    funext v; by_cases k : v ∈ Y <;> simp [mix, k]
  have tail {S T} (s : Apart S (X ++ T)) : Apart S T :=
    fun v hv k => s v hv (List.mem_append_right _ k)
  rw [e, r1 _ ((ha.mix hy W).mix hy Y), P_mix hY, P_mix (tail hY), ← r1 _ (ha.mix hy W),
    r2 _ (ha.mix hy W), P_mix hW, P_mix (tail hW), r2 _ ha]
end Dist

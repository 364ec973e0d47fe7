-- From indep. Not trusted: an independence need only be tested at the outcomes that occur.
import Basic
open Lean.Grind Std
variable {K : Type} [OrderedField K] {d : Dist K}

theorem le_sum {l : List α} {f : α → K} {x} (h : x ∈ l) (p : ∀ y ∈ l, 0 ≤ f y) : f x ≤ sum l f := by
  obtain ⟨s, t, rfl⟩ := List.append_of_mem h
  rw [List.forall_mem_append, List.forall_mem_cons] at p
  have before := sum_nonneg p.1; have after := sum_nonneg p.2.2
  rw [sum_append, sum_cons]; clear p h; grind only

namespace Dist
/-- If no cell's difference is negative, none exceeds their sum. -/
theorem term_le {S T a} {c e : K} (W) (hS : Apart W S) (hT : Apart W T) (distinct : W.Nodup)
    (h : ∀ y, d.Valid y → 0 ≤ d.P (W ++ S) (mix W y a) * c + d.P (W ++ T) (mix W y a) * e)
    (y) (hy : d.Valid y) :
    d.P (W ++ S) (mix W y a) * c + d.P (W ++ T) (mix W y a) * e ≤ d.P S a * c + d.P T a * e := by
  induction W with
  | nil => exact le_refl _
  | cons v W ih =>
    obtain ⟨outS, hS⟩ := List.forall_mem_cons.1 hS
    obtain ⟨outT, hT⟩ := List.forall_mem_cons.1 hT
    obtain ⟨outW, distinct⟩ := List.nodup_cons.1 distinct
    have step y (hy : d.Valid y) :
        d.P (v :: W ++ S) (mix (v :: W) y a) * c + d.P (v :: W ++ T) (mix (v :: W) y a) * e
        ≤ d.P (W ++ S) (mix W y a) * c + d.P (W ++ T) (mix W y a) * e := by
      have k i : put (mix W y a) v i = mix (v :: W) (put y v i) a := by
        funext u; by_cases e : u = v <;> simp [mix, put, e]
      have same : put y v (y v) = y := by funext u; by_cases e : u = v <;> simp [put, e]
      rw [P_sum (v := v) (S := W ++ S) (by simp [outW, outS]),
        P_sum (v := v) (S := W ++ T) (by simp [outW, outT]), sum_mul, sum_mul, ← sum_add]
      simp only [k]
      have := le_sum (List.mem_range.2 (hy v)) fun i hi => h _ (hy.put (List.mem_range.1 hi))
      rwa [same] at this
    exact le_trans (step y hy) (ih hS hT distinct fun y hy => le_trans (h y hy) (step y hy))

/-- One side is at most the other at each outcome, and the two have the same sum. -/
theorem of_possible {X Y Z a} (s : Apart Y (X ++ Z) ∧ Y.Nodup) (ha : d.Valid a)
    (h : ∀ b, d.Valid b → (∀ v ∈ Z, b v = a v) → d.P (X ++ Y ++ Z) b ≠ 0 → d.IndepAt X Y Z b) :
    d.IndepAt X Y Z a := by
  have apart : Apart Y Z := fun v hv k => s.1 v hv (List.mem_append_right _ k)
  have le b (hb : d.Valid b) (k : ∀ v ∈ Z, b v = a v) :
      d.P (X ++ Y ++ Z) b * d.P Z b ≤ d.P (X ++ Z) b * d.P (Y ++ Z) b := by
    by_cases z : d.P (X ++ Y ++ Z) b = 0
    · rw [z, Semiring.zero_mul]; exact OrderedRing.mul_nonneg (P_nonneg ..) (P_nonneg ..)
    · exact le_of_eq (h b hb k z)
  have o := P_set (d := d) (S := Y ++ (X ++ Z)) (T := X ++ Y ++ Z) (by sets)
  have := term_le (d := d) (S := Z) (T := X ++ Z) (a := a) (c := d.P (X ++ Z) a) (e := -d.P Z a) Y
    apart s.1 s.2 (fun y hy => by
      have := le _ (ha.mix hy Y) fun v hv => if_neg fun k => apart v k hv
      rw [P_mix apart, P_mix s.1] at this; rw [o]; clear le o s h apart; grind only) a ha
  rw [show mix Y a a = a from funext fun _ => ite_self _, o] at this
  have := le a ha fun _ _ => rfl; clear le o s h apart; grind only

theorem IndepAt.at {X Y Z a b} (h : d.IndepAt X Y Z a) (e : ∀ v ∈ X ++ Y ++ Z, a v = b v) :
    d.IndepAt X Y Z b := by
  have k S (s : Within S (X ++ Y ++ Z)) : d.P S b = d.P S a := P_at fun v hv => (e v (s v hv)).symm
  rw [IndepAt, k _ (by sets), k Z (by sets), k (X ++ Z) (by sets), k (Y ++ Z) (by sets)]; exact h
end Dist

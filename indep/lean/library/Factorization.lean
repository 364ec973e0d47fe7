-- From indep. Not trusted: the tables of a Bayesian network are its conditional probabilities.
import Factor
open Lean.Grind Std
variable {K : Type} [OrderedField K] {d : Dist K}

namespace Dist
theorem table_is_conditional {t G n} (c : d.Conditionals G t) (o : ordered G n)
    (h : ∀ a, d.Valid a → d.P (G.map (·.1)) a = prod G (t ·.1 a)) (a) (ha : d.Valid a) :
    ∀ e ∈ G, d.P (e.1 :: e.2) a = d.P e.2 a * t e.1 a := by
  induction G generalizing n with
  | nil => simp
  | cons e G ih =>
    obtain ⟨-, above, o⟩ := ordered_cons.1 o
    have rest a ha : d.P (G.map (·.1)) a = prod G (t ·.1 a) :=
      (drop_first (S := []) (F := fun _ => 1) c o (by simp) (by simp)
        (fun a ha => (h a ha).trans (Semiring.one_mul _).symm) a ha).trans (Semiring.one_mul _)
    refine List.forall_mem_cons.2 ⟨?_, ih (List.forall_mem_cons.1 c).2 o rest⟩
    have earlier := (ordered_spec o).1
    have mem v : v ∈ (List.range e.1).filter (· ∉ e.2) ↔ v < e.1 ∧ v ∉ e.2 := by simp
    generalize (List.range e.1).filter (· ∉ e.2) = W at mem
    have out : Apart W (e.1 :: e.2) := fun v hv => by
      have := (mem v).1 hv; simp [this.2, Nat.ne_of_lt this.1]
    have same : Same (W ++ e.2) (G.map (·.1)) := by
      simp only [Same, Within, List.mem_append, earlier, mem]
      exact ⟨fun v k => k.elim (·.1) (above v), fun v k => by simp [k, Decidable.em, or_comm]⟩
    rw [← Semiring.mul_one (d.P (e.1 :: e.2) a)]
    refine sum_out ha W out (fun v hv => ((mem v).1 hv).2) fun y hy => ?_
    rw [P_set (T := [e.1] ++ (W ++ e.2)) (by simp only [List.singleton_append]; sets),
      P_set (same_append (S' := [e.1]) (by sets) same), P_set same, rest _ (ha.mix hy W)]
    refine (congrArg (· * 1) (h _ (ha.mix hy W))).trans ?_
    rw [prod_cons, (c e (by simp)).1 (mix W y a) a fun v hv => if_neg fun k => out v k hv]
    exact (Semiring.mul_one _).trans (CommSemiring.mul_comm ..)

theorem BayesNet.factorizes {G fixed} (h : d.BayesNet G fixed) (H n) (kept : Nat → Bool)
    (ok : (ordered G n && each H (each ·.2 kept) && G.filter (kept ·.1) == H) = true) :
    d.Factorizes H := fun a ha defined => by
  obtain ⟨t, c, -, h⟩ := h
  simp only [Bool.and_eq_true, each_iff, beq_iff_eq] at ok
  obtain ⟨⟨o, closed⟩, rfl⟩ := ok
  rw [ancestral kept c o (fun e he k =>
    ⟨_, (c e he).1, List.forall_mem_cons.2 ⟨k, closed e (List.mem_filter.2 ⟨he, k⟩)⟩⟩) h a ha]
  refine prod_congr fun e he => ?_
  rw [table_is_conditional c o h a ha e (List.mem_filter.1 he).1]
  have := defined e he; clear closed defined h c; grind only
end Dist

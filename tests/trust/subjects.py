"""All the families of questions, by subject, and the one that a seed draws."""

from random import Random

from trust.readings import VagueScene
from trust.reals.scenes import RealScene
from trust.scenes import Scene
from trust.sizes.scenes import SizedScene

_CLASSES = {
    family: scene_class
    for scene_class in (Scene, RealScene, SizedScene, VagueScene)
    for family in scene_class.families
}
FAMILIES = {family: scene_class.families[family] for family, scene_class in _CLASSES.items()}
_WEIGHTS = [plan.weight / plan.questions for plan in FAMILIES.values()]


def scene_of(seed, family=None, evenly=False):
    """The forger sometimes draws `evenly`, so that the costly families give it originals too."""
    weights = None if evenly else _WEIGHTS
    family = family or Random(f"family {seed}").choices(list(FAMILIES), weights)[0]
    return _CLASSES[family](seed, family)

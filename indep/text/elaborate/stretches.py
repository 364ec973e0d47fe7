"""Ranges of a family whose ends are letters, as the two passes meet them."""

from collections.abc import Iterable

from indep.kernel.core.language import Indexed, Node, Slot, event_of, nodes_in, slot_of
from indep.kernel.core.sizes import Sizes
from indep.kernel.sizes.members import Stretch, indices_of, members_of, spelled_by


def is_empty(name: str) -> bool:
    members = spelled_by(name)
    return isinstance(members, Stretch) and members.first == members.last.plus(1)


def uncounted(slots: Iterable[Slot], sides: Iterable[Node], sizes: Sizes) -> tuple[Slot, ...]:
    """A proportion's factor that is free of X_i at each i of a product is free of all X."""
    ranges = (node for side in sides for node in nodes_in(side) if isinstance(node, Indexed))
    counters = {indexed.span.counter for indexed in ranges}
    events = []
    for name, state in map(event_of, slots):
        members = members_of(name, sizes)
        if members and any(index.letter in counters for index in indices_of(members)):
            name = str(Stretch(members.stem, *sizes.families[members.stem]))
        events.append((name, state))
    return tuple(dict.fromkeys(map(slot_of, events)))

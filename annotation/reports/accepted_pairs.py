"""A project's accepted pairs, as the artifact commands take them."""

from accounts.models import User
from annotation.artifacts.examples import Example, Source
from annotation.artifacts.labels import LabelMap
from annotation.models import Pair, Seat
from annotation.reports.selection import Selection


def accepted_pairs(selection: Selection, label_map: LabelMap | None = None) -> Source:
    """In import order, each labelled with its merged class if the scale has them."""
    classes = selection.project.scale.merged_classes
    pools = selection.project.pools.all()
    if selection.language:
        pools = pools.filter(language=selection.language)
    rows = [
        Example(pair_id, sentence1, sentence2, classes[code], pool.language)
        for pool in pools
        for pair_id, sentence1, sentence2, code in pool.pairs.filter(
            status=Pair.Status.ACCEPTED, position__lte=pool.visible_through
        )
        .order_by("position")
        .values_list("external_id", "sentence1", "sentence2", "label_code")
        if code is not None
    ]
    simulated = Seat.objects.filter(pool__in=pools, annotator__kind=User.Kind.SIMULATED).exists()
    name = selection.describe() + (", with simulated annotations" if simulated else "")
    return Source.of(name, rows, label_map)

"""A project's accepted pairs, as the artifact commands take them."""

from annotation.artifacts.examples import Example, Source
from annotation.artifacts.labels import LabelMap
from annotation.models import Pair
from annotation.reports.selection import Selection


def accepted_pairs(selection: Selection, label_map: LabelMap | None = None) -> Source:
    """In import order, each labelled with its merged class if the scale has them."""
    classes = selection.project.scale.merged_classes
    pools = selection.project.pools.all()
    rows = [
        Example(pair_id, sentence1, sentence2, classes[code], pool.language)
        for pool in (pools.filter(language=selection.language) if selection.language else pools)
        for pair_id, sentence1, sentence2, code in pool.pairs.filter(
            status=Pair.Status.ACCEPTED, position__lte=pool.visible_through
        )
        .order_by("position")
        .values_list("external_id", "sentence1", "sentence2", "label_code")
        if code is not None
    ]
    return Source.of(selection.describe(), rows, label_map)

"""When an answer to a check pair is right. Plain Python, because the tutorial's pages ask."""

from annotation.scales import Scale


def is_right(scale: Scale, right_code: int, given_code: int) -> bool:
    """Careful people often differ by a shade, so the other label of a merged class is right too.

    An ordered scale of four or more grades that merges none allows one step instead.
    """
    if scale.merged_classes[given_code] == scale.merged_classes[right_code]:
        return True
    graded = scale.trash_code not in (right_code, given_code)
    fine_grained = scale.ordered and scale.trash_code >= 4 and not scale.has_merged_classes
    return graded and fine_grained and abs(right_code - given_code) == 1

"""A hundred pairs whose agreement figures were worked out independently."""

import numpy as np

# One annotator's label down and the other's across: 1, 2, 3, 4, trash.
WORKED = np.array(
    [[12, 4, 1, 0, 1], [5, 8, 5, 1, 0], [1, 4, 14, 8, 0], [0, 1, 9, 22, 1], [1, 0, 0, 0, 2]]
)
WORKED_GRID = np.repeat(list(np.ndindex(5, 5)), WORKED.ravel(), axis=0)

from annotation.models.annotations import Annotation, Edit, Note
from annotation.models.imports import ImportBatch
from annotation.models.jobs import ArtifactRun
from annotation.models.pairs import Pair, Pool
from annotation.models.projects import Guidelines, Membership, Project
from annotation.models.queue import Hold, Seat
from annotation.models.studies import Participant, Study

__all__ = [
    "Annotation",
    "ArtifactRun",
    "Edit",
    "Guidelines",
    "Hold",
    "ImportBatch",
    "Membership",
    "Note",
    "Pair",
    "Participant",
    "Pool",
    "Project",
    "Seat",
    "Study",
]

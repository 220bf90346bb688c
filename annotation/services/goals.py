from annotation.models import Membership, Project
from annotation.sql.locks import writing


def set_daily_goal(project: Project, user_id: int, goal: int | None) -> None:
    """The caller has made sure that the person may annotate in the project."""
    with writing():
        Membership.objects.update_or_create(
            project=project, user_id=user_id, defaults={"daily_goal": goal}
        )

"""Every route, and who gets in. Routes are filled in with the things of one private project."""

NOBODY = set()
ADMIN = {"admin"}
LEAD = ADMIN | {"lead"}
ANY_LEAD = LEAD | {"other lead"}
MEMBERS = LEAD | {"annotator"}
LOGGED_IN = MEMBERS | ANY_LEAD
EVERYONE = LOGGED_IN | {"visitor"}


def model_pages(prefix, add):
    return {
        f"admin/{prefix}/": ANY_LEAD,
        f"admin/{prefix}/add/": add,
        f"admin/{prefix}/<object_id>/": LEAD,
        f"admin/{prefix}/<object_id>/change/": LEAD,
        f"admin/{prefix}/<object_id>/history/": ADMIN,
        f"admin/{prefix}/<object_id>/delete/": LEAD,
    }


PROJECT_PAGES = """
    activity/ adjudicate/ agreement/ agreement/pairs/ annotators/<user_pk>/ artifacts/
    artifacts/<part>.jsonl checks/ checks/<pair_pk>/ members/ quality/ quality/decide/ settings/
    studies/ studies/<study_pk>/ studies/<study_pk>/participants.csv studies/new/
    export/ import/ import/<batch_pk>/take-back/ import/<kind>/<token>/preview/
"""

WHO_MAY_SEE = {
    "": LOGGED_IN,
    "projects/": LOGGED_IN,
    "me/": LOGGED_IN,
    "p/<project>/": MEMBERS,
    "p/<project>/me/": MEMBERS,
    "p/<project>/progress/": MEMBERS,
    "p/<project>/training/<language>/": MEMBERS,
    "p/<project>/whoami/": EVERYONE,
    "p/<project>/leave/": EVERYONE,
    "study/<token>/": EVERYONE,  # who has the link
    "colours/<colours>.css": EVERYONE,
    "api/next/": MEMBERS,
    "api/annotations/": {"annotator"},  # whose ticket it is
    "api/notes/": {"annotator"},
    "accounts/login/": EVERYONE,
    "accounts/logout/": EVERYONE,
    "accounts/request/": EVERYONE,
    "accounts/link/<token>/": EVERYONE,  # who has the link
    "admin/": ANY_LEAD,
    "admin/login/": EVERYONE,
    "admin/logout/": ANY_LEAD,
    "admin/password_change/": ANY_LEAD,
    "admin/password_change/done/": ANY_LEAD,
    "admin/jsi18n/": ANY_LEAD,
    "admin/requests/": ANY_LEAD,
    "admin/<app_label>/": ANY_LEAD,
    "admin/autocomplete/": NOBODY,
    "admin/r/<content_type_id>/<object_id>/": NOBODY,
    "admin/<url>": NOBODY,
    "admin/p/<project_name>/": LEAD,
    **{f"admin/p/<project_name>/{page}": LEAD for page in PROJECT_PAGES.split()},
    **model_pages("annotation/annotation", add=NOBODY),
    **model_pages("annotation/pair", add=NOBODY),
    **model_pages("annotation/pool", add=NOBODY),
    **model_pages("annotation/project", add=ADMIN),
    **model_pages("accounts/user", add=ANY_LEAD),
    "admin/accounts/user/<pk>/link/": LEAD,
    "admin/accounts/user/<pk>/discard/": LEAD,
}

import os

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "opusparcus_annotate.settings")
django_application = get_wsgi_application()

# These need the models, which Django has only now loaded.
from opusparcus_annotate.gateway import behind_public_url  # noqa: E402
from opusparcus_annotate.static_files import with_static_files  # noqa: E402

application = behind_public_url(with_static_files(django_application))

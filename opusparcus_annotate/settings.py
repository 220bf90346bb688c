"""Django's settings. All that a host may want to change is read in environment.py."""

from pathlib import Path

from opusparcus_annotate import environment

PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel carries templates/, static/ and fixtures/ inside the package.
ASSETS_DIR = PACKAGE_DIR / "assets" if (PACKAGE_DIR / "assets").is_dir() else PACKAGE_DIR.parent

environment.read_env_file(ASSETS_DIR)
PUBLIC_URL = environment.public_url()
PROXY_COUNT = environment.proxy_count()
DATA_DIR = environment.data_folder()
DATABASES = {"default": environment.database(DATA_DIR)}
SECRET_KEY = environment.secret_key(DATA_DIR)
DEBUG = False

# The loopback names stay allowed, because a proxy passes one on unless told otherwise.
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *filter(None, [PUBLIC_URL.host])]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL.origin] if PUBLIC_URL.origin else []
FORCE_SCRIPT_NAME = PUBLIC_URL.prefix or None
SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = PUBLIC_URL.prefix or "/"
HTTPS = PUBLIC_URL.origin.startswith("https:")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = HTTPS
SECURE_SSL_HOST = PUBLIC_URL.origin.partition("://")[2] or None
SECURE_HSTS_SECONDS = 24 * 3600 if HTTPS else 0
# These two ask to force HTTPS on every subdomain for good, and the domain is seldom ours alone.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

INSTALLED_APPS = [
    "opusparcus_annotate",
    "annotation",
    "accounts",
    "annotation.admin.apps.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.contrib.humanize",
]
MIDDLEWARE = [
    "opusparcus_annotate.middleware.SiteMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "accounts.visitors.visitor_cookie_middleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "opusparcus_annotate.urls"
WSGI_APPLICATION = "opusparcus_annotate.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
STATIC_URL = f"{PUBLIC_URL.prefix}/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
STATIC_ROOT = DATA_DIR / "collected"  # not served from; Heroku's build runs collectstatic unasked
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["accounts.login_check.Backend"]
SESSION_ENGINE = "accounts.login_check"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = f"{PUBLIC_URL.prefix}/"
CSRF_FAILURE_VIEW = "opusparcus_annotate.views.csrf_failure"

TIME_ZONE = "UTC"
USE_I18N = False

# Errors only: a line for each refused request would let strangers fill the disk.
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"timed": {"format": "[%(asctime)s] %(levelname)s %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "timed"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "django.security": {"level": "CRITICAL"},
    },
}

import os
from datetime import timedelta
from urllib.parse import urlsplit

from django.utils.csp import CSP

from teachset import APPS_ROOT, __version__, outside
from teachset.home import find_home, stored_secret

VERSION = __version__
HOME = find_home()
CURRENCY = outside.currency(os.environ.get("TEACHSET_CURRENCY") or "USD")

DEBUG = False
SECRET_KEY = os.environ.get("TEACHSET_SECRET_KEY") or stored_secret(HOME)
ROOT_URLCONF = "teachset.urls"
TIME_ZONE = "UTC"
USE_I18N = False

INSTALLED_APPS = [
    "teachset",
    "dashboard",
    "trainer",
    "labeling",
    "payments",
    "curation",
    "accounts",
    "jobs",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "rest_framework",
    "knox",
    "axes",
    "django_otp.plugins.otp_static",
    "django_otp.plugins.otp_totp",
    "drf_spectacular_sidecar",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "teachset.operations.observing.observe",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "teachset.middleware.refuse_unusable_requests",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "teachset.middleware.ShowRefusals",
]

# Address

# SITE_URL is the origin. A link in a mail adds a path from `reverse`, which has the sub-path.
SITE_URL, SUB_PATH = outside.site_url(os.environ.get("TEACHSET_URL") or "http://127.0.0.1:8000")
SITE_HOST = urlsplit(SITE_URL).hostname
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", SITE_HOST]
CSRF_TRUSTED_ORIGINS = [SITE_URL]
PROXIES = outside.proxy_networks(os.environ.get("TEACHSET_PROXIES", ""))
PLAIN_HTTP = os.environ.get("TEACHSET_PLAIN_HTTP") == "1"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SITE_URL.startswith("https:")
if SUB_PATH:  # the rest of the host is someone else's, and may have Django's cookies too
    FORCE_SCRIPT_NAME = SUB_PATH
    SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = f"{SUB_PATH}/"
    SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "teachset-session", "teachset-csrf"
    # The cookie for messages cannot be given a path.
    MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

# Database

SQLITE = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": HOME / "teachset.sqlite3",
    "CONN_MAX_AGE": None,
    "OPTIONS": {
        "transaction_mode": "IMMEDIATE",  # writers queue instead of failing on a lock upgrade
        "timeout": 120,
        "cached_statements": 48,  # one with a batch of parameters takes megabytes
        "init_command": (
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA cache_size=-20000;"
            "PRAGMA wal_autocheckpoint=16000; PRAGMA journal_size_limit=100000000"
        ),
    },
}
IS_EMBEDDED = not os.environ.get("DATABASE_URL")
DATABASES = {
    "default": SQLITE if IS_EMBEDDED else outside.postgres_settings(os.environ["DATABASE_URL"])
}

# Files

MEDIA_ROOT = HOME / "files"
BUCKET = outside.bucket_settings(os.environ.get("TEACHSET_STORAGE_URL", ""))
STORAGES = {
    "default": {"BACKEND": "teachset.operations.bucket.Bucket", "OPTIONS": BUCKET}
    if BUCKET
    else {"BACKEND": "teachset.operations.folder.Folder"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
SCRATCH_ROOT = HOME / "scratch"
DATA_UPLOAD_MAX_MEMORY_SIZE = 16 * 2**20  # a request without its files
STATIC_URL = f"{SUB_PATH}/static/"
STATICFILES_DIRS = [APPS_ROOT / "static"]
WHITENOISE_USE_FINDERS = True  # so that there is no collectstatic step

# Pages

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [APPS_ROOT / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
            ],
        },
    }
]
FORM_RENDERER = "teachset.rendering.FormRenderer"
CSRF_FAILURE_VIEW = "teachset.errors.stale_form"
SECURE_CSP: dict[str, list[str]] = {
    "default-src": [CSP.SELF],
    "img-src": [CSP.SELF, "data:"],
    "base-uri": [CSP.NONE],
    "form-action": [CSP.SELF],
    "frame-ancestors": [CSP.NONE],
    "object-src": [CSP.NONE],
}

# Accounts

AUTH_USER_MODEL = "accounts.User"
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
VOID_PAYOUT_DETAILS = "payments.actions.leaving.void_details"  # accounts may not import payments
OPENID = outside.openid_settings(os.environ)
OTP_TOTP_ISSUER = "Teachset"

AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]  # so a stranger locks out only themselves
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_USERNAME_FORM_FIELD = "username"
AXES_CLIENT_IP_CALLABLE = "accounts.http.client_address"
SILENCED_SYSTEM_CHECKS = ["axes.W002"]  # in place of its middleware, the sign-in form explains

# Mail

MAIL_URL = os.environ.get("TEACHSET_MAIL_URL", "")
SENDS_MAIL = bool(MAIL_URL)  # a page must not promise a mail without it
DEFAULT_FROM_EMAIL = os.environ.get("TEACHSET_MAIL_FROM") or f"Teachset <teachset@{SITE_HOST}>"
MAIL_FOLDER = HOME / "mail"
MAILERS = {"default": outside.mailer(MAIL_URL)}

# API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["accounts.tokens.BearerToken"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["teachset.api.ExactJSONParser"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "teachset.api.AlwaysJSON",
    "DEFAULT_PAGINATION_CLASS": "teachset.api.NewestFirst",
    "DEFAULT_SCHEMA_CLASS": "teachset.schema.Schema",
    "EXCEPTION_HANDLER": "teachset.api.error_response",
}
API_REQUESTS_A_MINUTE = {
    "person": outside.whole_number(os.environ, "TEACHSET_RATE_LIMIT", 60_000),
    "anonymous": outside.whole_number(os.environ, "TEACHSET_ANONYMOUS_RATE_LIMIT", 1200),
}
IN_MEMORY = {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}
CACHES = {
    "default": IN_MEMORY,
    "rate-limits": {**IN_MEMORY, "LOCATION": "rate-limits", "OPTIONS": {"MAX_ENTRIES": 20_000}},
}
REST_KNOX = {"AUTH_HEADER_PREFIX": "Bearer", "TOKEN_TTL": None}
SPECTACULAR_SETTINGS = {
    "TITLE": "Teachset API",
    "DESCRIPTION": "Make a token on your account page and send it as `Authorization: Bearer …`.",
    "VERSION": VERSION,
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVERS": [{"url": SUB_PATH}] if SUB_PATH else [],
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": [],
}

# Models

PREDICTOR_URL = os.environ.get("TEACHSET_PREDICTOR_URL", "").rstrip("/")  # `start` sets its own
PREDICTOR_SECRET = os.environ.get("TEACHSET_PREDICTOR_SECRET") or SECRET_KEY
MODELS_LOADED = outside.whole_number(os.environ, "TEACHSET_MODELS_LOADED", 8)
MODEL_CACHE = HOME / "model-cache"  # unused while files are stored locally
PRIVATE_WEBHOOKS = os.environ.get("TEACHSET_PRIVATE_WEBHOOKS") == "1"

# Background work

JOB_HANDLERS = {
    "mail": "jobs.mail.send_due",
    "import": "dashboard.curating.import_upload",
    "discard": "curation.actions.discarding.discard_unfinished",
    "seal": "curation.actions.snapshots.seal_version",
    "report": "curation.actions.reports.write_report",
    "train": "trainer.training.train",
    "webhooks": "trainer.publishing.webhooks.deliver_due",
}
DESCRIBE_DEVICE = "trainer.gpu.describe_device"  # jobs may not import trainer
DUE_CHECKS = [
    "jobs.actions.note_tick",
    "jobs.actions.sweep",
    "trainer.steering.weighing.triage_new_answers",  # before unreviewed ones are accepted
    "labeling.actions.settling.settle_due",
    "jobs.mail.start_sending",
    "trainer.actions.start_due_runs",
    "trainer.serving.request_log.tend_logs",
    "trainer.publishing.actions.announce_runs",
    "trainer.publishing.webhooks.start_delivering",
    "curation.actions.discarding.clear_abandoned",
]

BROKER_FILE = HOME / "broker.sqlite3"
REDIS_URL = outside.redis_url(os.environ.get("REDIS_URL", ""))
CELERY_BROKER_URL = REDIS_URL or f"sqla+sqlite:///{BROKER_FILE}"
CELERY_BROKER_TRANSPORT_OPTIONS = {} if REDIS_URL else {"connect_args": {"timeout": 30}}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CHANNEL_ERROR_RETRY = True  # or a worker exits when Redis has no room to write
CELERY_TASK_DEFAULT_QUEUE = "default"
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_POOL = "threads"  # the heavy work happens in the database or in a child process
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"  # keeps no file: the database knows what is due
CELERY_BEAT_SCHEDULE = {"tick": {"task": "jobs.tick", "schedule": 3.0}}

# Logs and metrics

METRICS_TOKEN = os.environ.get("TEACHSET_METRICS_TOKEN", "")
LOG_FORMAT = outside.choice(os.environ, "TEACHSET_LOG_FORMAT", ["text", "json"])
LOG_LEVEL = outside.choice(os.environ, "TEACHSET_LOG_LEVEL", ["warning", "info"]).upper()
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "text": {"()": "teachset.operations.logs.TextFormatter"},
        "json": {"()": "teachset.operations.logs.JsonFormatter"},
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": LOG_FORMAT}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "teachset": {"level": LOG_LEVEL},
        "jobs": {"level": LOG_LEVEL},
        "django.request": {"level": "ERROR"},
        "axes": {"level": "ERROR"},
        "gunicorn.error": {"handlers": [], "propagate": True},
    },
}

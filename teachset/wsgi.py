import warnings

from django.core.wsgi import get_wsgi_application
from django.urls import reverse

warnings.filterwarnings("ignore", message="No directory at")  # static files come from the finders
application = get_wsgi_application()
reverse("home")  # loads every view now, so that the first visitor does not wait for it

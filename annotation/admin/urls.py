from annotation.admin import load_modules
from annotation.admin.pages import patterns

load_modules()

app_name = "project"
urlpatterns = patterns

from annotation.admin.pages import patterns

app_name = "project"
urlpatterns = patterns

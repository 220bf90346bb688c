from django import template

from annotation.admin.site import runs_a_project

register = template.Library()
register.filter(runs_a_project)

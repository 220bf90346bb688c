web: python manage.py serve --host 0.0.0.0 --port $PORT --workers 2

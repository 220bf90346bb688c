"""Reports as text, CSV, Markdown, LaTeX, HTML and charts. Imports no Django."""

"""The labelling page's Jinja2 template, styles and scripts."""

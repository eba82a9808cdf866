# stage.py copies this beside the pages, and adds the list of chapters.
site_name: Eddy
docs_dir: pages
use_directory_urls: false
strict: true
plugins: [] # the theme's search needs a server, and splits words; ours is in assets/search.js
theme:
  name: material
  custom_dir: overrides
  font: false # a web font would need the network
  features: [navigation.footer, toc.integrate]
  palette: # assets/scheme.js chooses between light and dark
    scheme: default
    primary: blue grey
extra_css: [assets/book.css, assets/widgets/widget.css]
extra_javascript: [assets/page.js]
markdown_extensions:
  - md_in_html
  - pymdownx.highlight:
      line_spans: line
  - pymdownx.superfences
  - toc:
      permalink: true
nav:
  - Start: README.md

# stage.py copies this beside the pages, and adds the list of chapters.
site_name: Eddy
docs_dir: pages
use_directory_urls: false
strict: true
theme:
  name: material
  font: false # a web font would need the network
  features: [navigation.sections, toc.integrate]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: blue grey
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: blue grey
extra_css: [book.css]
markdown_extensions:
  - md_in_html
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
nav:
  - Start: README.md

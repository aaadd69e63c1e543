"""Sphinx settings for a site that opens from disk and uses no network."""

project = "adprog"
html_title = "adprog: a replication workbook"
extensions = ["myst_nb", "sphinx-mathjax-offline"]
myst_enable_extensions = ["dollarmath"]
nb_execution_mode = "off"
html_theme = "sphinx_book_theme"
html_theme_options = {
    "use_download_button": False,
    "navbar_persistent": [],
    "secondary_sidebar_items": [],  # The tables need the width.
    "footer_content_items": [],
}
html_context = {"default_mode": "light"}  # The figures have a white ground.
nb_code_prompt_show = "Code"
nb_code_prompt_hide = "Hide code"
html_static_path = ["workbook.css"]
html_css_files = ["workbook.css"]
html_copy_source = False
html_show_search_summary = False  # It fetches pages, which a browser forbids from disk.

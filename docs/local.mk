# Guides, installed with the program.
dist_doc_DATA += docs/install.md
dist_doc_DATA += docs/testing.md
dist_doc_DATA += docs/performance.md
dist_doc_DATA += docs/pipelines.md
dist_doc_DATA += docs/paje.md
dist_doc_DATA += docs/chrome.md
dist_doc_DATA += docs/formats.md
dist_doc_DATA += docs/paraver.md
dist_doc_DATA += docs/paraver.png
dist_doc_DATA += docs/tutorial.md
dist_doc_DATA += docs/carm.md
dist_doc_DATA += docs/otf2.md
dist_doc_DATA += docs/overview.md
dist_doc_DATA += docs/overview.png
dist_doc_DATA += docs/view.md
dist_doc_DATA += docs/view.png
dist_doc_DATA += docs/architecture.md

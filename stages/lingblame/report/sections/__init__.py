"""The sections of the pages: which rows go into which figure or table, and how to read them."""

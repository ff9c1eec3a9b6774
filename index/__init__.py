"""The law: readers, provisions, the store, search, and the path from a question to an answer."""

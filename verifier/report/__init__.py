"""Results as text, one module a format. Text from a class file stays text in each of them."""

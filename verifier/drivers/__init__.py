"""The two ways of applying the rules to a method, checking and inference, and the choice between them."""

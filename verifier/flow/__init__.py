"""A method's basic blocks, and the networkx graph that joins them."""

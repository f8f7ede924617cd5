"""What the frames and the graph tell beyond the verdict: limits, liveness, slot reuse, the cause of a fault."""

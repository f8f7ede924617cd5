"""What a run can say: faults, result records, the rule catalogue and the stated limits."""

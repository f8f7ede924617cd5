"""Defines what a run can say."""

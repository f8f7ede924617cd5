"""Takes each class of a run through the layers below."""

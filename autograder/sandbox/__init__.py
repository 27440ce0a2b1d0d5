"""Runs student code in a confined process, from which only plain data comes back."""

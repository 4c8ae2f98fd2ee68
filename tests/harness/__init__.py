"""What runs corec's tests. tests/README.md describes the kinds of test."""
